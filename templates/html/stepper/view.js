/* A view: one track, or two side by side, as a row of moments. A moment has a step of each track,
   or -1 before its first.
   Two builds go through a line together. Where only one has code for a line, the other waits. */

/** How many lines ahead to look for one that both builds run. */
const LOOK_AHEAD = 40;

/** @typedef {{ key: string, first: number, count: number }} Visit The steps of one stay on a line. */

/** @type {(track: Track) => Visit[]} */
const visitsOf = (track) => {
  /** @type {Visit[]} */
  const visits = [];
  track.steps.forEach((step, first) => {
    const key = [step.source, step.line, track.steps[first - 1]?.printed ?? 0].join();
    if (track.beginsLine(first)) visits.push({ key, first, count: 0 });
    visits[visits.length - 1].count++;
  });
  return visits;
};

/**
 * Which builds take their next visit: both if it is to the same line, else the one that is behind.
 * @type {(visits: Visit[][], next: number[]) => boolean[]}
 */
const whoGoes = ([left, right], [i, j]) => {
  for (let distance = 0; distance <= LOOK_AHEAD; distance++) {
    for (let ahead = distance; ahead >= 0; ahead--) {
      const key = left[i + ahead]?.key;
      if (key && key === right[j + distance - ahead]?.key) return [ahead > 0 || distance === 0, ahead === 0];
    }
  }
  const isLeftBehind = left.length - i >= right.length - j;
  return [isLeftBehind, !isLeftBehind];
};

/** @type {(tracks: Track[]) => number[][]} */
const pairSteps = (tracks) => {
  const visits = tracks.map(visitsOf);
  const next = [0, 0];
  /** @type {number[][]} */
  const moments = [];
  while (next.some((index, side) => index < visits[side].length)) {
    const taken = whoGoes(visits, next).map((goes, side) => goes ? visits[side][next[side]++] : null);
    for (let done = 0; taken.some((visit) => visit && done < visit.count); done++) {
      const before = moments.at(-1) ?? [-1, -1];
      moments.push(taken.map((visit, side) => visit && done < visit.count ? visit.first + done : before[side]));
    }
  }
  return moments;
};

class View {
  /** @param {TrackData[]} data */
  constructor(data) {
    this.tracks = data.map((track) => new Track(track));
    this.moments = data.length > 1 ? pairSteps(this.tracks) : this.tracks[0].steps.map((_, index) => [index]);
    this.last = this.moments.length - 1;
    this.isSourceLevel = !data[0].sizes;
  }

  /**
   * A track that has not begun gives its first step.
   * @param {number} moment @param {number} side
   */
  stepAt(moment, side) {
    return this.tracks[side].steps[Math.max(this.moments[moment][side], 0)];
  }

  /**
   * Whether a track comes to a new step at a moment.
   * @param {number} moment @param {number} side
   */
  moves(moment, side) {
    return this.moments[moment][side] !== (this.moments[moment - 1]?.[side] ?? -1);
  }

  /**
   * The track that a moment is named after, and that Step over and Step out follow.
   * @param {number} moment
   */
  leader(moment) {
    return this.moves(moment, 0) ? 0 : 1;
  }

  /** @param {number} side @param {number} index */
  momentOf(side, index) {
    return this.moments.findIndex((moment) => moment[side] === index);
  }

  /**
   * The moments at which any track comes to a step that passes a test.
   * @param {(step: Step, track: Track, index: number) => boolean} test
   */
  momentsWhere(test) {
    return [...this.moments.keys()].filter((moment) => this.tracks.some((track, side) =>
      this.moves(moment, side) && test(this.stepAt(moment, side), track, this.moments[moment][side])));
  }
}
