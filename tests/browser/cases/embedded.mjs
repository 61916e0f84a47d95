// Steppers in other sites' pages.
import assert from "node:assert/strict";

import { findProgram, read, run, save, stackstep, stepsOf } from "../harness.mjs";
import { PHONE } from "../reader.mjs";

const TWICE = "<!-- stackstep src=\"pointer.c\" format=\"html\" steps=\"twice\" -->";
const HOSTILE = "<!-- stackstep src=\"hostile.c\" format=\"html\" -->";
const [FIRST, SECOND] = [".stackstep:nth-of-type(1)", ".stackstep:nth-of-type(2)"];

const filled = new Map();
const fill = (text) => {
  if (!filled.has(text)) {
    stackstep("update", save("regions.md", text));
    filled.set(text, read("regions.md"));
  }
  return filled.get(text);
};

const notes = () => fill(`# Notes\n\n${TWICE}\n\nBetween *them*.\n\n${HOSTILE}\n\nAfter *them*.\n`);
const firstStep = () => stepsOf("pointer.c").find((step) => step.instruction.includes("<twice>")).step;

/** A site by hand, with a sticky header, a dark scheme of its own, and the same region twice. */
const ownSite = () => save("own.html", `<!DOCTYPE html><meta charset=utf-8><meta name=viewport content="width=device-width">
<style>html { scroll-padding-top: 70px } body { margin: 0 } .night { color: oklch(0.9 0 0); background: #111 } header { position: sticky; z-index: 9; top: 0; height: 60px; background: teal }</style>
<header></header><p style="height: 300px"></p>${fill(`${TWICE}\n\nAgain:\n\n${TWICE}\n`)}<p style="height: 900px"></p>`);

const survives = async (reader) => {
  await reader.move("next", FIRST);
  await reader.press("ArrowRight");
  await reader.isAt(firstStep() + 2, 1);
  await reader.move("last", SECOND);
  await reader.reads(`${SECOND} [data-pane=output] > div`, /^<\/script><!-- `\|` '"> \{\{< x >\}\} \{% y %\}/);
  await reader.reads("p > em", "them|them");
  await reader.expect([false, "32px", ""], () => [
    Array.from(document.querySelectorAll(".ss-sheet")).some((sheet) => sheet.checkVisibility()),
    getComputedStyle(document.querySelector("h1")).fontSize, location.hash]);
};

export default {
  async "steppers survive MkDocs, and stay out of its search"(open) {
    if (!findProgram("mkdocs")) return "mkdocs is not installed";
    save("mkdocs/docs/index.md", notes());
    save("mkdocs/theme/main.html", "<!DOCTYPE html><meta charset=utf-8>{{ page.content }}");
    save("mkdocs/mkdocs.yml", "site_name: x\ntheme: {name: null, custom_dir: theme}\n");
    run("mkdocs", "build", "-f", "mkdocs/mkdocs.yml");
    const index = read("mkdocs/site/search/search_index.json");
    assert.match(index, /Between them/);
    assert.doesNotMatch(index, /\.stackstep|var\(--|addEventListener|Step over/);
    await survives(await open("mkdocs/site/index.html"));
  },

  async "steppers survive mdBook"(open) {
    if (!findProgram("mdbook")) return "mdbook is not installed";
    save("mdbook/src/index.md", notes());
    save("mdbook/src/SUMMARY.md", "- [Notes](index.md)\n");
    save("mdbook/theme/index.hbs", "<!DOCTYPE html><meta charset=utf-8>{{{ content }}}");
    run("mdbook", "build", "mdbook");
    await survives(await open("mdbook/book/index.html"));
  },

  async "steppers survive Hugo"(open) {
    if (!findProgram("hugo")) return "hugo is not installed";
    save("hugo/content/_index.md", `---\ntitle: x\n---\n${notes()}`);
    save("hugo/layouts/index.html", "<!DOCTYPE html><meta charset=utf-8>{{ .Content }}");
    save("hugo/config.toml", "[markup.goldmark.renderer]\nunsafe = true\n");
    run("hugo", "--source", "hugo");
    await survives(await open("hugo/public/index.html"));
  },

  async "on a phone, a step brings the stepper out from under a sticky header"(open) {
    const reader = await open(ownSite(), PHONE);
    await reader.page.evaluate(() => scrollTo(0, 500));
    await reader.sees(`${FIRST} .ss-buttons button`);
    await reader.move("next", FIRST);
    await reader.sees(`${FIRST} .ss-buttons button`, `${FIRST} .ss-told`);
  },

  async "a step brings all of the stepper into the window"(open) {
    const reader = await open(ownSite());
    await reader.move("next", FIRST);
    await reader.sees(`${FIRST} .ss-bar`, `${FIRST} .ss-foot`);
  },

  async "it follows the site's color scheme"(open) {
    const reader = await open(ownSite());
    const scheme = () => Array.from(document.querySelectorAll(".ss-stepper"), (one) => getComputedStyle(one).colorScheme).join();
    await reader.expect("light,light", scheme);
    await reader.page.evaluate(() => document.body.classList.add("night"));
    await reader.expect("dark,dark", scheme);
  },

  async "two equal regions share no id and no link, and Back undoes a jump"(open) {
    assert.doesNotMatch(read(ownSite()), / id=/);
    const reader = await open(ownSite());
    const start = firstStep();
    await reader.move("next", SECOND);
    await reader.click(`${SECOND} [data-pane=source] [data-line='4']`);
    await reader.isAt(start, stepsOf("pointer.c").find((step) => step.line === 4).step);
    await reader.page.evaluate(() => history.back());
    await reader.isAt(start, start + 1);
    await open(ownSite() + await reader.page.$eval(`${SECOND} .ss-story a`, (link) => link.hash));
    await reader.isAt(start, start + 1);
    await reader.sees(`${SECOND} [data-move=next]`, `${SECOND} .ss-foot`);
  },
};
