/* The slider, with the stack's depth drawn above it and a button for each event. */

/** @type {Record<string, string>} The kinds of mark, the gravest first. */
const MARK_SIGNS = { crash: "\u00d7", hazard: "!", cut: "\u2026", event: "i" };

/** A mark this near the one before, in hundredths of the strip, would only hide it. */
const MARK_SPACING = 1.5;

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

class Timeline {
  /** @param {Stepper} stepper */
  constructor(stepper) {
    this.stepper = stepper;
    this.strip = one(stepper.root, ".ss-strip");
    this.slider = stepper.root.getElementsByTagName("input")[0];
    /** @type {number[]} */
    this.heights = [];
    /** @type {number[]} The moments that have a mark. */
    this.events = [];
    this.slider.addEventListener("input", () => stepper.go(Number(this.slider.value)));
    this.strip.addEventListener("click", (event) => {
      const { left, width } = this.strip.getBoundingClientRect();
      const near = Math.round((event.clientX - left) / width * stepper.view.last);
      stepper.jump(Number(hit(event, "button")?.dataset.moment ?? near));
    });
  }

  /** @param {View} view */
  load(view) {
    this.slider.max = String(view.last);
    this.heights = stretch(view.moments.map((_, moment) => view.stepAt(moment, 0).used));
    this.events = view.momentsWhere((step) => step.lines.some(([kind]) => kind === "mark"));
    one(this.strip, "svg").setAttribute("viewBox", [0, -100, view.last || 1, 100].join(" "));
    one(this.strip, "path").setAttribute("d", this.outline(view.last));
    for (const button of all(this.strip, "button")) button.remove();
    let before = { kind: "", left: 0 };
    for (const moment of this.events) {
      const mark = { ...this.markAt(view, moment), left: 100 * moment / (view.last || 1) };
      if (mark.kind === before.kind && mark.left - before.left < MARK_SPACING) continue;
      const button = add(this.strip, "button", "", MARK_SIGNS[mark.kind]);
      setAttributes(button, { "data-mark": mark.kind, "data-moment": moment, title: mark.title, "aria-label": mark.title });
      button.style.left = mark.left + "%";
      before = mark;
    }
  }

  /** @param {View} view @param {number} moment */
  markAt(view, moment) {
    const { words } = this.stepper;
    const steps = view.tracks.flatMap((_, side) => view.moves(moment, side) ? [view.stepAt(moment, side)] : []);
    const marks = steps.flatMap((step) => linesOf(step, "mark"));
    const titles = marks.map(([kind, title]) => kind in words ? fill(words[kind], title) : title);
    return {
      kind: Object.keys(MARK_SIGNS).find((kind) => marks.some((mark) => mark[0] === kind)) ?? "",
      title: nameOf(steps[0]) + ". " + titles.join(" "),
    };
  }

  /**
   * The depth of the stack up to a moment, as a path in which each moment is one unit wide.
   * @param {number} end
   */
  outline(end) {
    const treads = this.heights.slice(0, end + 1).map((height, i) => "V" + -height + "H" + Math.min(i + 0.5, end));
    return "M0 0" + treads.join("") + "V0Z";
  }

  /** @param {number} moment @param {string} name */
  show(moment, name) {
    this.slider.value = String(moment);
    this.slider.setAttribute("aria-valuetext", name);
    one(this.strip, "path + path").setAttribute("d", this.outline(moment));
  }
}
