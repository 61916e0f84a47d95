// Runs cases in a stock browser, over WebDriver BiDi, against pages that stackstep writes to a
// temporary folder. The browser sees only local files.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import { Reader } from "./reader.mjs";

const here = path.dirname(fileURLToPath(import.meta.url));
const program = process.env.STACKSTEP ?? path.join(here, "../../build/stackstep");

export const folder = fs.mkdtempSync(path.join(os.tmpdir(), "stackstep-browser-"));
fs.cpSync(path.join(here, "data"), folder, { recursive: true });

const BROWSERS = {
  chrome: {
    programs: ["chromium", "chromium-browser", "google-chrome"],
    args: ["--no-sandbox", "--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update",
      "--disable-smooth-scrolling", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"],
  },
  firefox: {
    programs: ["firefox-esr", "firefox"],
    extraPrefsFirefox: {
      "network.dns.disabled": true, "network.proxy.type": 0, "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false, "general.smoothScroll": false, "dom.ipc.processPrelaunch.enabled": false,
    },
  },
};

export const findProgram = (...names) =>
  names.flatMap((name) => (process.env.PATH ?? "").split(":").map((at) => path.join(at, name))).find(fs.existsSync);

export const run = (command, ...words) => {
  execFileSync(command, words, { cwd: folder, stdio: "pipe" });
};

export const stackstep = (...words) => run(program, ...words);

/** Has stackstep write a file, once, and gives its name. */
export const write = (name, ...words) => {
  if (!fs.existsSync(path.join(folder, name))) stackstep(...words, "-o", name);
  return name;
};

export const read = (name) => fs.readFileSync(path.join(folder, name), "utf8");

export const save = (name, text) => {
  fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
  fs.writeFileSync(path.join(folder, name), text);
  return name;
};

/** A run's steps as JSON has them, to say what a page should show. */
export const stepsOf = (source, selectors = "all", ...words) =>
  JSON.parse(read(write(`${source}-${selectors}${words.join("")}.json`, source, "--steps", selectors, ...words))).steps;

/** Goes in each address, so that every page is loaded afresh. */
let opened = 0;

const runCase = async (page, test) => {
  const faults = [];
  page.removeAllListeners("pageerror").on("pageerror", (error) => faults.push(error.message));
  const open = async (name, { width = 1280, height = 720 } = {}) => {
    const [file, hash] = name.split("#");
    await page.setViewport({ width, height });
    await page.goto(`${pathToFileURL(path.join(folder, file))}?${++opened}${hash ? "#" + hash : ""}`);
    // The stepper draws again once it has been laid out, which would replace what a case is about to click.
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    return new Reader(page);
  };
  const skipped = await test(open);
  assert.deepEqual(faults, [], "the page throws nothing");
  return skipped;
};

/** Prints TAP. A case is given a function that opens a page, and may return a reason to skip. ONLY picks cases by name. */
export const runCases = async (name, cases) => {
  const { programs, ...options } = BROWSERS[name];
  const executablePath = findProgram(...programs);
  const puppeteer = await import("puppeteer-core").catch(() => null);
  const browser = executablePath && await puppeteer?.launch({ browser: name, protocol: "webDriverBiDi", executablePath, timeout: 120000, ...options });
  const page = await browser?.newPage();
  page?.setDefaultTimeout(120000);
  const chosen = Object.entries(cases).filter(([title]) => title.match(process.env.ONLY ?? ""));
  for (const [index, [title, test]] of chosen.entries()) {
    try {
      const skipped = page ? await runCase(page, test) : "no browser; run make setup-browser";
      console.log(`ok ${index + 1} ${title}${skipped ? ` # SKIP ${skipped}` : ""}`);
    } catch (error) {
      console.log(`not ok ${index + 1} ${title}\n${String(error.stack).replace(/^/gm, "# ")}`);
      process.exitCode = 1;
    }
  }
  await browser?.close();
  fs.rmSync(folder, { recursive: true });
};
