import embedded from "./embedded.mjs";
import moving from "./moving.mjs";
import pages from "./pages.mjs";
import showing from "./showing.mjs";

export const cases = { ...showing, ...moving, ...pages, ...embedded };
