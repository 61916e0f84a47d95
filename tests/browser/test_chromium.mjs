import { cases } from "./cases/all.mjs";
import { runCases } from "./harness.mjs";

await runCases("chrome", cases);
