// The tab that chooses the game. Each choice says what it is.

import { $, draw, make } from "./common.js";
import { state } from "./host-link.js";
import { pick, rowButton, send, words } from "./host-parts.js";

function settingRow({ setting, title, choices, now }) {
  const choose = (choice) => send({ do: "Choose", setting, choice }, { verb: "Change it" });
  const explained = choices.filter(({ about }) => about);
  const offered = explained.length === 1 ? explained[0].about : explained.map(({ label }) => label).join(", ");
  const about = now.about || offered;
  return rowButton(() => pick(title, choices, now.choice, choose), words(title, about), make("span", "value", now.label));
}

export function showGame() {
  draw($("#game"), state.title);
  const titles = state.menu.map(({ title }) => title);
  draw($("#menu"), titles, () => titles.map((title) => make("details", "", make("summary", "", title), make("div"))));
  state.menu.forEach(({ settings }, index) =>
    draw($("div", $("#menu").children[index]), settings, () => settings.map(settingRow)),
  );
}
