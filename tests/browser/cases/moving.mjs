// The ways to get from step to step.
import assert from "node:assert/strict";

import { read, stepsOf, write } from "../harness.mjs";

const lesson = () => write("pointer.html", "pointer.c");
const steps = () => stepsOf("pointer.c");
const stepWhere = (test) => steps().find(test).step;
const callStep = () => stepWhere((step) => step.instruction.includes("<twice>"));
const frames = (reader, expected) => reader.reads("[data-pane=stack] .ss-band:not(.tn, .tz) > b", expected);
const goBack = (reader) => reader.page.evaluate(() => history.back());

export default {
  async "buttons, keys and the timeline step, and Home and End do not scroll"(open) {
    const reader = await open(lesson());
    await reader.press("End");
    await reader.isAt(steps().length);
    await reader.reads("[data-pane=output] > div", "x is 42");
    await reader.press("Home", "ArrowRight");
    await reader.move("next");
    await reader.isAt(3);
    await reader.expect(0, () => scrollY);
    await reader.move("back");
    await reader.press("ArrowLeft", "ArrowLeft");
    await reader.isAt(1);
    await reader.reads("[data-pane=output] > div", "");
    const { width } = await (await reader.find(".ss-strip")).boundingBox();
    await (await reader.find(".ss-strip")).click({ offset: { x: width * 4 / (steps().length - 1), y: 8 } });
    await reader.isAt(5);
    await (await reader.find("input")).click({ offset: { x: 8 + width * 9 / (steps().length - 1), y: 12 } });
    await reader.press("ArrowRight");
    await reader.isAt(11);
  },

  async "Step over passes a call, and Step out leaves the innermost frame that is shown"(open) {
    const returns = stepWhere((step) => step.function === "twice" && step.instruction === "ret");
    const reader = await open(`${lesson()}#step-${callStep()}`);
    await frames(reader, "main|twice");
    await reader.move("out");
    await reader.isAt(returns);
    await frames(reader, "main");
    await open(`${lesson()}#step-${callStep()}`);
    await reader.move("over");
    await reader.isAt(returns + 1);
  },

  async "all of fib(11) is held in under 2 MB, while the article folds"(open) {
    const page = read(write("fib.html", "fib.c"));
    assert.ok(Buffer.byteLength(page) < 2e6);
    const run = stepsOf("fib.c", "2001-2300");
    const { step, frames: { length: depth } } = run.find((one) => one.instruction === "push rbp");
    assert.ok(!page.includes(`id="step-${step}"`));
    const reader = await open(`fib.html#step-${step}`);
    await reader.isAt(step);
    await reader.reads(".ss-position", `${step} / ${stepsOf("fib.c", "end")[0].step}`);
    await reader.reads(".ss-notice", "");
    await reader.move("out");
    const { step: returns } = run.find((one, i) => one.step > step && one.instruction === "ret" && run[i - 1].frames.length === depth);
    await reader.isAt(returns);
    await reader.page.evaluate(() => Array.from({ length: 30 }, () => document.querySelector("[data-move=back]").click()));
    await reader.expect(`#step-${returns - 30}`, () => location.hash);
  },

  async "past 5,000 steps, it says where a link or a step landed"(open) {
    const reader = await open(write("long.html", "fib.c", "--entry", "fib(13)") + "#step-5000");
    const landed = Number((await reader.page.$eval(".ss-story h3 a", (link) => link.textContent)).slice("Step ".length));
    assert.ok(landed > 5000);
    await reader.reads(".ss-notice", `Step 5000 is left out here, so this is step ${landed}.`);
    await reader.move("back");
    await reader.move("next");
    await reader.reads(".ss-notice", new RegExp(`^Steps \\d+ to ${landed - 1} are left out here, so this is step ${landed}.$`));
    await reader.sees(".ss-notice");
  },

  async "every step has a link, which shows the focus, and Back returns to the reader's place"(open) {
    const reader = await open(`${lesson()}#step-7`);
    await reader.move("next");
    await reader.expect("#step-8", () => location.hash);
    const link = await reader.find("section h3 a", "Step 12");
    await link.evaluate((one) => one.scrollIntoView({ block: "center" }));
    await link.click();
    await reader.isAt(12);
    await reader.sees("[data-move=next]", ".ss-foot");
    await reader.expect(["ss-stepper", "solid"], () => [document.activeElement.classList[0], getComputedStyle(document.activeElement).outlineStyle]);
    await goBack(reader);
    await reader.isAt(8);
    await reader.sees("section a[href='#step-12']");
    await reader.page.evaluate(() => location.assign("#step-3"));
    await reader.isAt(3);
    await reader.sees("[data-move=next]");
  },

  async "a slot leads to its writer, and Back undoes that"(open) {
    const start = callStep() + 4;
    const reader = await open(`${lesson()}#step-${start}`);
    await reader.click(".ss-slot", "x=21");
    await reader.isAt(stepWhere((step) => step.instruction.endsWith("0x15")));
    await goBack(reader);
    await reader.isAt(start);
    await reader.page.focus("[data-pane=stack] > div");
    await reader.press("ArrowDown", "Enter");
    await reader.isAt(1);
  },

  async "a click on a source line runs to it"(open) {
    const reader = await open(lesson());
    await reader.click("[data-pane=source] [data-line='4']");
    await reader.isAt(stepWhere((step) => step.line === 4));
    await reader.click("[data-pane=source] [data-line='8']");
    await reader.isAt(stepWhere((step) => step.line === 8));
    await reader.reads(".ss-notice", /does not run again/);
    await reader.click("[data-pane=source] [data-line='13']");
    await reader.reads(".ss-notice", /^No step/);
  },

  async "one switch changes the level at the same moment"(open) {
    const inside = stepWhere((step) => step.line === 4) + 1;
    const reader = await open(`${lesson()}#step-${inside}`);
    await reader.click("[role=switch]");
    await reader.reads(".ss-told h3 code", "*p += *p;");
    await reader.reads(".ss-memory svg", /x\s*42/);
    await reader.expect(/^#source-step-\d+$/, () => location.hash);
    await reader.click("[role=switch]");
    await reader.isAt(inside);
    await reader.click("[role=switch]");
    await reader.move("back");
    await reader.move("next");
    await reader.press("l");
    await reader.reads(".ss-changed .ss-what", "x=42");
  },

  async "events and a crash stand on the timeline"(open) {
    const event = stepWhere((step) => step.events.length);
    const reader = await open(lesson());
    await reader.click(".ss-strip [title*='uninitialized read']");
    await reader.isAt(event);
    await reader.press("Home", "ArrowRight");
    await reader.isAt(2);
    await reader.press("e");
    await reader.isAt(event);
    await open(write("crash.html", "crash.c"));
    await reader.click(".ss-strip [data-mark=crash][title*=SIGABRT]");
    await reader.isAt(stepsOf("crash.c").length);
  },
};
