// The parts that the host's tabs are made of: rows, choices, and the sending of a command.

import { $, draw, make } from "./common.js";
import { exchange, state } from "./host-link.js";
import { closeSheet, name, openSheet, rowButton, tell, words } from "./tabs.js";
import { say } from "./words.js";

export const names = (texts) => texts.flatMap((text, index) => (index ? [", ", name(text)] : [name(text)]));
export const personWith = (number) => state.people.find(({ person }) => person === number);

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
