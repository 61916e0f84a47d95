// Runs tests in the Chromium on PATH, against pages that stackstep writes to a temporary folder.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const here = path.dirname(fileURLToPath(import.meta.url));
const program = process.env.STACKSTEP ?? path.join(here, "../../build/stackstep");

export const folder = fs.mkdtempSync(path.join(os.tmpdir(), "stackstep-browser-"));
fs.cpSync(path.join(here, "data"), folder, { recursive: true });

/** @type {(...names: string[]) => string | undefined} */
export const findProgram = (...names) =>
  names.flatMap((name) => (process.env.PATH ?? "").split(":").map((at) => path.join(at, name))).find(fs.existsSync);

/** @type {(command: string, ...words: string[]) => void} */
export const run = (command, ...words) => {
  execFileSync(command, words, { cwd: folder, stdio: "pipe" });
};

/** @type {(...words: string[]) => void} */
export const stackstep = (...words) => run(program, ...words);

/** @type {(name: string, ...words: string[]) => string} */
export const write = (name, ...words) => {
  if (!fs.existsSync(path.join(folder, name))) stackstep(...words, "-o", name);
  return name;
};

/** @type {(page: import("playwright-core").Page) => Promise<void>} */
export const assertAccessible = async (page) => {
  await page.evaluate((await import("axe-core")).default.source);
  const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
  assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), []);
};

/** @type {(browser: import("playwright-core").Browser, test: Function) => Promise<string | undefined>} */
const runTest = async (browser, test) => {
  const faults = [];
  const open = async (name, options = {}) => {
    const [file, hash] = name.split("#");
    const url = pathToFileURL(path.join(folder, file)).href;
    const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, offline: true, ...options });
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => faults.push(message.text()));
    page.on("request", (request) => request.url().split("#")[0] === url || faults.push(request.url()));
    await page.goto(hash ? `${url}#${hash}` : url);
    return page;
  };
  try {
    const skipped = await test(open);
    assert.deepEqual(faults, [], "the page logs nothing and asks for nothing");
    return skipped;
  } finally {
    await Promise.all(browser.contexts().map((context) => context.close()));
  }
};

/**
 * Prints TAP. A test is given a function that opens a page, and may return a reason to skip.
 * @type {(tests: Record<string, Function>) => Promise<void>}
 */
export const runTests = async (tests) => {
  const executablePath = findProgram("chromium", "chromium-browser", "google-chrome");
  const playwright = await import("playwright-core").catch(() => null);
  const browser = executablePath && await playwright?.chromium.launch({
    executablePath, args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
  });
  for (const [index, [name, test]] of Object.entries(tests).entries()) {
    try {
      const skipped = browser ? await runTest(browser, test) : "no browser; run make setup-browser";
      console.log(`ok ${index + 1} ${name}${skipped ? ` # SKIP ${skipped}` : ""}`);
    } catch (error) {
      console.log(`not ok ${index + 1} ${name}\n${String(error.stack).replace(/^/gm, "# ")}`);
      process.exitCode = 1;
    }
  }
  if (browser) await browser.close();
  fs.rmSync(folder, { recursive: true });
};
