/* Memory at the instruction level: stacks and the panel of globals and heap blocks side by side,
   and the registers. Each box scrolls by itself, and stays where it is unless a step needs more. */

/** @type {Record<string, string>} */
const ROW_FLAGS = { b: "ss-blank", c: "ss-changed", a: "ss-accessed", d: "ss-damaged", h: "ss-highlight", s: "ss-saved" };

/**
 * A box's columns. Longer labels and markers wrap, and further lanes are drawn closer together.
 * @type {(sizes: BoxSizes) => Record<string, number>}
 */
const columnsOf = ({ place, field, bytes, marks, lanes }) => {
  const own = { place, bytes, marks: marks && Math.min(marks, 14) + 1, gutter: 2 + Math.min(lanes, 5) };
  return { ...own, columns: place + Math.max(14, Math.min(field, 28)) + (bytes && bytes + 1) + own.marks + own.gutter + 6 };
};

const MOST_ABREAST = 3;

/**
 * Boxes stand in one row, or in two if they are many. Where each process has a panel, that is under its stack.
 * @type {(sizes: Sizes) => { arrangement: string, across: number, columns: number }}
 */
const arrange = ({ stack, panel, processes }) => {
  const each = columnsOf(stack).columns;
  const count = stack.count + panel.count;
  const half = Math.ceil(count / 2);
  if (processes && panel.count) return { arrangement: "ss-tiers", across: stack.count, columns: stack.count * each };
  if (count > MOST_ABREAST) return { arrangement: "ss-two-rows", across: half, columns: half * each };
  return { arrangement: "ss-one-row", across: count, columns: stack.count * each + panel.count * columnsOf(panel).columns };
};

/** @type {(step: Step) => boolean} */
const touchesPanel = ({ lines }) => {
  const start = lines.findIndex(([kind, box]) => kind === "box" && box === "panel");
  return start >= 0 && lines.slice(start).some(([kind, flags = ""]) => kind === "row" && /[ac]/.test(flags));
};

class MemoryPane {
  /** @param {Stepper} stepper @param {HTMLElement} build @param {Track} track @param {Sizes} sizes */
  constructor(stepper, build, track, sizes) {
    this.stepper = stepper;
    this.track = track;
    this.sizes = sizes;
    const frame = one(build, ".ss-memory");
    this.row = add(frame, "div", "ss-boxes");
    this.sheet = addShape(frame, "svg", { class: "ss-arrows", "aria-hidden": "true" });
    this.registers = one(build, "[data-pane=registers] > div");
    /** @type {Map<string, DrawnBox>} Kept, so that each keeps its place in its scrolling. */
    this.known = new Map();
    /** @type {DrawnBox[]} */
    this.boxes = [];
    /** @type {HTMLElement | null} The slot or register under the mouse, or with the focus. */
    this.pointed = null;
    const { stack } = sizes;
    const { arrangement, across, columns } = arrange(sizes);
    this.row.classList.add(arrangement);
    this.columns = columns;
    this.index = 0;
    setVariables(build, { across, "all-columns": this.columns, "stack-columns": columnsOf(stack).columns, rows: stack.rows, name: sizes.name });
    this.row.addEventListener("scroll", () => this.drawArrows(), true);
    this.listen(this.registers);
  }

  /** @param {HTMLElement} pane */
  listen(pane) {
    for (const type of ["pointerover", "focusin"]) {
      pane.addEventListener(type, (event) => this.point(hit(event, ".ss-slot, .ss-register")));
    }
    for (const type of ["pointerleave", "focusout"]) pane.addEventListener(type, () => this.point(null));
    pane.addEventListener("click", (event) => {
      const writer = hit(event, "[data-writer]")?.dataset.writer;
      if (writer) this.stepper.goToWriter(this.track, Number(writer));
    });
    walkWithKeys(pane);
  }

  /** @param {string[]} fields */
  boxFor([kind, number, heading, running]) {
    const isPanel = kind === "panel";
    let box = this.known.get(kind + number);
    if (!box) {
      const sizes = isPanel ? this.sizes.panel : this.sizes.stack;
      const frame = add(this.row, "div", "ss-pane ss-box");
      frame.dataset.pane = kind;
      setVariables(frame, { ...columnsOf(sizes), column: Number(number) + 1 });
      add(frame, "p", "");
      box = { frame, pane: add(frame, "div", ""), rows: [], isPanel, lanes: sizes.lanes };
      this.listen(box.pane);
      this.known.set(kind + number, box);
    }
    const title = heading.replace(/:$/, "");
    box.frame.classList.toggle("ss-running", Boolean(running));
    one(box.frame, "p").textContent = title;
    setAttributes(box.pane, { role: "group", "aria-label": title, tabindex: 0 });
    return box;
  }

  /**
   * After a jump, the panel is scrolled as stepping there would have left it.
   * @param {Step} step
   */
  show(step) {
    const { steps } = this.track;
    const index = steps.indexOf(step);
    const latest = Math.abs(index - this.index) > 1 && steps.slice(0, index).findLast(touchesPanel);
    if (latest) this.draw(latest);
    this.draw(step);
    this.index = index;
  }

  /** @param {Step} step */
  draw(step) {
    const focused = [this.registers, ...this.boxes.map((box) => box.pane)].find((pane) => pane.contains(document.activeElement));
    const starts = [...step.lines.keys()].filter((i) => step.lines[i][0] === "box");
    this.boxes = starts.map((start, i) => {
      const box = this.boxFor(step.lines[start].slice(1));
      box.frame.style.order = String(i);
      this.fillBox(box, step.lines.slice(start + 1, starts[i + 1]));
      return box;
    });
    for (const box of this.known.values()) box.frame.hidden = !this.boxes.includes(box);
    if (step.used) add(one(this.row, ".ss-running:not([hidden]) > p"), "span", "ss-depth", fill(this.stepper.words.depth, step.used.toLocaleString("en")));
    this.registers.replaceChildren();
    for (const fields of linesOf(step, "register")) this.addRegister(fields);
    for (const element of [...this.boxes.flatMap((box) => box.rows), ...all(this.registers, "[data-target]")]) {
      const description = this.describe(element);
      if (description) add(element, "span", "ss-unseen", " " + description);
      if (description) element.tabIndex = -1;
    }
    this.revealTouched();
    this.point(null);
    focused?.focus({ preventScroll: true });
  }

  /** @param {DrawnBox} box @param {string[][]} lines */
  fillBox(box, lines) {
    const sheet = add(new DocumentFragment(), "div", "ss-rows");
    if (box.isPanel) sheet.style.gridTemplateRows = this.sizes.shelves.map((rows) => `minmax(calc(${rows} * var(--row) + 0.7em), auto)`).join(" ");
    let band = sheet;
    box.rows = [];
    for (const [kind, ...fields] of lines) {
      if (kind === "band") band = this.addBand(sheet, fields);
      if (kind === "row") box.rows.push(this.addRow(band, fields));
      if (kind === "aside") add(sheet, "p", fields[0] ? "" : "ss-aside", fields[1]);
    }
    box.pane.replaceChildren(sheet);
  }

  /** @param {HTMLElement} sheet @param {string[]} fields */
  addBand(sheet, [classes, title, shelf]) {
    const band = add(sheet, "div", "ss-band " + classes);
    if (title) add(band, "b", "", title);
    if (shelf) band.style.gridRow = String(Number(shelf) + 1);
    return band;
  }

  /** @param {HTMLElement} band @param {string[]} fields */
  addRow(band, [flags = "", place, label, offset, writer, target, lane, pointers, state, bytes]) {
    const row = add(band, writer ? "button" : "div", "ss-slot");
    if (writer) row.dataset.writer = writer;
    if (lane) row.dataset.lane = lane;
    const cell = add(row, "span", "ss-cell");
    add(cell, "span", "ss-place", place);
    const field = add(cell, "span", "ss-field");
    add(field, "span", "ss-what", label);
    if (state) add(field, "span", "ss-state", state);
    if (offset) add(field, "span", "ss-offset", offset);
    if (bytes) add(cell, "span", "ss-bytes", bytes);
    if (pointers) add(add(row, "span", flags.includes("m") ? "ss-marks" : "ss-marks ss-faint"), "span", "", pointers);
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
    row.classList.add(...[...flags].flatMap((flag) => ROW_FLAGS[flag] ?? []));
    if (flags.includes("c")) add(row, "span", "ss-unseen", " " + this.stepper.words.changed + ".");
  }

  /** The least needed first, so that where there is not room for all, the changed rows stay. */
  revealTouched() {
    /** @type {(selector: string) => RowPlace[]} */
    const placesOf = (selector) => this.places().filter(({ row }) => row.matches(selector) || row.querySelector(selector));
    const pointers = [...all(this.registers, ".ss-changed"), ...placesOf(".ss-accessed:not(.ss-saved), .ss-changed:not(.ss-saved)").map(({ row }) => row)];
    const targets = pointers.flatMap((pointer) => this.targetOf(pointer) ?? []);
    const markers = placesOf(".ss-marks:not(.ss-faint)");
    markers.push(...markers.filter(({ box }) => box.frame.matches(".ss-running")));
    const inPanels = placesOf(".ss-accessed, .ss-changed").filter(({ box }) => box.isPanel);
    for (const { box, row } of [...inPanels, ...targets]) reveal(box.pane, row.parentElement ?? row, 0);
    for (const place of [...targets, ...markers, ...placesOf(".ss-accessed"), ...placesOf(".ss-changed")]) {
      this.revealRow(place);
    }
    for (const register of all(this.registers, ".ss-changed")) reveal(this.registers, register, 0);
  }

  /** @param {RowPlace} place */
  revealRow({ box, row }) {
    reveal(box.pane, row);
    reveal(this.row, box.frame, 0);
  }

  /**
   * @param {HTMLElement | null} element
   * @returns {RowPlace | undefined}
   */
  targetOf(element) {
    const [box, row] = element?.dataset.target?.split(",").map(Number) ?? [];
    return this.boxes[box] && { box: this.boxes[box], row: this.boxes[box].rows[row] };
  }

  /** @param {HTMLElement} element */
  describe(element) {
    const { words } = this.stepper;
    const sentences = [];
    const target = this.targetOf(element);
    if (target) {
      const byte = Number(element.dataset.target?.split(",")[2]);
      const [place, label] = all(target.row, ".ss-place, .ss-what").map((cell) => cell.textContent ?? "");
      sentences.push(fill(byte ? words.inside : words.points, label, place, byte));
    }
    if (element.dataset.writer) {
      const writer = this.track.steps[this.track.holding(Number(element.dataset.writer))];
      sentences.push(writer ? fill(words.written, writer.number) : fill(words.unshown, element.dataset.writer));
    }
    return sentences.join(" ");
  }

  /**
   * Shows where one slot or register leads.
   * @param {HTMLElement | null} element
   */
  point(element) {
    const target = this.targetOf(element);
    this.pointed = element;
    if (target && this.registers.contains(element)) this.revealRow(target);
    for (const { row } of this.places()) row.classList.toggle("ss-target", row === target?.row);
    this.drawArrows();
    this.stepper.hint(element ? this.describe(element) : "");
  }

  /** @returns {RowPlace[]} */
  places() {
    return this.boxes.flatMap((box) => box.rows.map((row) => ({ box, row })));
  }

  drawArrows() {
    const pairs = this.places().flatMap((from) => {
      const to = this.targetOf(from.row);
      return to ? [[from, to]] : [];
    });
    drawArrows(this.sheet, pairs, this.pointed);
  }
}
