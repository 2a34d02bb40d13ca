// Takes a guest from an address to a seat. The box says which step comes after each refusal.

import { $, draw, ifAllowed, make } from "./common.js";
import { say } from "./words.js";

const MAX_CODE = 20; // longer than any code, and short enough to send

/** Gives the code at the end of an address, or in whatever was typed. */
function codeIn(text) {
  const last = text.split("/").filter((part) => part.trim()).pop() ?? "";
  return last.replace(/%[\da-f]{2}|[^a-z\d]/gi, "").toUpperCase().slice(0, MAX_CODE);
}

const plain = (name) => name.normalize("NFKD").replace(/[\p{M}\p{P}\s]/gu, "").toLowerCase();

/** The part of the page that a phone with no seat shows. */
export class Joining {
  code;
  #link;
  #who = {}; // whom the phone asks to be: a `token`, a `person` or a `name`
  #names = new Map(); // of the people who have no phone, by id
  #places = []; // those ids, in their order on the page
  #isClosed = false;

  constructor(link) {
    this.#link = link;
    const onSubmit = (form, action) =>
      $(form).addEventListener("submit", (event) => {
        event.preventDefault();
        action();
      });
    onSubmit("#other-code", () => this.#open($("#code").value));
    onSubmit("#join", () => this.#join({ name: $("#name").value }));
    $("#name").oninput = () => this.#showNames(true);
    $("#claim").onclick = () => this.#ask({ ...this.#who, claims: true });
    $("#resume").onclick = () => this.#ask(this.#who, { insists: true });
    $("#give-up").onclick = () => this.#chooseAgain("", "");
    $("#namesake").onclick = () =>
      this.#chooseAgain($("#name").value.trim(), say("page.phone.add_a_letter"));
    this.#open(location.pathname);
  }

  seated(token) {
    this.#who = { token };
    ifAllowed(() => localStorage.setItem(this.#key, token));
    $("#name").value = "";
    $("#name").blur();
    draw($("#problem"), "");
    this.#takeNames([]);
    this.#keepCode();
  }

  refused({ refused, step, again, person, names, closed }) {
    if (step === "host") return location.replace(this.code);
    const { token, claims } = this.#who;
    if (step !== "code") this.#keepCode();
    if (step === "name") {
      if (token && token === this.#stored) ifAllowed(() => localStorage.removeItem(this.#key));
      if (this.#who.person) $("#name").value = "";
      [this.#who, this.#isClosed] = [{}, Boolean(closed)];
    } else if (token || person) {
      this.#who = token ? { token } : { person, claims };
    }
    if (refused) draw($("#problem"), refused);
    this.#takeNames(names ?? []);
    this.#show(step);
    if (!again) return;
    // A phone of the last party waits by its token alone, so it never tries a wrong code again.
    if (step === "code") this.#link.askLater({ token });
    else if (step === "name" && !names) this.#link.ask({ code: this.code });
    else this.#link.askLater({ code: this.code, ...this.#who });
  }

  get #key() {
    return `tenzi ${this.code}`;
  }

  get #stored() {
    return ifAllowed(() => localStorage.getItem(this.#key));
  }

  #open(text) {
    this.code = codeIn(text);
    this.#ask(this.#stored ? { token: this.#stored } : {});
  }

  /** Puts the code in the address, so that a reload finds it. */
  #keepCode() {
    if (location.pathname.split("/").pop() !== this.code) history.replaceState(null, "", this.code);
  }

  #ask(who, once = {}) {
    this.#who = who;
    draw($("#problem"), "");
    this.#link.ask({ code: this.code, ...who, ...once });
  }

  /** Asks to be somebody, unless another page of this browser has got a seat meanwhile. */
  #join(who) {
    this.#ask(this.#stored ? { token: this.#stored } : who, { insists: true });
  }

  #chooseAgain(name, advice) {
    this.#ask({});
    this.#show("name");
    draw($("#problem"), advice);
    $("#name").value = name && `${name} `;
    if (advice) $("#name").focus();
  }

  #show(step) {
    $("#entry").hidden = false;
    for (const part of document.querySelectorAll("[data-step]")) part.hidden = part.dataset.step !== step;
    $("#give-up").hidden = step !== "wait" || Boolean(this.#who.token);
  }

  #takeNames(names) {
    this.#names = new Map(names);
    this.#showNames(!names.length || names.some(([id]) => !this.#places.includes(id)));
  }

  /** A name that is taken leaves a gap until the list is `sorted` again, so none moves under a thumb. */
  #showNames(sorted) {
    const [names, typed] = [this.#names, plain($("#name").value)];
    if (sorted) this.#places = [...names.keys()].sort((a, b) => names.get(a).localeCompare(names.get(b)));
    const fitting = this.#places.filter((id) => !names.has(id) || plain(names.get(id)).includes(typed));
    const entry = (person) =>
      Object.assign(make("button", "", make("bdi", "", names.get(person))), {
        onclick: () => this.#join({ person }),
      });
    const shown = fitting.map((id) => [id, names.get(id)]);
    draw($("#listed"), shown, () => shown.map(([id, name]) => (name ? entry(id) : make("span"))));
    const hints = [this.#isClosed && say("page.phone.closed"), fitting.length && say("page.phone.tap_your_name")];
    draw($("#hint"), hints.filter(Boolean).join(" "));
  }
}
