/* The stepper. It takes its prose, source and listing from the lesson around it, and its diagrams
   from the data that gen/render/html_stepper.c writes.

   An embedded copy is put on one line and passes through other sites' template languages. So
   statements end in semicolons, comments start their lines, and no brace follows another. */
(function () {
  "use strict";

  /**
   * @typedef {[number, number, number, number, number, number, string, number[], string]} Packed
   * @typedef {object} Step
   * @property {number} first The first and last of the run's steps that it shows.
   * @property {number} last
   * @property {number} depth In calls.
   * @property {number} used Bytes of stack.
   * @property {number} source
   * @property {number} line
   * @property {string[]} addresses
   * @property {string[][]} lines Its diagram: the fields of each line.
   * @property {number} printed The length of the output so far.
   * @property {HTMLElement} section Its place in the lesson.
   * @property {string} id
   */

  /** @type {Record<string, string>} */
  const KEYS = {
    ArrowLeft: "back", ArrowRight: "next", Home: "first", End: "last", o: "over", u: "out", e: "event",
  };
  const LANES = 4;
  const BURST = 20;

  /** @type {(parent: ParentNode, selector: string) => HTMLElement} */
  const one = (parent, selector) => {
    const [found] = all(parent, selector);
    if (!found) throw new Error("stackstep: the page has no " + selector);
    return found;
  };

  /** @type {(parent: ParentNode, selector: string) => HTMLElement[]} */
  const all = (parent, selector) => Array.from(parent.querySelectorAll(selector));

  /** @type {(parent: Element, tag: string, className: string, text?: string) => HTMLElement} */
  const add = (parent, tag, className, text) => {
    const element = parent.appendChild(document.createElement(tag));
    element.className = className;
    element.textContent = text ?? "";
    return element;
  };

  /** @type {(event: Event, selector: string) => HTMLElement | null} */
  const hit = (event, selector) => event.target instanceof Element ? event.target.closest(selector) : null;

  /** @type {(pattern: string | undefined, ...values: (string | number)[]) => string} */
  const fill = (pattern, ...values) => (pattern ?? "").replace(/%(\d)/g, (_, n) => String(values[n - 1]));

  /**
   * Scrolls a pane, never the page.
   * @type {(pane: HTMLElement, element: Element | undefined) => void}
   */
  const reveal = (pane, element) => {
    if (!element) return;
    const outer = pane.getBoundingClientRect();
    const inner = element.getBoundingClientRect();
    if (inner.top < outer.top + 20 || inner.bottom > outer.bottom - 20) {
      pane.scrollTop += inner.top - outer.top - outer.height / 2;
    }
  };

  /** @type {(data: string, sections: HTMLElement[]) => [Step[], string]} */
  const unpack = (data, sections) => {
    /** @type {[string[], Packed[]]} */
    const [texts, packed] = JSON.parse(data);
    const table = texts.map((text) => text.split("\t"));
    /** @type {string[][]} */
    let lines = [];
    let output = "";
    const steps = packed.map(([first, more, depth, used, source, line, at, change, printed], i) => {
      lines = lines.slice(0, change[0]).concat(change.slice(1).map((index) => table[index]));
      output += printed;
      return {
        first, last: first + more, depth, used, source, line, addresses: at.split(" "), lines,
        printed: output.length, section: sections[i], id: sections[i].id,
      };
    });
    return [steps, output];
  };

  /**
   * Heights up to 100, half by size and half by rank, so that a small frame shows beside a large one.
   * @type {(sizes: number[]) => number[]}
   */
  const stretch = (sizes) => {
    const levels = [...new Set([0, ...sizes])].sort((a, b) => a - b);
    const top = levels.length - 1;
    const heights = new Map(levels.map((size, rank) => [size, size && Math.round(50 * (size / levels[top] + rank / top))]));
    return sizes.map((size) => heights.get(size) ?? 0);
  };

  /** Draws the stack and the registers, and shows where their pointers lead. */
  class Memory {
    /** @param {HTMLElement} root @param {Step[]} steps */
    constructor(root, steps) {
      this.words = root.dataset;
      this.steps = steps;
      this.stack = one(root, "[data-pane=stack] > div");
      this.title = one(root, "[data-pane=stack] > p");
      this.registers = one(root, "[data-pane=registers] > div");
      this.hint = one(root, ".ss-hint");
      this.usualHint = this.hint.textContent;
      /** @type {Map<number, HTMLElement>} */
      this.rows = new Map();
      /** @type {Map<Element, Element>} */
      this.arrows = new Map();
      this.setWidths(root);
      for (const pane of [this.stack, this.registers]) {
        for (const type of ["pointerover", "focusin"]) {
          pane.addEventListener(type, (event) => this.point(hit(event, ".ss-slot, .ss-register")));
        }
        for (const type of ["pointerleave", "focusout"]) pane.addEventListener(type, () => this.point(null));
        pane.addEventListener("keydown", (event) => this.moveFocus(pane, event));
      }
      new ResizeObserver(() => this.drawArrows()).observe(this.stack);
    }

    /** @param {HTMLElement} root */
    setWidths(root) {
      const widths = { place: 0, box: 0, marks: 0, bytes: 0, name: 0 };
      for (const fields of new Set(this.steps.flatMap((step) => step.lines))) {
        const size = Array.from({ length: 10 }, (_, i) => (fields[i] ?? "").split("\n")[0].length);
        if (fields[0] === "g") widths.name = Math.max(widths.name, size[2]);
        if (fields[0] !== "r") continue;
        widths.place = Math.max(widths.place, size[2]);
        widths.box = Math.max(widths.box, size[2] + Math.min(size[3] + size[4] + size[8], 28) + size[9] + 7);
        widths.marks = Math.max(widths.marks, size[7]);
        widths.bytes = Math.max(widths.bytes, size[9]);
      }
      for (const [name, width] of Object.entries(widths)) root.style.setProperty("--" + name, String(width));
    }

    /** @param {Step} step */
    draw(step) {
      const focused = [this.stack, this.registers].find((pane) => pane.contains(document.activeElement));
      const sheet = add(document.createElement("div"), "div", "ss-rows");
      this.registers.replaceChildren();
      this.rows.clear();
      let band = sheet;
      let number = 0;
      let direction = 1;
      for (const [kind, ...fields] of step.lines) {
        if (kind === "s") this.title.textContent = fields[0].replace(/:$/, "");
        if (kind === "p") [number, direction] = [0, -1];
        if ("pha".includes(kind)) add(sheet, "p", kind === "a" ? "ss-aside" : "", fields[0]);
        if (kind === "b") band = add(sheet, "div", "ss-band " + fields[0]);
        if (kind === "b" && fields[1]) add(band, "b", "", fields[1]);
        if (kind === "r") this.rows.set(number += direction, this.addRow(band, fields));
        if (kind === "g") this.addRegister(fields);
      }
      this.stack.replaceChildren(sheet);
      for (const element of [...this.rows.values(), ...all(this.registers, "[data-target]")]) {
        const description = this.describe(element);
        if (description) add(element, "span", "ss-unseen", " " + description);
        if (description) element.tabIndex = -1;
      }
      this.drawArrows();
      this.point(null);
      reveal(this.stack, all(sheet, ".ss-marks:not(.ss-faint)").at(-1));
      reveal(this.stack, all(sheet, ".ss-changed").at(-1));
      focused?.focus({ preventScroll: true });
    }

    /** @param {HTMLElement} band @param {string[]} fields */
    addRow(band, [flags, place, label, offset, writer, target, pointers, state, bytes]) {
      const row = add(band, writer ? "button" : "div", "ss-slot");
      if (writer) row.dataset.writer = writer;
      add(row, "span", "ss-place", place);
      const field = add(row, "span", "ss-field");
      add(field, "span", "ss-what", label);
      if (state) add(field, "span", "ss-state", state);
      if (offset) add(field, "span", "ss-offset", offset);
      if (bytes) add(row, "span", "ss-bytes", bytes);
      if (pointers) add(row, "span", flags.includes("m") ? "ss-marks" : "ss-marks ss-faint", pointers);
      row.classList.toggle("ss-blank", flags.includes("b"));
      row.classList.toggle("ss-damaged", flags.includes("d"));
      this.finish(row, flags, target);
      return row;
    }

    /** @param {string[]} fields */
    addRegister([flags, name, value, target, pointee, remark]) {
      const row = add(this.registers, "div", "ss-register");
      add(row, "b", "", name);
      row.append(" " + value + " ");
      if (pointee) add(row, "span", "", pointee).after(" ");
      if (remark) add(row, "span", "ss-remark", remark);
      this.finish(row, flags, target);
    }

    /** @param {HTMLElement} row @param {string} flags @param {string | undefined} target */
    finish(row, flags, target) {
      if (target) row.dataset.target = target;
      row.classList.toggle("ss-highlight", flags.includes("h"));
      if (!flags.includes("c")) return;
      row.classList.add("ss-changed");
      add(row, "span", "ss-unseen", " " + this.words.changed + ".");
    }

    /** @param {HTMLElement | null} element */
    targetOf(element) {
      return this.rows.get(parseInt(element?.dataset.target ?? "", 10));
    }

    /**
     * The index of the step that wrote a slot, or -1.
     * @param {HTMLElement | null} element
     */
    writerOf(element) {
      const writer = Number(element?.dataset.writer);
      return this.steps.findIndex((step) => step.first <= writer && writer <= step.last);
    }

    /** @param {HTMLElement} element */
    describe(element) {
      const sentences = [];
      const target = this.targetOf(element);
      const byte = Number(element.dataset.target?.split(",")[1]);
      if (target) {
        const [place, label] = all(target, ".ss-place, .ss-what").map((cell) => cell.textContent ?? "");
        sentences.push(fill(byte ? this.words.inside : this.words.points, label, place, byte));
      }
      if (element.dataset.writer) {
        const shown = this.steps[this.writerOf(element)]?.id.replace(/.*-/, "");
        sentences.push(fill(shown ? this.words.written : this.words.unshown, shown ?? element.dataset.writer));
      }
      return sentences.join(" ");
    }

    /** Short arrows take the inner lanes, so that few cross. */
    drawArrows() {
      const sheet = this.stack.firstElementChild;
      if (!sheet) return;
      sheet.querySelector("svg")?.remove();
      this.arrows.clear();
      const origin = sheet.getBoundingClientRect();
      const spans = [...this.rows.values()].flatMap((row) => {
        const from = row.getBoundingClientRect();
        const to = this.targetOf(row)?.getBoundingClientRect();
        if (!to) return [];
        const [start, end] = [from.top + from.height * 0.35 - origin.top, to.top + to.height * 0.65 - origin.top];
        return [{ row, start, end, x: from.left - origin.left - 2, low: Math.min(start, end), high: Math.max(start, end), lane: -1 }];
      }).sort((a, b) => (a.high - a.low) - (b.high - b.low));
      const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
      svg.setAttribute("class", "ss-arrows");
      svg.setAttribute("aria-hidden", "true");
      for (const span of spans) {
        const crossed = spans.filter((other) => other.low < span.high && span.low < other.high);
        span.lane = Math.min(LANES - 1, 1 + Math.max(...crossed.map((other) => other.lane)));
        const { x, start, end } = span;
        const lane = x - 11 - span.lane * (x - 14) / (LANES - 1);
        const bend = Math.sign(end - start) * Math.min(5, (span.high - span.low) / 2);
        const path = svg.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "path"));
        path.setAttribute("d", [
          "M", x, start, "H", lane + 5, "q", -5, 0, -5, bend, "V", end - bend, "q", 0, bend, 5, bend,
          "H", x, "m -4 -3 l 4 3 l -4 3",
        ].join(" "));
        this.arrows.set(span.row, path);
      }
      sheet.append(svg);
    }

    /** @param {HTMLElement | null} element */
    point(element) {
      const target = this.targetOf(element);
      for (const row of this.rows.values()) row.classList.toggle("ss-target", row === target);
      for (const [row, arrow] of this.arrows) arrow.classList.toggle("ss-lit", row === element);
      this.hint.textContent = (element && this.describe(element)) || this.usualHint;
      if (this.registers.contains(element)) reveal(this.stack, target);
    }

    /** @param {HTMLElement} pane @param {KeyboardEvent} event */
    moveFocus(pane, event) {
      if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
      const stops = all(pane, "[tabindex]");
      const next = stops[stops.findIndex((stop) => stop === event.target) + (event.key === "ArrowUp" ? -1 : 1)];
      if (!next) return;
      event.preventDefault();
      next.focus();
    }
  }

  /** At the source level, shows the lesson's own pictures. */
  class Graph {
    /** @param {HTMLElement} root @param {Step[]} steps */
    constructor(root, steps) {
      this.steps = steps;
      this.pane = one(root, "[data-pane=stack] > div");
      const widths = steps.map((step) => Number(step.section.querySelector("figure svg")?.getAttribute("width")));
      this.pane.style.setProperty("--widest", String(widths.reduce((a, b) => Math.max(a, b || 0), 1)));
      root.classList.add("ss-graphs");
      one(root, "[data-pane=stack] > p").textContent = root.dataset.memory ?? "";
      this.pane.setAttribute("aria-label", root.dataset.memory ?? "");
    }

    /**
     * A step that changes nothing has no figure, and shows the last one without its marks.
     * @param {Step} step
     */
    draw(step) {
      let index = this.steps.indexOf(step);
      while (index > 0 && !this.steps[index].section.querySelector("figure")) index--;
      const figure = one(this.steps[index].section, "figure");
      const copy = add(document.createElement("div"), "div", this.steps[index] === step ? "ss-graph" : "ss-graph ss-same");
      copy.append(...figure.cloneNode(true).childNodes);
      copy.style.setProperty("--own", one(figure, "svg").getAttribute("width"));
      this.pane.replaceChildren(copy);
      if (this.steps[index] === step) reveal(this.pane, all(copy, "[fill='#ffe9a3']").at(-1));
    }

    writerOf() {
      return -1;
    }
  }

  class Stepper {
    /** @param {HTMLElement} root @param {HTMLElement} lesson */
    constructor(root, lesson) {
      const sheet = one(lesson, "[data-steps='" + root.dataset.build + "']");
      const [steps, output] = unpack(root.dataset.run ?? "", all(sheet, ":scope > section"));
      this.root = root;
      this.ownsPage = lesson === document.body;
      this.steps = steps;
      this.output = output;
      this.index = 0;
      this.timer = 0;
      this.burst = 0;
      this.heights = stretch(steps.map((step) => step.used));
      const hasGraphs = sheet.querySelector(".ss-graph") !== null;
      this.memory = new (hasGraphs ? Graph : Memory)(root, this.steps);
      this.slider = root.getElementsByTagName("input")[0];
      this.slider.max = String(this.steps.length - 1);
      this.sources = all(lesson, ".ss-source").map((source) => ({
        name: one(source, ".ss-file").textContent, code: this.copyCode(one(source, "pre")),
      }));
      if (!hasGraphs) this.pane("listing").append(this.copyCode(one(lesson, "[data-listing='" + root.dataset.build + "']")));
      one(root, "[data-pane=source]").hidden = this.sources.length === 0;
      this.drawStrip();
      this.listen(lesson);
      /* A link to a step now leads here instead of to the lesson. */
      for (const step of this.steps) step.section.removeAttribute("id");
      sheet.classList.add("ss-replaced");
      root.removeAttribute("data-run");
      root.hidden = false;
      this.show(0);
      this.follow(location.hash);
    }

    /** @param {string} name */
    pane(name) {
      return one(this.root, "[data-pane=" + name + "] > div");
    }

    /** @param {HTMLElement} pre */
    copyCode(pre) {
      const copy = add(document.createElement("div"), "pre", "ss-code");
      copy.append(...pre.cloneNode(true).childNodes);
      return copy;
    }

    /** @param {HTMLElement} lesson */
    listen(lesson) {
      this.slider.addEventListener("input", () => this.go(Number(this.slider.value)));
      this.root.addEventListener("click", (event) => this.click(event));
      this.root.addEventListener("keydown", (event) => this.press(event));
      addEventListener("hashchange", () => this.follow(location.hash));
      lesson.addEventListener("click", (event) => this.follow(hit(event, "h3 a")?.getAttribute("href") ?? ""));
      if (!this.ownsPage || this.root.dataset.build !== "0") return;
      document.addEventListener("keydown", (event) => {
        const scrolls = event.key === "Home" || event.key === "End";
        if (!scrolls && !hit(event, "pre, table, .ss-stepper")) this.press(event);
      });
    }

    /** @param {MouseEvent} event */
    click(event) {
      const button = hit(event, "button");
      const strip = hit(event, ".ss-strip")?.getBoundingClientRect();
      if (button?.dataset.move) this.go(this.destination(button.dataset.move));
      else if (button?.dataset.index) this.go(Number(button.dataset.index));
      else if (button) this.go(this.memory.writerOf(button));
      else if (strip) this.go(Math.round((event.clientX - strip.left) / strip.width * (this.steps.length - 1)));
    }

    /** @param {KeyboardEvent} event */
    press(event) {
      const move = KEYS[event.key.length === 1 ? event.key.toLowerCase() : event.key];
      if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      /* Sites such as mdBook turn the page on an arrow key. */
      event.stopPropagation();
      this.go(this.destination(move));
      const { top, bottom } = one(this.root, ".ss-panes").getBoundingClientRect();
      if (top > 0 && bottom > innerHeight && this.root.getBoundingClientRect().top > 80) this.root.scrollIntoView();
    }

    /**
     * The index that a move leads to, or -1.
     * @param {string} move
     */
    destination(move) {
      const { depth } = this.steps[this.index];
      const last = this.steps.length - 1;
      /** @type {(test: (step: Step) => boolean) => number} */
      const later = (test) => this.steps.findIndex((step, i) => i > this.index && test(step));
      if (move === "over") return later((step) => step.depth <= depth || step === this.steps[last]);
      if (move === "out") return later((step) => step.depth < depth || (depth > 1 && step === this.steps[last]));
      if (move === "event") return later((step) => step.section.querySelector(".ss-event") !== null);
      const index = { first: 0, back: this.index - 1, next: this.index + 1 }[move] ?? last;
      return index === this.index || index > last ? -1 : index;
    }

    /** @param {string} hash */
    follow(hash) {
      const index = this.steps.findIndex((step) => "#" + step.id === hash);
      if (index < 0) return;
      this.show(index);
      this.root.scrollIntoView();
      this.root.focus({ preventScroll: true });
    }

    /**
     * Browsers limit how often the address may change, so in a rush it waits for a pause.
     * @param {number} index
     */
    go(index) {
      if (!this.steps[index]) return;
      this.show(index);
      if (!this.ownsPage) return;
      const record = () => history.replaceState(null, "", "#" + this.steps[index].id);
      clearTimeout(this.timer);
      if (++this.burst <= BURST) record();
      this.timer = setTimeout(() => {
        if (this.burst > BURST && this.index === index) record();
        this.burst = 0;
      }, 400);
    }

    /** @param {number} index */
    show(index) {
      const step = this.steps[index];
      const words = this.root.dataset;
      this.index = index;
      this.slider.value = String(index);
      this.slider.setAttribute("aria-valuetext", one(step.section, ":scope > h3").textContent ?? "");
      one(this.root, ".ss-position").textContent = fill(words.position, index + 1, this.steps.length);
      one(this.root, ".ss-depth").textContent = fill(words.depth, step.used.toLocaleString("en"));
      one(this.root, ".ss-strip path + path").setAttribute("d", this.outline(index));
      for (const button of all(this.root, "[data-move]")) {
        button.setAttribute("aria-disabled", String(this.destination(button.dataset.move ?? "") < 0));
      }
      this.showProse(step);
      this.showCode(step);
      this.showOutput(step);
      this.memory.draw(step);
    }

    /** @param {Step} step */
    showProse(step) {
      /** @type {(selector: string) => Node[]} */
      const copies = (selector) => all(step.section, ":scope > " + selector).map((part) => part.cloneNode(true));
      const story = one(this.root, ".ss-story");
      if (story.contains(document.activeElement)) this.root.focus({ preventScroll: true });
      story.replaceChildren(...copies("h3"), ...copies(":not(h3, figure, blockquote, .ss-line, .ss-printed)"));
      one(story, "h3").setAttribute("aria-level", "2");
      one(this.root, ".ss-notes").replaceChildren(...copies("blockquote"));
    }

    /** @param {Step} step */
    showCode(step) {
      const [source, listing] = [this.pane("source"), this.pane("listing")];
      const file = this.sources[Math.max(step.source, 0)];
      for (const line of all(this.root, "[aria-current]")) line.removeAttribute("aria-current");
      if (file && file.code.parentNode !== source) {
        source.replaceChildren(file.code);
        one(this.root, "[data-pane=source] > p").textContent = file.name;
      }
      const lines = step.source < 0 ? [] : all(source, "[data-line='" + step.line + "']");
      const instructions = step.addresses.flatMap((address) => all(listing, "[data-at='" + address + "']"));
      for (const line of [...lines, ...instructions]) line.setAttribute("aria-current", "step");
      reveal(source, lines[0]);
      reveal(listing, instructions.at(-1));
    }

    /** @param {Step} step */
    showOutput(step) {
      const pane = this.pane("output");
      const before = this.steps[this.index - 1]?.printed ?? 0;
      pane.replaceChildren(this.output.slice(0, before));
      if (step.printed > before) add(pane, "mark", "", this.output.slice(before, step.printed));
      pane.scrollTop = pane.scrollHeight;
    }

    /**
     * The depth of the stack up to a step, as a path in which each step is one unit wide.
     * @param {number} end
     */
    outline(end) {
      const treads = this.heights.slice(0, end + 1).map((height, i) => "V" + -height + "H" + Math.min(i + 0.5, end));
      return "M0 0" + treads.join("") + "V0Z";
    }

    drawStrip() {
      const strip = one(this.root, ".ss-strip");
      const width = Math.max(this.steps.length - 1, 1);
      one(strip, ".ss-depth").hidden = this.steps.every((step) => step.used === 0);
      one(strip, "svg").setAttribute("viewBox", [0, -100, width, 100].join(" "));
      one(strip, "path").setAttribute("d", this.outline(this.steps.length - 1));
      this.steps.forEach((step, index) => {
        const titles = all(step.section, ".ss-event > strong:first-child").map((title) => title.textContent);
        if (!titles.length) return;
        const isHazard = step.section.querySelector(".ss-hazard") !== null;
        const button = add(strip, "button", "", isHazard ? "!" : "i");
        button.toggleAttribute("data-hazard", isHazard);
        button.dataset.index = String(index);
        button.style.left = 100 * index / width + "%";
        button.title = one(step.section, "h3 a").textContent + ". " + titles.join(" ");
        button.setAttribute("aria-label", button.title);
      });
    }
  }

  for (const lesson of all(document, ".stackstep")) {
    for (const root of all(lesson, ".ss-stepper[data-run]")) new Stepper(root, lesson);
  }
})();
