// A phone's socket: it gets the seat, keeps the clock set, and comes back when it is cut.

import { connect } from "./socket.js";
import { Clock, Frames } from "./timing.js";

const BEAT_MS = 100;
const REPORT_LAG_MS = 30; // a touch can reach the page this long after its own timestamp
const SILENT_MS = 5000;
const QUICK_PINGS = 8;

export class Link {
  clock = new Clock();
  frames = new Frames();
  screen = null;
  #socket;
  #beats = 0;

  /** `on` has a function for each of token, screen, problem and refused. */
  constructor(hello, on) {
    Object.assign(this, { hello, on });
    this.#socket = connect("phone", {
      onOpen: () => this.#socket.send(hello),
      onMessage: (message) => this.#hear(message),
      onCut: () => (this.screen = null),
      silentMs: SILENT_MS,
    });
    this.timer = setInterval(() => this.#beat(), BEAT_MS);
  }

  send(message) {
    if (this.screen) this.#socket.send(message);
  }

  /** `local` is the time of the browser's own event. */
  press(button, down, local) {
    if (!this.screen || !this.clock.isSet || (button === "roll" && !down)) return;
    const at = this.clock.at(local);
    if (this.frames.press(button, at)) this.send({ at, button, down });
  }

  #hear(message) {
    if (message.refused) {
      this.#socket.close();
      this.screen = null;
      clearInterval(this.timer);
      this.on.refused(message.refused);
    } else if (message.token) {
      [this.hello.token, this.frames, this.#beats] = [message.token, new Frames(), 0];
      this.on.token(message.token);
    } else if ("pong" in message) {
      this.clock.sample(message.pong, message.now, performance.now());
      this.on.screen();
    } else if (message.frames) {
      this.screen = message;
      this.clock.frozen = message.in_round;
      this.frames.hear(message);
      this.on.screen();
    } else {
      this.on.problem(message.problem);
    }
  }

  #beat() {
    const now = performance.now();
    if (!this.screen) return;
    if (this.#beats++ < QUICK_PINGS || this.#beats % 10 === 0) this.send({ ping: now });
    if (this.screen.in_round && this.clock.isSet) this.send({ at: this.clock.at(now) - REPORT_LAG_MS });
  }
}
