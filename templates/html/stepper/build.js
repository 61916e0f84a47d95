/* The panes that belong to one build: its story, its listing, its memory and its registers. */

/** A long story shrinks through these sizes of type. Then it takes up to this share of the height, and then it scrolls. */
const STORY_SCALES = [1, 0.92, 0.85];
const STORY_SHARE = 0.4;

class BuildPanes {
  /** @param {Stepper} stepper @param {Track} track */
  constructor(stepper, track) {
    this.stepper = stepper;
    this.track = track;
    this.element = one(parse(one(stepper.root, "template").innerHTML), ".ss-build");
    this.story = one(this.element, ".ss-story");
    one(this.element, ".ss-name b").innerHTML = track.data.name;
    const { sizes } = track.data;
    this.listing = sizes && new ListingPane(stepper, one(this.element, "[data-pane=listing] > div"), track);
    this.memory = sizes ? new MemoryPane(stepper, this.element, track, sizes) : new GraphPane(one(this.element, ".ss-memory"), track);
  }

  /**
   * @param {number} index -1 before its first step.
   * @param {boolean} moves Whether the step is new, or the build waits for the other.
   */
  show(index, moves) {
    const { steps } = this.track;
    const step = steps[Math.max(index, 0)];
    const state = moves ? "" : index < 0 ? "unbegun" : index === steps.length - 1 ? "ended" : "waits";
    this.element.dataset.state = state;
    one(this.element, ".ss-name span").textContent = this.stepper.words[state] ?? "";
    this.showStory(step);
    this.listing?.show(step);
    this.memory.show(step);
  }

  /** @param {Step} step */
  showStory(step) {
    const { story, stepper } = this;
    if (story.contains(document.activeElement)) story.focus({ preventScroll: true });
    story.replaceChildren();
    const told = add(story, "div", "ss-told");
    const heading = add(told, "h3", "");
    heading.setAttribute("aria-level", "2");
    add(heading, "a", "", nameOf(step)).setAttribute("href", "#" + stepper.anchorOf(this.track, step));
    heading.append(parse(markupOf(step, "heading")));
    told.append(parse(markupOf(step, "story")));
    const notes = markupOf(step, "note");
    if (notes) add(story, "div", "ss-notes").append(parse(notes));
    this.fitStory();
  }

  fitStory() {
    const { story } = this;
    for (const column of all(story, ":scope > div")) column.style.flexGrow = String(100 + (column.textContent ?? "").length);
    story.style.minHeight = "";
    story.scrollTop = 0;
    for (const scale of STORY_SCALES) {
      setVariables(story, { scale });
      if (story.scrollHeight <= story.clientHeight) return;
    }
    story.style.minHeight = Math.min(story.scrollHeight + 2, STORY_SHARE * this.stepper.root.clientHeight) + "px";
  }
}
