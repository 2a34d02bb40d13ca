// The host's page. It shows what the box says, a tab at a time, and sends commands back.

import { $, draw } from "./common.js";
import { showGame } from "./host-game.js";
import { follow, state, tell } from "./host-link.js";
import "./host-list.js";
import { showMend } from "./host-mend.js";
import { showNow } from "./host-now.js";
import { closeSheet, send } from "./host-parts.js";
import { showParty } from "./host-party.js";
import { showPeople } from "./host-people.js";
import { say } from "./words.js";

const tabs = [...$("#tabs").children];

function show(isOpening = false) {
  if (!state) closeSheet();
  $("footer").hidden = $("#scoreboard").hidden = !state;
  $("main").hidden = !state || !$("#sheet").hidden;
  if (!state) return;
  const open = tabs.find((tab) => tab.hash === location.hash) ?? tabs[0];
  for (const tab of tabs) {
    tab.setAttribute("aria-current", tab === open);
    $(`#tab-${tab.hash.slice(1)}`).hidden = tab !== open;
  }
  $("#scoreboard").href = state.scoreboard;
  $("#erasing").hidden = !state.is_erasing;
  $("#undo").disabled = !state.undo;
  draw($("#undo"), state.undo ? say("page.host.undo_step", { step: state.undo }) : say("page.host.nothing_to_undo"));
  showNow();
  showPeople();
  showGame();
  showMend();
  showParty(isOpening);
}

for (const tab of tabs) {
  tab.onclick = (event) => {
    event.preventDefault();
    history.replaceState(null, "", tab.hash);
    tell("");
    show(true);
    $("main").scrollTop = 0;
  };
}
$("#undo").onclick = () => send({ do: "Undo" }, { verb: say("page.host.undo") });
$("#locked").onsubmit = (event) => {
  event.preventDefault();
  location.assign($("#code").value.trim().toUpperCase());
};
follow(show);
