/* Helpers for elements. */

/** @type {(parent: ParentNode, selector: string) => HTMLElement[]} */
const all = (parent, selector) => Array.from(parent.querySelectorAll(selector));

/** @type {(parent: ParentNode, selector: string) => HTMLElement} */
const one = (parent, selector) => {
  const [found] = all(parent, selector);
  if (!found) throw new Error("stackstep: the stepper has no " + selector);
  return found;
};

/** @type {(parent: ParentNode, tag: string, className: string, text?: string) => HTMLElement} */
const add = (parent, tag, className, text) => {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  element.textContent = text ?? "";
  return element;
};

/** @type {(element: Element, attributes: Record<string, string | number>) => void} */
const setAttributes = (element, attributes) => {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
};

/** @type {(parent: Element, tag: string, attributes: Record<string, string | number>) => SVGElement} */
const addShape = (parent, tag, attributes) => {
  const shape = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  setAttributes(shape, attributes);
  return shape;
};

/** @type {(element: HTMLElement, variables: Record<string, string | number>) => void} */
const setVariables = (element, variables) => {
  for (const [name, value] of Object.entries(variables)) element.style.setProperty("--" + name, String(value));
};

/**
 * Only for markup that stackstep wrote, in which users' text is escaped.
 * @type {(html: string) => DocumentFragment}
 */
const parse = (html) => {
  const template = document.createElement("template");
  template.innerHTML = html;
  return document.importNode(template.content, true);
};

/** @type {(event: Event, selector: string) => HTMLElement | null} */
const hit = (event, selector) => event.target instanceof Element ? event.target.closest(selector) : null;

/** @type {(pattern: string | undefined, ...values: (string | number)[]) => string} */
const fill = (pattern, ...values) => (pattern ?? "").replace(/%(\d)/g, (_, n) => String(values[n - 1]));

/**
 * How far to scroll so that a span is in a view, with a margin if there is room for one.
 * @type {(start: number, end: number, viewSize: number, margin: number) => number}
 */
const shortfall = (start, end, viewSize, margin) => {
  const spare = Math.max(0, Math.min(margin, (viewSize - (end - start)) / 2));
  return Math.min(start - spare, Math.max(0, end + spare - viewSize));
};

/**
 * Scrolls a pane, never the page, and as little as will show an element.
 * @type {(pane: Element, element: Element | undefined, margin?: number) => void}
 */
const reveal = (pane, element, margin = 24) => {
  if (!element) return;
  const { top, left } = pane.getBoundingClientRect();
  const inner = element.getBoundingClientRect();
  pane.scrollTop += shortfall(inner.top - top, inner.bottom - top, pane.clientHeight, margin);
  pane.scrollLeft += shortfall(inner.left - left, inner.right - left, pane.clientWidth, margin);
};

/**
 * Up and Down go from stop to stop in a pane, and Enter clicks the one that has the focus.
 * @type {(pane: HTMLElement) => void}
 */
const walkWithKeys = (pane) => pane.addEventListener("keydown", (event) => {
  const stops = all(pane, "[tabindex]");
  const at = stops.findIndex((stop) => stop === event.target);
  const next = { ArrowDown: stops[at + 1], ArrowUp: stops[at - 1], Enter: stops[at] }[event.key];
  if (!next) return;
  event.preventDefault();
  if (event.key === "Enter") next.click();
  else next.focus();
});
