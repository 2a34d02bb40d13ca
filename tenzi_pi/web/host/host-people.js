// The tab that lists the people, and the sheets that change one of them.

import { $, draw, make } from "./common.js";
import { state } from "./host-link.js";
import { button, drawRows, field, openSheet, personWith, pick, rowButton, send, words } from "./host-parts.js";

const TABLES_LEVEL = { choice: null, label: "The table's", about: "As set under Game, Players, All levels" };
const HEAD_STARTS = Array.from({ length: 10 }, (_, dice) => ({
  choice: dice,
  label: dice ? `${dice} ${dice === 1 ? "die" : "dice"}` : "None",
  about: dice ? "Matched before they roll" : "",
}));
const levels = () => [TABLES_LEVEL, ...state.levels];
const labelOf = (choices, now) => choices.find(({ choice }) => choice === now).label;

function askName({ person, name }) {
  const input = field(name, "New name");
  const note = make("p", "note", "Their results follow them. Their phone cannot change the name back.");
  openSheet(`Rename ${name}`, [input, note], { verb: "Rename", submit: () => send({ do: "Rename", person, name: input.value }) });
  input.focus();
  input.select();
}

function showPerson(person) {
  const one = personWith(person);
  const again = () => showPerson(person);
  const setting = (title, choices, now, command) => {
    const choose = (choice) => send({ ...command(choice), person }, { then: again });
    const open = () => pick(`${title} for ${one.name}`, choices, now, choose, again);
    return rowButton(open, words(title), make("span", "value", labelOf(choices, now)));
  };
  const action = (title, about, command) => rowButton(() => send(command, { verb: title }), words(title, about));
  const rows = [
    rowButton(() => askName(one), words("Rename")),
    setting("Level", levels(), one.level, (level) => ({ do: "SetLevel", level })),
    setting("Head start", HEAD_STARTS, one.head_start, (head_start) => ({ do: "SetHeadStart", head_start })),
    one.has_phone ? action("Free this name", "If the wrong phone took it, another can then have it", { do: "FreeName", person }) : "",
    one.present
      ? action("Remove", "The name leaves every screen. Their results stay, and you can bring them back", { do: "Remove", person })
      : action("Bring back", "They play again, with their results", { do: "BringBack", person }),
    action("Forget", "Erases the name from the box for good", { do: "Forget", name: one.name }),
  ];
  openSheet(one.name, [make("div", "", ...rows)]);
}

function personRow(one) {
  const { person, name, level, head_start, present, where } = one;
  const facts = [where, level && labelOf(levels(), level), head_start && `head start ${head_start}`];
  return [
    words(name, facts.filter(Boolean).join(" · ")),
    present
      ? button("Rename", () => askName(one), "", `Rename ${name}`)
      : button("Bring back", () => send({ do: "BringBack", person }), "", `Bring back ${name}`),
    button("More", () => showPerson(person), "", `More for ${name}`),
  ];
}

function claimRow({ person, name, where }) {
  return [
    words(name, `A new phone asks for this name. Now: ${where}`),
    button("No", () => send({ do: "RefuseClaim", person }), "", `Refuse the phone that asks to be ${name}`),
    button("Let in", () => send({ do: "FreeName", person }), "gold", `Let in the phone that asks to be ${name}`),
  ];
}

export function showPeople() {
  const { people, claims } = state;
  draw($("#count"), people.filter((one) => one.present).length);
  drawRows($("#people"), people, personRow, ({ present }) => (present ? "row" : "row gone"));
  drawRows($("#claims"), claims.map(personWith), claimRow);
}
