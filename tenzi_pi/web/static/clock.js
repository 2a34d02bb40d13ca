// Keeps a page's estimate of the box's clock. All times are in milliseconds.

const TICK_MS = 100;
const QUICK_PINGS = 8; // one at each tick, and after them one a second
const SAMPLES = 12;

/** The box's clock, as the quickest of the last few round trips gave it. */
export class Clock {
  #samples = [];
  #best = null;
  #timer;
  /** The estimate stands until this time of the page's, so that no change in it decides a race. */
  frozenUntil = 0;

  get isSet() {
    return this.#best !== null;
  }

  /** Converts a time of the page's to the box's. */
  at(local) {
    return local + this.#best.offset;
  }

  /** Converts as `at` does, but to the latest time that it can be. Gives 0 until the clock is set. */
  latestAt(local) {
    return this.isSet ? this.at(local) + this.#best.error : 0;
  }

  /**
   * Keeps asking the box for its time until `stop`. Ten times a second it calls `onTick`, with the
   * page's time at which that was due.
   */
  start(send, onTick) {
    let [ticks, tickedAt] = [0, performance.now()];
    this.stop();
    this.#timer = setInterval(() => {
      if (ticks++ < QUICK_PINGS || ticks % 10 === 0) send({ ping: performance.now() });
      const due = Math.min(performance.now(), tickedAt + TICK_MS);
      tickedAt = performance.now();
      onTick?.(due);
    }, TICK_MS);
  }

  stop() {
    clearInterval(this.#timer);
  }

  /** Takes the box's answer to a ping. */
  hear({ pong: sent, now: boxTime }) {
    const received = performance.now();
    const sample = { offset: boxTime - (sent + received) / 2, error: (received - sent) / 2 };
    const fits = ({ offset, error }) => Math.abs(offset - sample.offset) <= error + sample.error + 5;
    // A page's clock may stand still while its device sleeps, and the box may have restarted.
    this.#samples = [...this.#samples.filter(fits), sample].slice(-SAMPLES);
    if (received < this.frozenUntil && this.#samples.length > 1) return;
    this.#best = this.#samples.reduce((one, other) => (other.error < one.error ? other : one));
  }
}
