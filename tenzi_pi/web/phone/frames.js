// Chooses what a phone shows. It touches no page, and its times are the box's, in milliseconds.

/** What to show at any moment. The box sends frames ahead, each with the time that it starts. */
export class Frames {
  #screen = { frames: [], heard: 0 };
  #sent = 0;
  #thrown = 0; // the number of the last press that threw dice

  hear(screen) {
    this.#screen = screen;
  }

  /** A throw starts at once, and lands when the box says, counted from this phone's own stamp. */
  at(now) {
    const { frames, heard, rethrows } = this.#screen;
    const frame = frames.findLast(({ at }) => at <= now) ?? frames[0];
    if (!frame?.hand || heard >= this.#thrown) return frame;
    const faces = frame.hand.faces.map((face, die) => (frame.hand.kept.includes(die) ? face : 0));
    const hand = { ...frame.hand, faces, tumbling: true, alert: "", offered: [], toppled: [] };
    return { ...frame, hand, throws: rethrows, notes: null };
  }

  nextAfter(now) {
    return this.#screen.frames.find(({ at }) => at > now)?.at;
  }

  /** Whether to send it. A ROLL that would throw nothing is not worth the air. */
  press(button, now) {
    const frame = this.at(now);
    const throws = button === "roll" && frame?.hand;
    if (throws && !frame.throws) return false;
    this.#sent++;
    if (throws) this.#thrown = this.#sent;
    return true;
  }
}
