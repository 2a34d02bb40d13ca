// The tab that lists the people, and the sheets that change one of them.

import { $, draw, make } from "./common.js";
import { state } from "./host-link.js";
import { drawRows, personWith, pick, send } from "./host-parts.js";
import { button, field, openSheet, rowButton, words } from "./tabs.js";
import { say } from "./words.js";

const TABLES_LEVEL = { choice: null, label: say("page.host.tables_level"), about: say("page.host.about_tables_level") };
const levels = () => [TABLES_LEVEL, ...state.levels];
const labelOf = (choices, now) => choices.find(({ choice }) => choice === now).label;

function askName({ person, name }) {
  const input = field(name, say("page.host.new_name"));
  const note = make("p", "note", say("page.host.about_renaming"));
  openSheet(say("page.host.rename_name", { name }), [input, note], { verb: say("page.host.rename"), submit: () => send({ do: "Rename", person, name: input.value }) });
  input.focus();
  input.select();
}

function showPerson(person) {
  const one = personWith(person);
  const again = () => showPerson(person);
  const setting = (title, question, choices, now, command) => {
    const choose = (choice) => send({ ...command(choice), person }, { then: again });
    const open = () => pick(say(question, one), choices, now, choose, again);
    return rowButton(open, words(title), make("span", "value", labelOf(choices, now)));
  };
  const action = (title, about, command) => rowButton(() => send(command, { verb: title }), words(title, about));
  const rows = [
    rowButton(() => askName(one), words(say("page.host.rename"))),
    setting(say("page.host.level"), "page.host.level_for", levels(), one.level, (level) => ({ do: "SetLevel", level })),
    setting(say("page.host.head_start"), "page.host.head_start_for", state.head_starts, one.head_start, (head_start) => ({ do: "SetHeadStart", head_start })),
    one.present && !one.regular ? action(say("page.host.make_regular"), say("page.host.about_regulars"), { do: "MakeRegular", person }) : "",
    one.has_phone ? action(say("page.host.free_name"), say("page.host.about_freeing"), { do: "FreeName", person }) : "",
    one.present
      ? action(say("page.host.remove"), say("page.host.about_removing"), { do: "Remove", person })
      : action(say("page.host.bring_back"), say("page.host.about_bringing_back"), { do: "BringBack", person }),
    action(say("page.host.forget"), say("page.host.about_forgetting"), { do: "Forget", name: one.name }),
  ];
  openSheet(one.name, [make("div", "", ...rows)]);
}

function personRow(one) {
  const { person, name, level, head_start, present, regular, where } = one;
  const facts = [regular && say("page.host.regular"), where, level && labelOf(levels(), level), head_start && say("page.host.has_head_start", { dice: head_start })];
  return [
    words(name, facts.filter(Boolean).join(" · ")),
    present
      ? button(say("page.host.rename"), () => askName(one), "", say("page.host.rename_name", { name }))
      : button(say("page.host.bring_back"), () => send({ do: "BringBack", person }), "", say("page.host.bring_back_name", { name })),
    button(say("page.host.more"), () => showPerson(person), "", say("page.host.more_for", { name })),
  ];
}

function claimRow({ person, name, where }) {
  return [
    words(name, say("page.host.claim", { where })),
    button(say("page.host.refuse"), () => send({ do: "RefuseClaim", person }), "", say("page.host.refuse_name", { name })),
    button(say("page.host.let_in"), () => send({ do: "FreeName", person }), "gold", say("page.host.let_in_name", { name })),
  ];
}

export function showPeople() {
  const { people, claims } = state;
  draw($("#count"), people.filter((one) => one.present).length);
  drawRows($("#people"), people, personRow, ({ present }) => (present ? "row" : "row gone"));
  drawRows($("#claims"), claims.map(personWith), claimRow);
}
