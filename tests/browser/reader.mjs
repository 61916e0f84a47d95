// A reader at a page: the mouse, the keys, and checks of what is on screen. Every check waits for
// its condition, so none depends on how fast the browser is.
import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";

const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60000);

export const PHONE = { width: 375, height: 667 };

/** Runs in the page: of these selectors, those that match nothing, or something that is not wholly in sight. */
export function outOfSight(...selectors) {
  const isInSight = (element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const corners = [[left + 6, top + 3], [right - 6, bottom - 3]];
    return corners.every(([x, y]) => element.contains(document.elementFromPoint(x, y)));
  };
  return selectors.filter((selector) => {
    const found = Array.from(document.querySelectorAll(selector));
    return found.length === 0 || !found.every(isInSight);
  });
}

export class Reader {
  constructor(page) {
    this.page = page;
  }

  /** Waits until a function in the page gives a value, or text that matches a pattern. */
  async expect(expected, read, ...values) {
    const deadline = Date.now() + PATIENCE_MS;
    for (;; await pause(20)) {
      const actual = await this.page.evaluate(read, ...values);
      try {
        return expected instanceof RegExp ? assert.match(actual, expected) : assert.deepEqual(actual, expected);
      } catch (error) {
        if (Date.now() > deadline) throw error;
      }
    }
  }

  /** The text of all that a selector matches, with `|` between. */
  reads(selector, expected) {
    return this.expect(expected, (all) => Array.from(document.querySelectorAll(all), (one) => one.textContent.trim()).join("|"), selector);
  }

  /** One number for each build, or for each stepper of the page. */
  isAt(...steps) {
    return this.reads(".ss-story h3 a", new RegExp(`^${steps.map((step) => `Step ${step}\\b[^|]*`).join("\\|")}$`));
  }

  sees(...selectors) {
    return this.expect([], outOfSight, ...selectors);
  }

  async find(selector, text = "") {
    const found = await this.page.waitForFunction((all, part) =>
      Array.from(document.querySelectorAll(all)).find((one) => one.textContent.includes(part)), {}, selector, text);
    return found.asElement();
  }

  /** Scrolls only if it has to, as a reader would. */
  async click(selector, text) {
    await (await this.find(selector, text)).click();
  }

  async move(name, scope = "") {
    await this.click(`${scope} [data-move=${name}]`);
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Gives what `look` finds at every step. It runs in the page, which is much faster than a click at a time. */
  walk(look, ...values) {
    return this.page.evaluate(`{
      ${outOfSight}
      const next = document.querySelector("[data-move=next]"), seen = [];
      for (; seen.push((${look})(...${JSON.stringify(values)})) && next.ariaDisabled !== "true"; next.click());
      seen;
    }`);
  }

  async isAccessible() {
    await this.page.evaluate((await import("axe-core")).default.source + ";0");
    const faults = await this.page.evaluate(async () => (await window.axe.run({ resultTypes: ["violations"] }))
      .violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`));
    assert.deepEqual(faults, []);
  }
}
