/* The stepper's place in the browser's history. A step replaces the present entry, and a jump adds
   one, so that Back undoes it. Only a page of our own has its address changed by stepping. */

/** Browsers limit how often history may change, so after this many steps in a rush it waits for a pause. */
const BURST = 20;
const PAUSE_MS = 400;

class StepHistory {
  /** @param {Stepper} stepper */
  constructor(stepper) {
    this.stepper = stepper;
    this.key = "stackstep-" + stepper.prefix;
    this.burst = 0;
    this.timer = 0;
    this.isBehind = false;
    addEventListener("popstate", () => this.arrive());
  }

  /** On an entry that it has been on before, the browser restores the reader's scrolling. */
  arrive() {
    const known = history.state?.[this.key];
    const place = this.stepper.find(known ?? location.hash.slice(1));
    this.isBehind = false;
    if (!place) return;
    this.stepper.showPlace(place);
    if (known) return;
    this.write("replaceState", false);
    this.stepper.welcome();
  }

  /** @param {"pushState" | "replaceState"} method @param {boolean} setsAddress */
  write(method, setsAddress) {
    const anchor = this.stepper.anchor();
    history[method]({ ...history.state, [this.key]: anchor }, "", setsAddress ? "#" + anchor : null);
    this.isBehind = false;
  }

  afterStep() {
    this.isBehind = true;
    if (++this.burst <= BURST) this.write("replaceState", this.stepper.ownsPage);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      if (this.isBehind) this.write("replaceState", this.stepper.ownsPage);
      this.burst = 0;
    }, PAUSE_MS);
  }

  /** @param {() => void} move @param {boolean} isLink */
  aroundJump(move, isLink) {
    const before = this.stepper.anchor();
    this.write("replaceState", this.isBehind && this.stepper.ownsPage);
    move();
    if (isLink || this.stepper.anchor() !== before) this.write("pushState", isLink || this.stepper.ownsPage);
  }
}
