import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { assertAccessible, findProgram, folder, run, runTests, stackstep, write } from "./harness.mjs";

const PHONE = { viewport: { width: 375, height: 700 } };
const REGIONS = `# Notes

<!-- stackstep src="pointer.c" format="html" steps="twice" -->

Between *them*.

<!-- stackstep src="hostile.c" format="html" -->

After *them*.
`;

const lesson = () => write("pointer.html", "pointer.c");

/** The same run as data, to say what the page should show. */
const steps = () => JSON.parse(fs.readFileSync(path.join(folder, write("pointer.json", "pointer.c")), "utf8")).steps;
const stepWhere = (test) => steps().find(test).step;
const callStep = () => stepWhere((step) => step.instruction.includes("<twice>"));
const shown = async (scope) => Number((await scope.locator(".ss-story h3 a").textContent()).replace(/\D/g, ""));
const reaches = (scope, step) => scope.locator(".ss-story h3 a", { hasText: new RegExp(`^Step ${step}$`) }).waitFor();
const pane = (page, name) => page.getByRole("group", { name, exact: true });
const button = (scope, name) => scope.getByRole("button", { name, exact: true });

/** @type {(name: string, text: string) => void} */
const save = (name, text) => {
  fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
  fs.writeFileSync(path.join(folder, name), text);
};

const filledRegions = () => {
  if (!fs.existsSync(path.join(folder, "regions.md"))) {
    save("regions.md", REGIONS);
    stackstep("update", "regions.md");
  }
  return fs.readFileSync(path.join(folder, "regions.md"), "utf8");
};

/** @type {(page: import("playwright-core").Page) => Promise<void>} */
const checkEmbedded = async (page) => {
  const [first, second] = await page.locator(".ss-stepper").all();
  const start = await shown(first);
  await button(first, "Next").click();
  await page.keyboard.press("ArrowRight");
  assert.deepEqual([await shown(first), await shown(second)], [start + 2, 1]);
  await button(second, "Last step").click();
  assert.match(await pane(second, "Output").textContent(), /^<\/script><!-- `\|` '"> \{\{< x >\}\} \{% y %\}/);
  assert.equal(await page.locator("p > em", { hasText: "them" }).count(), 2);
  assert.equal(await page.locator(".ss-sheet:visible").count(), 0);
  assert.equal(await page.locator("h1").evaluate((h1) => getComputedStyle(h1).fontSize), "32px");
};

await runTests({
  async "the page needs no script"(open) {
    const page = await open(lesson(), { ...PHONE, javaScriptEnabled: false });
    assert.equal(await page.locator(".ss-stepper").isVisible(), false);
    assert.equal(await page.locator("section figure").count(), steps().length);
    const store = page.locator(`#step-${stepWhere((step) => step.instruction.endsWith("0x15"))}`);
    assert.match(await store.locator("figure mark").innerText(), /^0x7ffcfff. \[ x=21 +rbp-0x. \]$/);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
  },

  async "buttons, keys and the slider step"(open) {
    const page = await open(lesson());
    await page.keyboard.press("ArrowRight");
    await button(page, "Next").click();
    await reaches(page, 3);
    await page.keyboard.press("ArrowLeft");
    await button(page, "Back").click();
    await page.keyboard.press("ArrowLeft");
    await reaches(page, 1);
    await page.keyboard.press("End");
    await reaches(page, steps().length);
    assert.equal(await pane(page, "Output").textContent(), "x is 42\n");
    await page.getByRole("slider").fill("4");
    await page.getByRole("slider").press("ArrowRight");
    await reaches(page, 6);
    assert.equal(await pane(page, "Output").textContent(), "");
  },

  async "every step shows what the JSON says"(open) {
    const page = await open(lesson());
    const drawn = await page.evaluate((count) => Array.from({ length: count }, () => {
      const texts = (selector) => Array.from(document.querySelectorAll(selector), (cell) => cell.textContent);
      const [line, instruction] = document.querySelectorAll("[aria-current]");
      const state = {
        line: Number(line.dataset.line), address: "0x" + instruction.dataset.at,
        rows: texts(".ss-place").map((place, i) => place + " " + texts(".ss-what")[i]),
      };
      document.querySelector("[data-move=next]").click();
      return state;
    }), steps().length);
    for (const [i, step] of steps().entries()) {
      assert.deepEqual([drawn[i].line, drawn[i].address], [step.line, step.address]);
      for (const slot of step.frames.flatMap((frame) => frame.slots)) {
        assert.ok(drawn[i].rows.includes(`${slot.address} ${slot.label}`), `step ${step.step}: ${slot.label}`);
      }
    }
  },

  async "step over and step out"(open) {
    const back = stepWhere((step) => step.step > callStep() && step.function === "main");
    const page = await open(`${lesson()}#step-${callStep()}`);
    await button(page, "Step over").click();
    await reaches(page, back);
    await page.getByRole("slider").fill(String(callStep() + 1));
    await page.keyboard.press("u");
    await reaches(page, back);
    assert.equal(await button(page, "Step out").getAttribute("aria-disabled"), "true");
  },

  async "every step has a link"(open) {
    const page = await open(`${lesson()}#step-7`);
    await reaches(page, 7);
    await page.keyboard.press("ArrowRight");
    await page.waitForURL(/#step-8$/);
    await page.locator("section").getByRole("link", { name: "Step 12", exact: true }).click();
    await reaches(page, 12);
    await page.waitForFunction(() => Math.abs(document.querySelector(".ss-stepper").getBoundingClientRect().y) < 20);
    await page.goBack();
    await page.locator(".ss-story", { hasText: "Step 8" }).waitFor();
  },

  async "a pointer shows its target, and a slot leads to its writer"(open) {
    const page = await open(`${lesson()}#step-${callStep() + 4}`);
    await page.locator(".ss-slot", { hasText: "p=&x" }).first().hover();
    assert.equal(await page.locator(".ss-target .ss-what").textContent(), "x=21");
    assert.equal(await page.locator(".ss-lit").count(), 1);
    await page.locator(".ss-target").click();
    await reaches(page, stepWhere((step) => step.instruction.endsWith("0x15")));
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    // The first slot that a step wrote is the saved rbp.
    await reaches(page, 1);
  },

  async "events stand on the strip"(open) {
    const event = stepWhere((step) => step.events.length);
    const page = await open(lesson());
    await page.keyboard.press("e");
    await reaches(page, event);
    await page.keyboard.press("Home");
    await page.getByRole("button", { name: /uninitialized read/ }).click();
    await reaches(page, event);
  },

  async "the output includes steps that are not shown"(open) {
    const page = await open(write("end.html", "pointer.c", "--steps", "end"));
    assert.equal(await pane(page, "Output").textContent(), "x is 42\n");
  },

  async "print leaves the stepper out"(open) {
    const page = await open(lesson());
    await page.emulateMedia({ media: "print" });
    assert.equal(await page.locator(".ss-stepper").isVisible(), false);
    assert.equal(await page.locator("section:visible").count(), steps().length);
  },

  async "axe finds nothing, light or dark, wide or narrow"(open) {
    const event = stepWhere((step) => step.events.length);
    const name = write("short.html", "pointer.c", "--steps", `twice:ready,twice:return,${event}`);
    await assertAccessible(await open(`${name}#step-${event}`));
    const phone = await open(name, { ...PHONE, colorScheme: "dark" });
    await assertAccessible(phone);
    assert.equal(await phone.evaluate(() => document.documentElement.scrollWidth), 375);
  },

  async "users' text stays text"(open) {
    const page = await open(write("hostile.html", "hostile.c"));
    await button(page, "Last step").click();
    assert.notEqual(await page.title(), "run");
    assert.deepEqual([await page.locator("script").count(), await page.locator("img").count()], [1, 0]);
    assert.match(await pane(page, "Source").textContent(), /\/\* <\/pre><\/div> &amp; \*\//);
    assert.match(await pane(page, "Output").textContent(), /^<\/script><!-- .* \\x01\\x1b/);
  },

  async "two builds step apart"(open) {
    const page = await open(write("both.html", "pointer.c", "--compare", "-O2", "--steps", "1-3") + "#b-step-2");
    const [first, second] = await page.locator(".ss-stepper").all();
    await page.keyboard.press("ArrowRight");
    assert.deepEqual([await shown(first), await shown(second)], [1, 3]);
    await assertAccessible(page);
  },

  async "a thousand steps of recursion are under 2 MB"(open) {
    const name = write("long.html", "fib.c", "--steps", "1-1000");
    assert.ok(fs.statSync(path.join(folder, name)).size < 2e6);
    const page = await open(`${name}#step-999`);
    await page.keyboard.press("ArrowRight");
    await reaches(page, 1000);
    await page.evaluate(() => Array.from({ length: 30 }, () => document.querySelector("[data-move=back]").click()));
    await page.waitForURL(/#step-970$/);
  },

  async "the index leads to each lesson"(open) {
    save("lessons/a b#.c", "int main(void) { return 0; }\n");
    stackstep("site", "lessons", "-o", "site");
    const page = await open("site/index.html");
    await assertAccessible(page);
    const link = await page.locator(".ss-lessons a").evaluate((a) => a.href);
    assert.ok(fs.existsSync(new URL(link)));
  },

  async "steppers survive MkDocs"(open) {
    if (!findProgram("mkdocs")) return "mkdocs is not installed";
    save("mkdocs/docs/index.md", filledRegions());
    save("mkdocs/theme/main.html", "<!DOCTYPE html><meta charset=utf-8>{{ page.content }}");
    save("mkdocs/mkdocs.yml", "site_name: x\ntheme: {name: null, custom_dir: theme}\nplugins: []\n");
    run("mkdocs", "build", "-f", "mkdocs/mkdocs.yml");
    await checkEmbedded(await open("mkdocs/site/index.html"));
  },

  async "a source-level stepper shows each step's picture, or the last without its marks"(open) {
    const page = await open(write("graph.html", "pointer.c", "--level", "source"));
    const picture = pane(page, "Memory").locator("svg");
    const sections = page.locator("[data-steps] > section");
    let words = "";
    for (let index = 0; index < await sections.count(); index++) {
      const figure = sections.nth(index).locator("figure");
      const isNew = await figure.count() > 0;
      if (isNew) words = await figure.textContent();
      assert.equal(await picture.textContent(), words);
      assert.equal(await page.locator(".ss-same").count(), isNew ? 0 : 1);
      await page.keyboard.press("ArrowRight");
    }
    assert.match(words, /main/);
    assert.doesNotMatch(await page.locator(".ss-stepper").innerText(), /Registers|Disassembly|bytes/);
    await assertAccessible(page);
  },

  async "steppers survive mdBook"(open) {
    if (!findProgram("mdbook")) return "mdbook is not installed";
    save("mdbook/src/index.md", filledRegions());
    save("mdbook/src/SUMMARY.md", "- [Notes](index.md)\n");
    save("mdbook/theme/index.hbs", "<!DOCTYPE html><meta charset=utf-8>{{{ content }}}");
    run("mdbook", "build", "mdbook");
    await checkEmbedded(await open("mdbook/book/index.html"));
  },

  async "steppers survive Hugo"(open) {
    if (!findProgram("hugo")) return "hugo is not installed";
    save("hugo/content/_index.md", `---\ntitle: x\n---\n${filledRegions()}`);
    save("hugo/layouts/index.html", "<!DOCTYPE html><meta charset=utf-8>{{ .Content }}");
    save("hugo/config.toml", "[markup.goldmark.renderer]\nunsafe = true\n");
    run("hugo", "--source", "hugo");
    await checkEmbedded(await open("hugo/public/index.html"));
  },
});
