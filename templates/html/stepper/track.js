/* A track: the steps of one build at one level, as gen/render/stepper/ writes them.

   A step is a list of lines, of these kinds:
     code      source (from 1), first line, last line, addresses
     name      as "Step %1"
     heading, story, note      markup
     mark      event | hazard | crash | cut, its title or signal
     box       stack | panel, number, heading, whether it is running
     band      classes, title, shelf
     row       flags, place, label, offset, writer, target, lane, pointers, state, bytes
     aside     flags, text
     register  flags, name, value, target, pointee, remark
     canvas    width, height
     shape     markup
     focus     x, y, width, height */

/**
 * @typedef {Record<"place" | "field" | "bytes" | "marks" | "lanes" | "rows" | "count", number>} BoxSizes
 * @typedef {{ stack: BoxSizes, panel: BoxSizes, shelves: number[], name: number, processes: boolean }} Sizes
 *
 * @typedef {object} TrackData
 * @property {string} anchor
 * @property {string} name Markup.
 * @property {number} total The run's steps at this level, held or not.
 * @property {string} listing Markup.
 * @property {Sizes | null} sizes Null at the source level.
 * @property {string[]} lines
 * @property {[number, number, number, number, number, number, number, number, string, number[]][]} steps
 *
 * @typedef {object} Step
 * @property {number} number In its heading.
 * @property {number} first The first and last of the run's instructions that it tells.
 * @property {number} last
 * @property {number} shown The one after which its memory is drawn.
 * @property {number} depth In calls, as it starts.
 * @property {number} stack The number of the one that it runs on.
 * @property {number} callEnd The last instruction of the innermost call that is drawn.
 * @property {number} used Bytes of stack, or calls at the source level.
 * @property {number} printed The length of the output so far.
 * @property {number} source
 * @property {number} line
 * @property {number} lastLine
 * @property {string[]} addresses
 * @property {string[][]} lines
 */

/** @type {(step: Step, kind: string) => string[][]} */
const linesOf = (step, kind) => step.lines.filter((line) => line[0] === kind).map((line) => line.slice(1));

/** @type {(step: Step, kind: string) => string} */
const markupOf = (step, kind) => linesOf(step, kind).map((fields) => fields.join("\t")).join("");

/** @type {(step: Step) => string} */
const nameOf = (step) => fill(linesOf(step, "name")[0][0], step.number);

/** @type {(step: Step, source: number, line: number) => boolean} */
const runsLine = (step, source, line) => step.source === source && step.line <= line && line <= step.lastLine;

/** @type {(before: string[][], delta: number[], table: string[][]) => string[][]} */
const applyDelta = (before, delta, table) => {
  const lines = [];
  for (let i = 0; i < delta.length; i++) {
    if (delta[i] >= 0) lines.push(table[delta[i]]);
    else lines.push(...before.slice(delta[i + 1], delta[i + 1] - delta[i++]));
  }
  return lines;
};

class Track {
  /** @param {TrackData} data */
  constructor(data) {
    this.data = data;
    this.table = data.lines.map((line) => line.split("\t"));
    this.output = "";
    /** @type {string[][]} */
    let lines = [];
    /** @type {Step[]} */
    this.steps = data.steps.map(([number, first, more, unshown, depth, stack, callEnd, used, printed, delta]) => {
      lines = applyDelta(lines, delta, this.table);
      this.output += printed;
      const [, source, line, lastLine, addresses = ""] = lines[0];
      return {
        number, first, last: first + more, shown: first + more - unshown, depth, stack, callEnd: callEnd || Infinity,
        used, printed: this.output.length, source: Number(source), line: Number(line), lastLine: Number(lastLine),
        addresses: addresses.split(" "), lines,
      };
    });
  }

  /**
   * The first step after `index` that passes a test, or else the last of all.
   * @param {number} index @param {(step: Step) => boolean} test
   */
  firstAfter(index, test) {
    const found = this.steps.findIndex((step, i) => i > index && test(step));
    return found < 0 ? this.steps.length - 1 : found;
  }

  /**
   * The step that tells one of the run's instructions, or -1.
   * @param {number} instruction
   */
  holding(instruction) {
    return this.steps.findIndex((step) => step.first <= instruction && instruction <= step.last);
  }

  /**
   * The step with the memory of one from the other level. Of several, the last on the same line.
   * @param {Step} other
   */
  counterpartOf(other) {
    const instruction = Math.max(other.first, other.shown);
    let moment = this.firstAfter(-1, (step) => step.last >= instruction);
    /** @type {(step: Step) => boolean} */
    const onlyTrails = (step) => step.first > other.first && step.depth === other.depth &&
      !runsLine(other, step.source, step.line) && !linesOf(step, "row").some(([flags]) => flags?.includes("c"));
    while (moment > 0 && onlyTrails(this.steps[moment])) moment--;
    return { moment, isExact: this.holding(instruction) >= 0 };
  }

  /**
   * It stays on one stack, and so passes what other threads do meanwhile, unless that stack is done.
   * @param {number} index
   */
  stepOver(index) {
    const { depth, stack, callEnd } = this.steps[index];
    const goesOn = this.steps.some((step, i) => i > index && step.stack === stack);
    return this.firstAfter(index, (step) => !goesOn || (step.stack === stack && (step.depth <= depth || step.first > callEnd)));
  }

  /** @param {number} index */
  stepOut(index) {
    const { callEnd } = this.steps[index];
    return this.firstAfter(index, (step) => step.last >= callEnd);
  }

  /**
   * Whether a step comes to its line, rather than going on with it.
   * @param {number} index
   */
  beginsLine(index) {
    const [before, step] = [this.steps[index - 1], this.steps[index]];
    return !before || before.source !== step.source || before.line !== step.line || before.depth !== step.depth || before.stack !== step.stack;
  }
}
