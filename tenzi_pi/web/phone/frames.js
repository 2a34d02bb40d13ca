// Chooses what a phone shows. It touches no page, and its times are the box's, in milliseconds.

import { current } from "./common.js";
import { say } from "./words.js";

const CALLING = { ready: false, calling: true, alert: say("page.phone.calling"), lines: [say("page.phone.call_on_way")] };

/** Gives whether a frame is one of 3, 2, 1 and Go, which are the only cards that have a time. */
export const isCount = ({ card, at }) => Boolean(card && at);

/** A screen's frames. The box sends them ahead, each with the time that it starts. */
export class Frames {
  #screen = { frames: [], heard: 0 };
  #count = [];
  #sent = 0;
  #thrown = 0; // the number of the last press that threw dice
  #call = null;
  #holdsRoll = false; // on a card, where that keeps a lesson up

  hear(screen) {
    this.#screen = screen;
    if (!screen.frames[0].hand) this.#count = screen.frames.filter(isCount);
  }

  /** The count's last frame. It is kept when the round's own screens come. */
  get go() {
    return this.#count[this.#count.length - 1];
  }

  /** The TENZI on a landed hand that the box has not heard, if any, with its round's `go`. */
  get unheardCall() {
    return this.#screen.heard < this.#call?.number ? this.#call : null;
  }

  /** The count runs to its end by this page's clock, even if the round's first screen is here. */
  #framesAt(now) {
    return now < this.go?.at ? this.#count : this.#screen.frames;
  }

  /** Gives the frame to show. A throw starts at once, even before the box has heard of it. */
  at(now) {
    const { heard, rethrows, called } = this.#screen;
    const frames = this.#framesAt(now);
    const frame = current(frames, now) ?? frames[0];
    if (frame?.hand && (called || (this.unheardCall && frame.hand.ready))) return { ...frame, hand: { ...frame.hand, ...CALLING } };
    if (!frame?.hand || heard >= this.#thrown) return frame;
    const faces = frame.hand.faces.map((face, die) => (frame.hand.kept.includes(die) ? face : 0));
    const hand = { ...frame.hand, faces, tumbling: true, alert: "", offered: [], toppled: [] };
    return { ...frame, hand, throws: rethrows, notes: null };
  }

  /** Takes over a call from before a cut, and gives whether it is still to be sent. */
  repeat(call) {
    if (!call || call.go !== this.#screen.go || this.#screen.called) return false;
    this.#call = { ...call, number: this.#sent + 1 };
    this.#sent += 2; // the press and its release
    return true;
  }

  nextAfter(now) {
    return this.#framesAt(now).find(({ at }) => at > now)?.at;
  }

  /** Counts an edge, and gives whether to send it. On a hand, ROLL is sent only as it throws. */
  press(button, down, now) {
    const frame = this.at(now);
    if (button === "roll") {
      if (!down && !this.#holdsRoll) return false;
      this.#holdsRoll = down && !frame?.hand;
    }
    const throws = button === "roll" && down && frame?.hand;
    if (throws && !frame.throws) return false;
    this.#sent++;
    if (throws) this.#thrown = this.#sent;
    // At Sharp the page cannot know which TENZI is the call.
    const calls = button === "tenzi" && down && frame?.hand && !frame.hand.tumbling && !frame.hand.calling;
    if (calls) this.#call = { number: this.#sent, at: now, go: this.#screen.go };
    return true;
  }
}
