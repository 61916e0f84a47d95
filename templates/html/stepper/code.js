/* The panes of code. Each marks the lines of a step, and a click on a line runs to it. */

/** @type {(pane: HTMLElement, lines: HTMLElement[]) => void} */
const markCurrent = (pane, lines) => {
  for (const line of all(pane, "[aria-current]")) line.removeAttribute("aria-current");
  for (const line of lines) line.setAttribute("aria-current", "step");
  reveal(pane, lines.at(-1), pane.clientHeight / 4);
  reveal(pane, lines[0], 0);
};

/**
 * A click that ends a drag over text is for copying it.
 * @type {(pane: HTMLElement, selector: string, act: (line: HTMLElement) => void) => void}
 */
const onLineClick = (pane, selector, act) => {
  walkWithKeys(pane);
  pane.addEventListener("click", (event) => {
    const line = hit(event, selector);
    const selection = getSelection();
    if (line && !(selection?.toString() && pane.contains(selection.anchorNode))) act(line);
  });
};

class SourcePane {
  /** @param {Stepper} stepper @param {string} markup */
  constructor(stepper, markup) {
    const frame = one(stepper.root, "[data-pane=source]");
    this.title = one(frame, "p");
    this.pane = one(frame, "div");
    const unbroken = markup.replaceAll("-&gt;", "<span class=\"ss-whole\">-&gt;</span>");
    this.files = all(parse(unbroken), ".ss-source").map((file) => ({ name: one(file, "p").textContent, code: one(file, "pre") }));
    this.shown = 0;
    frame.hidden = this.files.length === 0;
    for (const { code } of this.files) code.removeAttribute("tabindex");
    onLineClick(this.pane, "[data-line]", ({ dataset }) => stepper.runTo((step, track, index) =>
      runsLine(step, this.shown, Number(dataset.line)) && track.beginsLine(index)));
  }

  /**
   * Lines that some step runs can be reached with the keyboard, and look as if they can be clicked.
   * @param {View} view
   */
  load(view) {
    const steps = view.tracks.flatMap((track) => track.steps);
    const run = new Set(steps.map((step) => step.source + ":" + step.line));
    this.files.forEach(({ code }, index) => {
      for (const line of all(code, "[data-line]")) {
        if (run.has(index + 1 + ":" + line.dataset.line)) line.tabIndex = -1;
        else line.removeAttribute("tabindex");
      }
    });
  }

  /** @param {Step} step */
  show(step) {
    const wanted = step.source || this.shown || 1;
    if (wanted !== this.shown && this.files.length) {
      this.shown = wanted;
      this.title.textContent = this.files[wanted - 1].name;
      this.pane.replaceChildren(this.files[wanted - 1].code);
    }
    markCurrent(this.pane, all(this.pane, "[data-line]").filter((line) => runsLine(step, this.shown, Number(line.dataset.line))));
  }
}

class ListingPane {
  /** @param {Stepper} stepper @param {HTMLElement} pane @param {Track} track */
  constructor(stepper, pane, track) {
    this.pane = pane;
    pane.append(parse(track.data.listing));
    one(pane, "pre").removeAttribute("tabindex");
    const run = new Set(track.steps.flatMap((step) => step.addresses));
    for (const line of all(pane, "[data-at]")) {
      this.separateComment(line);
      if (run.has(line.dataset.at ?? "")) line.tabIndex = -1;
    }
    onLineClick(pane, "[data-at]", ({ dataset }) => stepper.runTo((step, own) =>
      own === track && step.addresses.includes(dataset.at ?? "")));
  }

  /**
   * So that a comment with no room goes under its instruction, whole.
   * @param {HTMLElement} line
   */
  separateComment(line) {
    const comments = all(line, "i");
    const instruction = document.createElement("span");
    instruction.append(...Array.from(line.childNodes).filter((node) => node !== comments[0]));
    instruction.normalize();
    instruction.style.flexBasis = (instruction.textContent ?? "").length - 1 + "ch";
    if (instruction.lastChild instanceof Text) instruction.lastChild.data = instruction.lastChild.data.trimEnd();
    line.replaceChildren(instruction, ...comments);
  }

  /** @param {Step} step */
  show(step) {
    markCurrent(this.pane, step.addresses.flatMap((address) => all(this.pane, `[data-at="${address}"]`)));
  }
}
