// What the stepper shows, and whether it is in sight.
import assert from "node:assert/strict";

import { stepsOf, write } from "../harness.mjs";
import { PHONE, outOfSight } from "../reader.mjs";

const lesson = () => write("pointer.html", "pointer.c");
const stepWhere = (test) => stepsOf("pointer.c").find(test).step;
const callStep = () => stepWhere((step) => step.instruction.includes("<twice>"));

const ALWAYS = ["[data-move=next]", "[data-pane=source] [aria-current]", "[data-pane=listing] [aria-current]", ".ss-told", "[data-pane=output] > div"];

/** Runs in the page: what the step is about, and is out of sight. */
const lostAtStep = (always) =>
  outOfSight(...always, ...[".ss-changed .ss-cell", ".ss-changed.ss-register"].filter((one) => document.querySelector(one)));

const fits = (size) => async (open) => {
  const reader = await open(lesson(), size);
  await reader.sees(...ALWAYS);
  await reader.move("next");
  await reader.isAt(2);
  assert.deepEqual((await reader.walk(lostAtStep, ALWAYS)).flat(), []);
  await reader.expect([0, true], () => [scrollY, document.documentElement.scrollWidth <= innerWidth]);
};

export default {
  "all of every step fits 1366x768 from the first moment": fits({ width: 1366, height: 768 }),
  "all of every step fits 1280x720, even less a browser's own bars": fits({ width: 1280, height: 600 }),
  "all of every step fits a phone": fits(PHONE),

  async "memory has the most room, and full screen has larger type"(open) {
    const reader = await open(lesson());
    await reader.expect("ss-memory", () => Array.from(document.querySelectorAll(".ss-memory, .ss-story, .ss-pane:not(.ss-box)"))
      .sort((a, b) => b.offsetWidth * b.offsetHeight - a.offsetWidth * a.offsetHeight)[0].className);
    await reader.click("[data-action=screen]");
    await reader.expect(true, () => document.fullscreenElement !== null &&
      parseFloat(getComputedStyle(document.querySelector(".ss-cell")).fontSize) >= innerWidth / 80);
    await reader.press("PageDown");
    await reader.isAt(2);
    await reader.sees(...ALWAYS);
    await reader.press("f");
    await reader.expect(null, () => document.fullscreenElement);
  },

  async "every step shows what the JSON says"(open) {
    const reader = await open(lesson());
    const drawn = await reader.walk(() => {
      const texts = (selector) => Array.from(document.querySelectorAll(selector), (cell) => cell.textContent);
      const [line, instruction] = document.querySelectorAll("[aria-current]");
      const rows = texts(".ss-place").map((place, i) => place + " " + texts(".ss-what")[i]);
      return { line: Number(line.dataset.line), address: "0x" + instruction.dataset.at, rows };
    });
    assert.equal(drawn.length, stepsOf("pointer.c").length);
    for (const [i, step] of stepsOf("pointer.c").entries()) {
      assert.deepEqual([drawn[i].line, drawn[i].address], [step.line, step.address]);
      for (const slot of step.frames.flatMap((frame) => frame.slots)) {
        assert.ok(drawn[i].rows.includes(`${slot.address} ${slot.label}`), `step ${step.step}: ${slot.label}`);
      }
    }
  },

  async "a pointer shows its target"(open) {
    const reader = await open(`${lesson()}#step-${callStep() + 4}`);
    await (await reader.find(".ss-slot", "p=&x")).hover();
    await reader.reads(".ss-target .ss-what", "x=21");
    await reader.expect(true, () => {
      const arrow = document.querySelector(".ss-lit");
      const { y } = arrow.getPointAtLength(arrow.getTotalLength());
      const { top, bottom } = document.querySelector(".ss-target").getBoundingClientRect();
      return top < y && y <= bottom + 1;
    });
  },

  async "the heap stands beside the stack and holds still, with what a step touches in sight"(open) {
    const reader = await open(write("list.html", "list.c", "--steps", "line:18,line:21"));
    const seen = await reader.walk(() => {
      const heap = document.querySelector("[data-pane=panel] > div");
      const touched = "[data-pane=panel] .ss-accessed .ss-cell";
      const tops = Array.from(heap.querySelectorAll(".ss-band > b"), (title) =>
        [title.textContent.split(" ")[0], Math.round(title.getBoundingClientRect().top + heap.scrollTop)]);
      const isBeside = heap.getBoundingClientRect().left >= document.querySelector("[data-pane=stack]").getBoundingClientRect().right - 1;
      return { tops, isBeside, touched: document.querySelector(touched) && outOfSight(touched).length };
    });
    const places = new Map(seen[0].tops);
    assert.equal(places.size, 18);
    assert.ok(seen.filter(({ touched }) => touched === 0).length >= 18);
    for (const { tops, isBeside, touched } of seen) {
      assert.ok(isBeside && !touched);
      for (const [name, top] of tops) assert.ok(Math.abs(places.get(name) - top) <= 1, name);
    }
  },

  async "a step that leaves the heap alone leaves the reader's scrolling alone"(open) {
    const step = stepsOf("list.c", "line:16")[0].step;
    const reader = await open(`${write("whole-list.html", "list.c")}#step-${step - 1}`);
    const heap = await reader.find("[data-pane=panel] > div");
    await heap.evaluate((pane) => pane.scrollTo(0, 300));
    await reader.move("next");
    await reader.isAt(step);
    await reader.expect(300, (pane) => pane.scrollTop, heap);
  },

  async "a link into a walk along a list shows the node that it has reached"(open) {
    const walked = stepsOf("list.c", "line:17").filter(({ instruction }) => instruction.startsWith("jne"));
    const reader = await open(`${write("whole-list.html", "list.c")}#step-${walked[8].step}`);
    await reader.reads("[data-pane=stack] .ss-what", /\|p=heap#10\|/);
    await reader.sees("[data-pane=panel] .ss-band:nth-child(10) .ss-cell");
  },

  async "threads stand side by side, and Step over stays in its thread"(open) {
    const run = stepsOf("threads.c");
    const reader = await open(write("threads.html", "threads.c"));
    await reader.click("[data-pane=source] [data-line='6']");
    await reader.reads(".ss-running .ss-band:not(.tz) > b", "add");
    await reader.reads(".ss-story h3 a", /thread 1/);
    await reader.sees(".ss-box > p", ".ss-slot .ss-cell");
    await (await reader.find(".ss-running .ss-slot", "amount=")).hover();
    await reader.reads(".ss-box:not(.ss-running) .ss-target .ss-what", "five=5");
    const joins = run.find(({ instruction }) => instruction.includes("pthread_join")).step;
    await open(`threads.html#step-${joins}`);
    await reader.move("over");
    assert.equal(run[joins].function, "add");
    await reader.isAt(run.find((step) => step.step > joins && step.function === "main").step);
  },

  async "a child's pointer leads to the child's copy of a block"(open) {
    const { step } = stepsOf("fork.c").findLast(({ line }) => line === 8);
    const reader = await open(`${write("fork.html", "fork.c")}#step-${step}`);
    await reader.sees("[data-pane=panel] .ss-cell");
    await (await reader.find(".ss-running .ss-slot", "cell=")).hover();
    await reader.reads(".ss-target .ss-what", /=2$/);
    await (await reader.find(".ss-box:not(.ss-running) .ss-slot", "cell=")).hover();
    await reader.reads(".ss-target .ss-what", /=0$/);
  },

  async "two builds stand side by side in one stepper, and follow the same line"(open) {
    const reader = await open(write("both.html", "spread.c", "--compare", "-O2"));
    await reader.reads(".ss-stepper .ss-name b", "Build A (-O0)|Build B (-O2)");
    await reader.click("[data-pane=source] [data-line='4']");
    await reader.sees(".ss-told", "[data-pane=listing] [aria-current]");
    const builds = [stepsOf("spread.c"), stepsOf("spread.c", "all", "--cflags", "-O2")];
    await reader.isAt(...builds.map((steps) => steps.find(({ line }) => line === 4).step));
    await reader.move("first");
    await reader.reads(".ss-position", /^1 \//);
    const moments = await reader.walk(() => Array.from(document.querySelectorAll(".ss-stepper > * > .ss-build"), (build) => !build.dataset.state && {
      step: Number(build.querySelector("h3 a").textContent.replace(/\D/g, "")),
      line: Number(document.querySelector("[data-line][aria-current]").dataset.line),
    }));
    for (const [side, steps] of builds.entries()) {
      assert.deepEqual(moments.flatMap((moment) => moment[side] || []), steps.map(({ step, line }) => ({ step, line })));
    }
    await (await open("both.html#b-step-2")).reads(".ss-position", /· 2 \//);
  },

  async "a source-level stepper draws the article's pictures"(open) {
    const reader = await open(write("graph.html", "pointer.c", "--level", "source"));
    const drawn = await reader.walk(() => document.querySelector(".ss-memory svg").textContent.replace(/\s/g, ""));
    const printed = await reader.page.$$eval(".ss-sheet > section", (all) => all.map((one) => one.querySelector("figure")?.textContent.replace(/\s/g, "")));
    assert.match(drawn.at(-1), /main/);
    assert.deepEqual(drawn, printed.map((words, i) => words ?? drawn[i - 1]));
    await reader.expect(false, () => /Registers|Disassembly|bytes/.test(document.querySelector(".ss-stepper").innerText));
  },

  async "--words draws the article's rows"(open) {
    const reader = await open(write("words.html", "pointer.c", "--words", "--steps", "twice:ready"));
    const printed = await reader.page.$eval("section figure pre", (stack) => stack.textContent);
    const [labels] = await reader.walk(() => Array.from(document.querySelectorAll(".ss-what"), (cell) => cell.textContent));
    assert.ok(labels.some((label) => label.includes("00000015")));
    for (const word of printed.match(/0x[\da-f?]{16}/g)) assert.ok(labels.some((label) => label.startsWith(word)), word);
    await reader.reads(".ss-depth", /^\d+ bytes in use$/);
    await reader.sees(".ss-changed .ss-cell", ".ss-marks:not(.ss-faint) > span");
  },

  async "the output includes steps that are not shown"(open) {
    await (await open(write("end.html", "pointer.c", "--steps", "end"))).reads("[data-pane=output] > div", "x is 42");
  },

  async "on a phone, a long name leaves the markers in sight, and a comment is whole"(open) {
    const reader = await open(`${write("crash.html", "crash.c")}#step-4`, PHONE);
    await reader.reads("[data-pane=listing] [aria-current] i", /^; a_variable_.*_phone = 7$/);
    await reader.sees(".ss-changed .ss-what", ".ss-marks > span", "[data-pane=listing] [aria-current] i");
  },
};
