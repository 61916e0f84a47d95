// Whole pages, apart from stepping.
import assert from "node:assert/strict";
import fs from "node:fs";

import { read, save, stackstep, stepsOf, write } from "../harness.mjs";
import { PHONE } from "../reader.mjs";

const lesson = () => read(write("pointer.html", "pointer.c"));
const countShown = (selector) => Array.from(document.querySelectorAll(selector)).filter((one) => one.checkVisibility()).length;

/** The browsers cannot both be told to print or to prefer the dark, so the page's own rules for that are turned on. */
const underMedia = (page, query) => page.replaceAll(`@media ${query} {`, "@media all {");

export default {
  async "the page needs no script"(open) {
    const reader = await open(save("still.html", lesson().replace(/<script>.*<\/script>/s, "")), PHONE);
    const store = stepsOf("pointer.c").find((step) => step.instruction.endsWith("0x15")).step;
    await reader.expect(stepsOf("pointer.c").length, countShown, "section figure");
    await reader.reads(`#step-${store} figure mark`, /^0x7ffcfff. \[ x=21 +rbp-0x. \]$/);
    await reader.expect(true, () => document.documentElement.scrollWidth <= innerWidth);
  },

  async "print leaves the stepper out"(open) {
    const reader = await open(save("print.html", underMedia(lesson(), "print")));
    await reader.expect(0, countShown, ".ss-stepper");
    await reader.expect(stepsOf("pointer.c").length, countShown, "section");
  },

  async "axe finds nothing: light or dark, wide or narrow, at either level or with two builds"(open) {
    const event = stepsOf("pointer.c").find((step) => step.events.length).step;
    const name = write("short.html", "pointer.c", "--no-primer", "--steps", `twice:ready,${event}`);
    const reader = await open(`${name}#step-${event}`);
    await reader.isAccessible();
    await open(save("dark.html", underMedia(read(name), "screen and (prefers-color-scheme: dark)")), PHONE);
    await reader.expect("dark", () => getComputedStyle(document.body).colorScheme);
    await reader.isAccessible();
    await reader.click("[role=switch]");
    await reader.find(".ss-memory .ss-graph");
    await reader.isAccessible();
    await open(write("short-pair.html", "spread.c", "--no-primer", "--compare", "-O2", "--steps", "1-2"));
    await reader.isAccessible();
  },

  async "users' text stays text, and the page asks for nothing"(open) {
    const reader = await open(write("hostile.html", "hostile.c"));
    for (const level of ["instruction", "source"]) {
      const foreign = await reader.walk(() => document.querySelectorAll("img, .ss-stepper script").length);
      assert.deepEqual(new Set(foreign), new Set([0]), level);
      await reader.reads("[data-pane=source] > div", /\/\* <\/pre><\/div> &amp; \*\//);
      await reader.reads("[data-pane=output] > div", /^<\/script><!-- .* \\x01\\x1b/);
      await reader.click("[role=switch]");
      await reader.move("first");
      await reader.isAt(1);
    }
    await reader.expect([false, 1, 0], () =>
      [document.title === "run", document.scripts.length, document.querySelectorAll("[src], link:not([href^='data:'])").length]);
  },

  async "a worksheet's stepper has no other level to give its answers away"(open) {
    const reader = await open(write("sheet.html", "pointer.c", "--worksheet", "--steps", "twice"));
    await reader.expect(0, countShown, "[role=switch]");
    assert.doesNotMatch((await reader.walk(() => document.querySelector(".ss-panes").textContent)).join(), /x=42/);
  },

  async "the index leads to each lesson, whose stepper fits under the course's links"(open) {
    save("lessons/a b#.c", "int main(void) { return 0; }\n");
    stackstep("site", "lessons", "-o", "site");
    const reader = await open("site/index.html");
    await reader.isAccessible();
    assert.ok(fs.existsSync(new URL(await reader.page.$eval(".ss-lessons a", (link) => link.href))));
    await Promise.all([reader.page.waitForNavigation(), reader.click(".ss-lessons a")]);
    await reader.sees("header .ss-course", "[data-move=next]", ".ss-foot");
  },
};
