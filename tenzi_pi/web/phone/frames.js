// Chooses what a phone shows. It touches no page, and its times are the box's, in milliseconds.

import { current } from "./common.js";

/** A screen's frames. The box sends them ahead, each with the time that it starts. */
export class Frames {
  #screen = { frames: [], heard: 0 };
  #sent = 0;
  #thrown = 0; // the number of the last press that threw dice

  hear(screen) {
    this.#screen = screen;
  }

  /** Gives the frame to show. A throw starts at once, even before the box has heard of it. */
  at(now) {
    const { frames, heard, rethrows } = this.#screen;
    const frame = current(frames, now) ?? frames[0];
    if (!frame?.hand || heard >= this.#thrown) return frame;
    const faces = frame.hand.faces.map((face, die) => (frame.hand.kept.includes(die) ? face : 0));
    const hand = { ...frame.hand, faces, tumbling: true, alert: "", offered: [], toppled: [] };
    return { ...frame, hand, throws: rethrows, notes: null };
  }

  nextAfter(now) {
    return this.#screen.frames.find(({ at }) => at > now)?.at;
  }

  /** Counts a press, and gives whether to send it. A ROLL that would throw nothing is not sent. */
  press(button, now) {
    const frame = this.at(now);
    const throws = button === "roll" && frame?.hand;
    if (throws && !frame.throws) return false;
    this.#sent++;
    if (throws) this.#thrown = this.#sent;
    return true;
  }
}
