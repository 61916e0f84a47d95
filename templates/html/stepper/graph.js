/* Memory at the source level: the lesson's own picture, at one scale for all steps. */

class GraphPane {
  /** @param {HTMLElement} frame @param {Track} track */
  constructor(frame, track) {
    this.pane = add(frame, "div", "ss-graph");
    this.pane.tabIndex = 0;
    this.picture = addShape(add(this.pane, "div", ""), "svg", {});
    const canvases = track.table.filter(([kind]) => kind === "canvas");
    /** @type {(field: number) => number} */
    const most = (field) => canvases.reduce((size, canvas) => Math.max(size, Number(canvas[field])), 1);
    setVariables(this.pane, { widest: most(1), tallest: most(2) });
  }

  /** @param {Step} step */
  show(step) {
    const [[width, height]] = linesOf(step, "canvas");
    setVariables(this.pane, { own: width });
    this.picture.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.picture.innerHTML = markupOf(step, "shape");
    for (const [x, y, width, height] of linesOf(step, "focus")) {
      reveal(this.pane, addShape(this.picture, "rect", { class: "ss-focus", fill: "none", x, y, width, height }));
    }
  }
}
