// The tab that chooses the game. It has the box's own menu, and each entry says what it is.

import { $, draw, make } from "./common.js";
import { state } from "./host-link.js";
import { send } from "./host-parts.js";
import { openSheet, rowButton, words } from "./tabs.js";
import { say } from "./words.js";

/** Makes the row of a group or of a choice. `back` returns to the sheet that the row is in. */
function row(entry, back) {
  const { setting, choice, entries } = entry;
  const choose = () => send({ do: "Choose", setting, choice }, { verb: say("page.host.change_game") });
  const open = () => openSheet(entry.label, [make("div", "", ...entries.map((one) => row(one, open)))], { back });
  const element = rowButton(entries ? open : choose, words(entry.label, entry.about), make("span", "value", entry.value));
  if (!entries) element.setAttribute("aria-current", entry.holds);
  return element;
}

export function showGame() {
  draw($("#game"), state.title);
  draw($("#menu"), state.menu, () => state.menu.map((entry) => row(entry)));
}
