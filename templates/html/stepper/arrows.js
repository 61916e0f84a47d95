/* Arrows from pointers to their targets, on one sheet over all the boxes. One that stays in its box
   runs in the lane that the lesson gave it. One between boxes is a curve, since each box scrolls. */

/**
 * @typedef {object} DrawnBox
 * @property {HTMLElement} frame
 * @property {HTMLElement} pane What scrolls.
 * @property {HTMLElement[]} rows
 * @property {boolean} isPanel Its lanes are on the right, and a stack's on the left.
 * @property {number} lanes
 *
 * @typedef {{ box: DrawnBox, row: HTMLElement }} RowPlace
 * @typedef {{ left: number, right: number, y: number, beyond: number }} ArrowEnd `beyond` is -1 above the view, and 1 below.
 */

/**
 * Where an arrow meets a row. For a row out of view, that is the edge of its pane.
 * @type {(place: RowPlace, share: number) => ArrowEnd}
 */
const endOf = ({ box, row }, share) => {
  const cell = one(row, ".ss-cell").getBoundingClientRect();
  const pane = box.pane.getBoundingClientRect();
  const wanted = cell.top + cell.height * share;
  const y = Math.max(pane.top, Math.min(pane.bottom, wanted));
  return { left: cell.left - 2, right: cell.right + 2, y, beyond: Math.sign(wanted - y) };
};

/** @type {(heading: number, size: number) => string} */
const arrowhead = (heading, size) => `m${-heading * size} ${-size * 0.7}l${heading * size} ${size * 0.7}l${-heading * size} ${size * 0.7}`;

/** @type {(from: RowPlace, to: RowPlace, size: number) => string} */
const pathInLane = (from, to, size) => {
  const [start, end] = [endOf(from, 0.35), endOf(to, 0.65)];
  if (start.beyond && start.beyond === end.beyond) return "";
  const { isPanel, lanes, pane } = from.box;
  const outward = isPanel ? 1 : -1;
  const x = isPanel ? start.right : start.left;
  const { left } = pane.getBoundingClientRect();
  const gutter = isPanel ? left + pane.clientWidth - x : x - left;
  const lane = x + outward * (2 * size + Number(from.row.dataset.lane ?? 0) * (gutter - 2 * size) / lanes);
  const bend = Math.sign(end.y - start.y) * Math.min(size, Math.abs(end.y - start.y) / 2);
  const leaving = start.beyond ? `M${lane} ${start.y}` : `M${x} ${start.y}H${lane - outward * size}q${outward * size} 0 ${outward * size} ${bend}`;
  const arriving = end.beyond ? `V${end.y}` : `V${end.y - bend}q0 ${bend} ${-outward * size} ${bend}H${x}` + arrowhead(-outward, size);
  return leaving + arriving;
};

/**
 * An arrow passes under a row's markers, so that it is not taken for theirs.
 * @type {(place: RowPlace) => number}
 */
const shareFor = ({ row }) => row.querySelector(".ss-marks") ? 0.92 : 0.5;

/** @type {(place: RowPlace) => number} */
const pastMarks = ({ row }) => (all(row, ".ss-cell, .ss-marks > span").at(-1) ?? row).getBoundingClientRect().right + 2;

/**
 * Between boxes of which one stands above the other.
 * @type {(start: ArrowEnd, end: ArrowEnd, size: number) => string}
 */
const pathAround = (start, end, size) => {
  const turn = Math.max(start.right, end.right) + 5 * size;
  return end.beyond ? "" : `M${start.right} ${start.y}C${turn} ${start.y} ${turn} ${end.y} ${end.right} ${end.y}` + arrowhead(-1, size);
};

/** @type {(from: RowPlace, to: RowPlace, size: number) => string} */
const pathAcross = (from, to, size) => {
  const [start, end] = [endOf(from, shareFor(from)), endOf(to, shareFor(to))];
  if (start.beyond) return "";
  if (end.left < start.right && start.left < end.right) return pathAround(start, end, size);
  const heading = Math.sign(end.left - start.left);
  const [x, tip] = heading > 0 ? [start.right, end.left] : [start.left, end.right];
  const [leaving, arriving] = heading > 0 ? [pastMarks(from), tip - size] : [x, pastMarks(to) + size];
  const turn = arriving - heading * Math.min(Math.abs(arriving - leaving) / 2, 8 * size);
  const curve = `M${x} ${start.y}H${leaving}C${turn} ${start.y} ${turn} ${end.y} `;
  return end.beyond ? curve + `${turn} ${end.y}` : curve + `${arriving} ${end.y}H${tip}` + arrowhead(heading, size);
};

/**
 * An arrow that would pass over another box is drawn only while it stands out.
 * @type {(from: RowPlace, to: RowPlace, pointed: HTMLElement | null, size: number) => { class: string, d: string }}
 */
const arrowBetween = (from, to, pointed, size) => {
  const isLit = from.row === pointed || from.row.matches(".ss-changed");
  const isFaint = from.row.matches(".ss-saved") || endOf(to, 0.5).beyond !== 0;
  const look = isLit ? "ss-lit" : isFaint ? "ss-faint" : "";
  if (from.box === to.box) return { class: look, d: pathInLane(from, to, size) };
  const [own, other] = [from, to].map(({ box }) => box.frame.getBoundingClientRect());
  const areNeighbors = Math.max(own.left - other.right, other.left - own.right, own.top - other.bottom, other.top - own.bottom) < size;
  return { class: look, d: isLit || areNeighbors ? pathAcross(from, to, size) : "" };
};

/** @type {(sheet: SVGElement, pairs: RowPlace[][], pointed: HTMLElement | null) => void} */
const drawArrows = (sheet, pairs, pointed) => {
  const { left, top, width, height } = sheet.getBoundingClientRect();
  const size = pairs.length && parseFloat(getComputedStyle(pairs[0][0].row).fontSize) / 3;
  const arrows = pairs.map(([from, to]) => arrowBetween(from, to, pointed, size));
  sheet.setAttribute("viewBox", [left, top, width, height].join(" "));
  sheet.replaceChildren();
  for (const arrow of arrows) if (arrow.d) addShape(sheet, "path", arrow);
};
