// Speaks to the box for a phone: it asks for a seat, sends presses and takes screens.

import { Clock } from "./clock.js";
import { Frames } from "./frames.js";
import { connect } from "./socket.js";
import { language } from "./words.js";

const REPORT_LAG_MS = 30; // a touch can reach the page this long after its own timestamp
const SILENT_MS = 5000;
const ASK_AGAIN_MS = 2500;
const MAX_NAME_BYTES = 400; // far more than any name, and few enough for the box to take

/** Gives a message with no name in it that the box would hang up on. It explains an empty one. */
function sendable(message) {
  const { name = "" } = message;
  const fits = new Blob([JSON.stringify(name)]).size <= MAX_NAME_BYTES && !/\p{Cs}/u.test(name);
  return fits ? message : { ...message, name: "" };
}

export class Link {
  clock = new Clock();
  frames = new Frames();
  screen = null;
  #cutCall = null;
  #changes = []; // those that the box has not answered
  #connection = null;
  #hello = null; // what to say on each new connection
  #asked = null; // the hello that the box has yet to answer
  #isOpen = false;
  #isSeated = false;
  #timer;

  /** `on` has a function for each of token, screen, problem and refused. */
  constructor(on) {
    this.on = on;
  }

  send = (message) => this.#connection?.send(message);

  /** Says a hello, which the box answers with a token or a refusal. It replaces any earlier one. */
  ask(hello) {
    clearTimeout(this.#timer);
    this.#hello = sendable(hello);
    this.#connection ??= connect(`phone?language=${language}`, {
      onOpen: () => {
        [this.#isOpen, this.#asked] = [true, null];
        this.#sayHello();
      },
      onMessage: (message) => this.#hear(message),
      onCut: () => this.#onLost(),
      silentMs: SILENT_MS,
    });
    this.#sayHello();
  }

  /** Says a hello in a few seconds, or sooner if the connection has to be made again. */
  askLater(hello) {
    this.#hello = sendable(hello);
    this.#timer = setTimeout(() => this.ask(hello), ASK_AGAIN_MS);
  }

  /** Sends a button's edge. `local` is the time of the browser's own event. */
  press(button, down, local) {
    if (!this.screen || !this.clock.isSet) return;
    const at = this.clock.at(local);
    if (this.frames.press(button, down, at)) this.send({ at, button, down });
  }

  /** Asks for a new name or level, and again after each cut until the box has answered. */
  change(wanted) {
    this.#changes.push(sendable(wanted));
    if (this.screen) this.send(sendable(wanted));
  }

  /** Sends the hello, but only one at a time, since a phone that has a seat may send none. */
  #sayHello() {
    if (!this.#isOpen || this.#asked || this.#isSeated) return;
    this.#asked = this.#hello;
    this.send(this.#hello);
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
    this.#isOpen = this.#isSeated = false;
  }

  #onRefused(answer) {
    const isOvertaken = !this.#isSeated && this.#asked !== this.#hello;
    clearTimeout(this.#timer);
    [this.#asked, this.#changes] = [null, []];
    if (this.#isSeated || !answer.again) {
      this.#connection.close();
      this.#connection = null;
      this.#onLost();
    }
    if (isOvertaken) this.ask(this.#hello);
    else this.on.refused(answer);
  }

  #hear(message) {
    if ("refused" in message) {
      this.#onRefused(message);
    } else if (message.token) {
      clearTimeout(this.#timer);
      [this.#hello, this.#isSeated] = [{ code: this.#hello.code, token: message.token }, true];
      this.frames = new Frames();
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
