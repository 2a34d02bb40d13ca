// Speaks to the box for a phone: it asks for a seat, sends presses and takes screens.

import { Clock } from "./clock.js";
import { Frames } from "./frames.js";
import { connect } from "./socket.js";

const REPORT_LAG_MS = 30; // a touch can reach the page this long after its own timestamp
const SILENT_MS = 5000;

export class Link {
  clock = new Clock();
  frames = new Frames();
  screen = null;
  #cutCall = null;
  #changes = []; // those that the box has not answered

  /** `on` has a function for each of token, screen, problem and refused. */
  constructor(hello, on) {
    const { send, close } = connect("phone", {
      onOpen: () => send(hello),
      onMessage: (message) => this.#hear(message),
      onCut: () => this.#onLost(),
      silentMs: SILENT_MS,
    });
    Object.assign(this, { hello, on, send, close });
  }

  /** Sends a button's edge. `local` is the time of the browser's own event. */
  press(button, down, local) {
    if (!this.screen || !this.clock.isSet || (button === "roll" && !down)) return;
    const at = this.clock.at(local);
    if (this.frames.press(button, down, at)) this.send({ at, button, down });
  }

  /** Asks for a new name or level, and again after each cut until the box has answered. */
  change(wanted) {
    this.#changes.push(wanted);
    if (this.screen) this.send(wanted);
  }

  /** Tells the box, in a round, the time up to which every press has been sent. */
  #report(due) {
    if (!this.screen?.in_round || !this.clock.isSet) return;
    // If the page has stalled, a touch from since `due` may still be waiting behind this.
    this.send({ at: this.clock.at(due) - REPORT_LAG_MS });
  }

  /** Sends what a cut may have lost. It must come before any report, which would disown the call. */
  #catchUp() {
    if (this.frames.repeat(this.#cutCall)) {
      for (const down of [true, false]) this.send({ at: this.#cutCall.at, button: "tenzi", down });
    }
    this.#changes.forEach(this.send);
  }

  #onLost() {
    if (this.screen) this.#cutCall = this.frames.unheardCall;
    this.clock.stop();
    this.screen = null;
  }

  #hear(message) {
    if (message.refused) {
      this.close();
      this.#onLost();
      this.on.refused(message.refused);
    } else if (message.token) {
      [this.hello.token, this.frames] = [message.token, new Frames()];
      this.clock.start(this.send, (due) => this.#report(due));
      this.on.token(message.token);
    } else if ("pong" in message) {
      this.clock.hear(message);
      this.on.screen();
    } else if (message.frames) {
      const isFirst = !this.screen;
      this.screen = message;
      // An error in the estimate then shifts Go and the call alike.
      this.clock.frozenUntil = message.in_round ? Infinity : 0;
      this.frames.hear(message);
      if (isFirst) this.#catchUp();
      this.on.screen();
    } else {
      const wanted = this.#changes.shift();
      if (message.problem) this.on.problem(message.problem, wanted);
    }
  }
}
