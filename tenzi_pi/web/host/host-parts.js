// The parts that the host's tabs are made of: rows, buttons, and the sheet that asks one thing.

import { $, draw, make } from "./common.js";
import { exchange, state, tell } from "./host-link.js";
import { say } from "./words.js";

let scrolled = 0;

export const name = (text) => make("bdi", "", text);
export const names = (texts) => texts.flatMap((text, index) => (index ? [", ", name(text)] : [name(text)]));
export const words = (title, ...detail) => make("span", "words", name(title), make("small", "", ...detail));
export const personWith = (number) => state.people.find(({ person }) => person === number);

/** Makes a button. `label` tells it from its like, for those who cannot see the row that it is in. */
export function button(text, onclick, kind = "", label = null) {
  const element = Object.assign(make("button", `pill ${kind}`, text), { type: "button", onclick });
  if (label) element.setAttribute("aria-label", label);
  return element;
}

export const rowButton = (onclick, ...content) =>
  Object.assign(make("button", "row", ...content), { type: "button", onclick });

export function field(value, label) {
  const input = Object.assign(make("input"), { value, autocomplete: "off" });
  input.setAttribute("aria-label", label);
  return input;
}

/** Draws a list row by row, so that a change to one takes no other from under the thumb. */
export function drawRows(list, values, build, className = () => "row") {
  while (list.children.length > values.length) list.lastChild.remove();
  values.forEach((value, index) => {
    const row = list.children[index] ?? list.appendChild(make("li"));
    row.className = className(value);
    draw(row, value, () => build(value));
  });
}

export const rankingRow = ({ rank, name, won }) => [
  make("b", "rank", rank),
  words(name),
  make("span", "value", won),
];

/** Shows a sheet in the place of the tabs. With `submit`, it has a main button of that `verb`. */
export function openSheet(title, body, { verb, submit, back = closeSheet } = {}) {
  if ($("#sheet").hidden) scrolled = $("main").scrollTop;
  tell("");
  $("#sheet-title").replaceChildren(name(title));
  $("#sheet-body").replaceChildren(...body);
  const main = submit ? [make("button", "pill gold", verb)] : [];
  $("#sheet-buttons").replaceChildren(button(submit ? say("page.shared.cancel") : say("page.host.back"), () => back()), ...main);
  $("#sheet").onsubmit = (event) => {
    event.preventDefault();
    submit?.();
  };
  $("main").hidden = $("#undo").hidden = $("#tabs").hidden = true;
  $("#sheet").hidden = false;
  $("#sheet .card").scrollTop = 0;
  $("#sheet-title").focus();
}

export function closeSheet() {
  if ($("#sheet").hidden) return;
  $("#sheet").hidden = true;
  $("#sheet-body").replaceChildren();
  $("main").hidden = $("#undo").hidden = $("#tabs").hidden = false;
  $("main").scrollTop = scrolled;
}

/** Offers choices, each with its `label` and what it is `about`. */
export function pick(title, choices, now, choose, back) {
  const rows = choices.map(({ choice, label, about }) => {
    const row = rowButton(() => choose(choice), words(label, about));
    row.setAttribute("aria-current", choice === now);
    return row;
  });
  openSheet(title, [make("div", "", ...rows)], { back });
}

let isSending = false; // so that a doubled tap does nothing twice

/** Sends a command, and then closes any sheet. If it would lose anything, it asks about `verb` first. */
export async function send(command, { verb = say("page.host.go_ahead"), then = closeSheet } = {}, flags = "&ask") {
  if (isSending) return;
  isSending = true;
  const answer = await exchange(command, flags);
  isSending = false;
  if (answer?.warning) {
    const lines = answer.warning.map((line) => make("p", "", line));
    openSheet(say("page.host.confirm", { action: verb }), lines, { verb, submit: () => send(command, { verb, then }, "") });
  } else if (answer) {
    closeSheet();
    then();
    tell(answer.message);
  }
}
