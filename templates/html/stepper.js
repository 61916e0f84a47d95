/* The stepper: which moment is shown, and the ways to move to another. The files of stepper/ come
   before this one, in one scope with it, and gen/render/html_stepper.c writes its data. */

/**
 * @typedef {{ controls: string, prefix: string, sources: string, views: TrackData[][] }} RunData
 * @typedef {{ view: View, moment: number, notice?: string }} Place
 */

/** @type {Record<string, string>} */
const KEYS = {
  ArrowLeft: "back", ArrowRight: "next", Home: "first", End: "last", o: "over", u: "out", e: "event", l: "level", f: "screen",
};

/** @type {Record<string, string>} What a presenter's remote control sends. */
const FULL_SCREEN_KEYS = { ...KEYS, PageUp: "back", PageDown: "next" };

/** Memory with more columns takes room from the code, and then from the registers. */
const WIDE_MEMORY = 72;
const VERY_WIDE_MEMORY = 110;

/**
 * Equal regions come with equal prefixes, so a later one is given a number.
 * @type {(prefix: string) => string}
 */
const unusedPrefix = (prefix) => {
  const count = all(document, ".ss-stepper").filter(({ dataset }) => dataset.prefix === prefix).length;
  return count ? `${prefix}${count + 1}-` : prefix;
};

class Stepper {
  /** @param {HTMLElement} mount @param {HTMLElement} lesson */
  constructor(mount, lesson) {
    /** @type {RunData} */
    const data = JSON.parse(mount.dataset.run ?? "");
    this.root = one(parse(data.controls), ".ss-stepper");
    this.words = this.root.dataset;
    this.prefix = unusedPrefix(data.prefix);
    this.root.dataset.prefix = data.prefix;
    this.ownsPage = lesson === document.body;
    this.views = data.views.map((tracks) => new View(tracks));
    this.view = this.views[0];
    this.moment = 0;
    /** @type {BuildPanes[]} */
    this.builds = [];
    /** @type {Place | null} Until the next move, where a change of level came from. */
    this.crossedFrom = null;
    this.timeline = new Timeline(this);
    this.source = new SourcePane(this, data.sources);
    this.history = new StepHistory(this);
    one(this.root, "[data-action=level]").hidden = this.views.length < 2;
    one(this.root, "[data-action=screen]").hidden = !document.fullscreenEnabled;
    mount.replaceWith(this.root);
    lesson.classList.add("ss-stepped");
    /* A link to a step now leads here instead of to the article. */
    for (const section of all(lesson, ".ss-sheet > section[id]")) section.removeAttribute("id");
    this.listen();
    fitWindow(this.root, this.ownsPage);
    this.load(this.view);
    this.show(0);
    this.history.arrive();
  }

  listen() {
    const { root } = this;
    root.addEventListener("click", (event) => {
      const { move, action } = hit(event, "button")?.dataset ?? {};
      if (move ?? action) this.act(move ?? action ?? "");
    });
    root.addEventListener("keydown", (event) => this.press(event));
    root.addEventListener("blur", () => root.classList.remove("ss-welcomed"));
    document.addEventListener("click", (event) => this.followLink(event));
    document.addEventListener("keydown", (event) => {
      if (this.ownsPage && !hit(event, "pre, table, .ss-stepper") && shareInView(root) > 0.5) this.press(event);
    });
    addEventListener("resize", () => fitWindow(root, this.ownsPage));
    new ResizeObserver(() => this.draw()).observe(root);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const action = (document.fullscreenElement ? FULL_SCREEN_KEYS : KEYS)[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    /* Sites such as mdBook turn the page on an arrow key. */
    event.stopPropagation();
    this.act(action);
  }

  /** @param {string} action */
  act(action) {
    if (action === "screen") (document.fullscreenElement ? document.exitFullscreen() : this.root.requestFullscreen());
    else if (action === "read") this.root.nextElementSibling?.scrollIntoView();
    else if (action === "level") this.changeLevel();
    else if (action === "event") this.jump(this.destination(action));
    else this.go(this.destination(action), this.noticeOn(action));
  }

  /**
   * The moment that a move leads to; the present one if it leads nowhere.
   * @param {string} move
   */
  destination(move) {
    const { view, moment } = this;
    const side = view.leader(moment);
    const [track, index] = [view.tracks[side], view.moments[moment][side]];
    if (move === "over") return Math.max(view.momentOf(side, track.stepOver(index)), Math.min(moment + 1, view.last));
    if (move === "out") return view.momentOf(side, track.stepOut(index));
    if (move === "event") return this.timeline.events.find((event) => event > moment) ?? moment;
    return { first: 0, back: Math.max(moment - 1, 0), next: Math.min(moment + 1, view.last) }[move] ?? view.last;
  }

  /**
   * What to say if a move would have ended on a step that is not held.
   * @param {string} move
   */
  noticeOn(move) {
    const { view, words } = this;
    const landing = this.destination(move);
    if (landing <= this.moment || move === "last") return "";
    const side = view.leader(move === "next" ? landing : this.moment);
    const { callEnd } = view.stepAt(this.moment, side);
    const { number, first, last } = view.stepAt(landing, side);
    if (move === "out" && callEnd >= first) return callEnd > last ? fill(words.unfinished) : "";
    const missed = (view.tracks[side].steps[view.moments[landing][side] - 1]?.number ?? number) + 1;
    if (missed >= number) return "";
    return missed + 1 === number ? fill(words.missed, missed, number) : fill(words.skipped, missed, number - 1, number);
  }

  /** @param {number} moment @param {string} [notice] */
  go(moment, notice) {
    this.show(moment, notice);
    this.history.afterStep();
    bringIntoView(this.root, this.ownsPage);
  }

  /**
   * Goes in a way that the browser's Back undoes.
   * @param {number} moment @param {string} [notice]
   */
  jump(moment, notice) {
    this.history.aroundJump(() => this.show(moment, notice), false);
    bringIntoView(this.root, this.ownsPage);
  }

  /** @param {(step: Step, track: Track, index: number) => boolean} test */
  runTo(test) {
    const moments = this.view.momentsWhere(test);
    const later = moments.find((moment) => moment > this.moment);
    if (later) this.jump(later);
    else this.jump(moments[0] ?? this.moment, moments.length ? this.words.again : this.words.unrun);
  }

  /** @param {Track} track @param {number} writer */
  goToWriter(track, writer) {
    const index = track.holding(writer);
    if (index < 0) this.show(this.moment, fill(this.words.unshown, writer));
    else this.jump(this.view.momentOf(this.view.tracks.indexOf(track), index));
  }

  /** A change straight back returns to the very same step. */
  changeLevel() {
    const view = this.views.find((other) => other !== this.view);
    if (!view) return;
    const here = { view: this.view, moment: this.moment };
    const { moment, isExact } = view.tracks[0].counterpartOf(this.view.stepAt(this.moment, 0));
    const notice = isExact ? "" : this.words.elsewhere;
    const there = this.crossedFrom ?? { view, moment, notice };
    this.load(view);
    this.go(there.moment, there.notice);
    this.crossedFrom = here;
  }

  /** @param {MouseEvent} event */
  followLink(event) {
    const target = hit(event, "a[href^='#']")?.getAttribute("href");
    const place = target ? this.find(target.slice(1)) : undefined;
    if (!place || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    this.history.aroundJump(() => this.showPlace(place), true);
    this.welcome();
  }

  /** After a link, the keys act here, and a ring says so. */
  welcome() {
    bringIntoView(this.root, this.ownsPage);
    this.root.focus({ preventScroll: true });
    this.root.classList.add("ss-welcomed");
  }

  /** @param {Track} track @param {Step} step */
  anchorOf(track, step) {
    return `${this.prefix}${track.data.anchor}step-${step.number}`;
  }

  anchor() {
    const side = this.view.leader(this.moment);
    return this.anchorOf(this.view.tracks[side], this.view.stepAt(this.moment, side));
  }

  /**
   * Where an anchor leads, if it is one of this stepper's.
   * @param {string} anchor
   * @returns {Place | undefined}
   */
  find(anchor) {
    const [, prefix, digits] = /^(.*)step-(\d+)$/.exec(anchor) ?? [];
    const wanted = Number(digits);
    for (const view of this.views) {
      const side = view.tracks.findIndex((track) => this.prefix + track.data.anchor === prefix);
      if (side < 0) continue;
      const { steps, data: { total } } = view.tracks[side];
      const index = view.tracks[side].firstAfter(-1, (step) => step.number >= wanted);
      const notice = wanted > total ? fill(this.words.beyond, total) : fill(this.words.missed, wanted, steps[index].number);
      return { view, moment: view.momentOf(side, index), notice: steps[index].number === wanted ? "" : notice };
    }
    return undefined;
  }

  /** @param {Place} place */
  showPlace({ view, moment, notice }) {
    if (view !== this.view) this.load(view);
    this.show(moment, notice);
  }

  /** @param {View} view */
  load(view) {
    const { root } = this;
    if (this.builds.some(({ element }) => element.contains(document.activeElement))) root.focus({ preventScroll: true });
    for (const { element } of this.builds) element.remove();
    this.view = view;
    this.builds = view.tracks.map((track) => new BuildPanes(this, track));
    one(root, "[data-pane=output]").before(...this.builds.map(({ element }) => element));
    const [{ memory }] = this.builds;
    const columns = memory instanceof MemoryPane ? memory.columns : 0;
    const width = columns > VERY_WIDE_MEMORY ? "widest" : columns > WIDE_MEMORY ? "wide" : "stack";
    root.dataset.layout = view.isSourceLevel ? "graph" : view.tracks.length > 1 ? "pair" : width;
    one(root, "[data-pane=output]").hidden = view.tracks.every((track) => !track.output);
    one(root, "[data-action=level]").setAttribute("aria-checked", String(!view.isSourceLevel));
    this.timeline.load(view);
    this.source.load(view);
    this.hint("");
  }

  /** @param {number} moment @param {string} [notice] */
  show(moment, notice = "") {
    const { view, root } = this;
    this.moment = moment;
    this.crossedFrom = null;
    one(root, ".ss-notice").textContent = notice;
    const positions = view.tracks.map(({ steps, data }, side) => fill(this.words.position, steps[view.moments[moment][side]]?.number ?? 0, data.total));
    one(root, ".ss-position").textContent = positions.join(" \u00b7 ");
    setVariables(root, { position: view.tracks.reduce((width, { data }) => width + 2 * String(data.total).length + 3, 0) });
    for (const button of all(root, "[data-move]")) {
      button.setAttribute("aria-disabled", String(this.destination(button.dataset.move ?? "") === moment));
    }
    this.timeline.show(moment, nameOf(view.stepAt(moment, view.leader(moment))));
    this.draw();
  }

  draw() {
    const { view, moment } = this;
    const side = view.leader(moment);
    this.builds.forEach((build, own) => build.show(view.moments[moment][own], view.moves(moment, own)));
    this.source.show(view.stepAt(moment, side));
    this.showOutput(view.tracks[side], view.moments[moment][side]);
  }

  /** @param {Track} track @param {number} index */
  showOutput({ steps, output }, index) {
    const pane = one(this.root, "[data-pane=output] > div");
    const [before, now] = [steps[index - 1]?.printed ?? 0, steps[index].printed];
    pane.replaceChildren(output.slice(0, before));
    if (now > before) add(pane, "mark", "", output.slice(before, now));
    pane.scrollTop = pane.scrollHeight;
  }

  /** @param {string} text Empty for the usual one. */
  hint(text) {
    one(this.root, ".ss-hint").textContent = text || fill(this.view.isSourceLevel ? this.words.lineHint : this.words.slotHint);
  }
}

/* Each region brings its own script, which starts only its own stepper. */
const lesson = document.currentScript?.closest(".stackstep");
if (lesson instanceof HTMLElement) for (const mount of all(lesson, ".ss-mount")) new Stepper(mount, lesson);
