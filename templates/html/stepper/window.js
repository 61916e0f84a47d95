/* Fitting the stepper to the window. */

const WINDOW_MARGIN = 8;

/**
 * How much of the window's top a site's own fixed or sticky header covers.
 * @type {(root: HTMLElement) => number}
 */
const coveredHeight = (root) => Math.max(0, ...document.elementsFromPoint(innerWidth / 2, 1)
  .filter((element) => !element.contains(root) && !root.contains(element) && /fixed|sticky/.test(getComputedStyle(element).position))
  .map((element) => element.getBoundingClientRect().bottom)
  .filter((bottom) => bottom < innerHeight / 3));

/**
 * On a page of our own it leaves room for the title, so that it fits before anything is scrolled.
 * @type {(root: HTMLElement, ownsPage: boolean) => void}
 */
const fitWindow = (root, ownsPage) => {
  if (document.fullscreenElement) return;
  const title = ownsPage ? root.getBoundingClientRect().top + scrollY : Infinity;
  const above = title < innerHeight / 4 ? title : coveredHeight(root) + WINDOW_MARGIN;
  setVariables(root, { above: Math.round(above) + "px" });
};

/**
 * The share of the stepper, or of the window if that is smaller, that is on screen.
 * @type {(root: HTMLElement) => number}
 */
const shareInView = (root) => {
  const { top, bottom, height } = root.getBoundingClientRect();
  const covered = coveredHeight(root);
  return (Math.min(bottom, innerHeight) - Math.max(top, covered)) / Math.min(height, innerHeight - covered);
};

/** @type {(root: HTMLElement, ownsPage: boolean) => void} */
const bringIntoView = (root, ownsPage) => {
  if (document.fullscreenElement || shareInView(root) > 0.99) return;
  root.scrollIntoView({ block: "nearest", behavior: "instant" });
  /* A site's header may stick only now, and its own scroll padding may have left the stepper too low. */
  fitWindow(root, ownsPage);
  const above = parseFloat(root.style.getPropertyValue("--above"));
  const { top, bottom } = root.getBoundingClientRect();
  scrollBy({ top: shortfall(top - above, bottom - above, innerHeight - above - WINDOW_MARGIN, 0), behavior: "instant" });
};
