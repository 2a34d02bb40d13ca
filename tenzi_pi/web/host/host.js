// The host's page. It shows what the box says, a tab at a time, and sends commands back.

import { $, draw } from "./common.js";
import { showGame } from "./host-game.js";
import { follow, state } from "./host-link.js";
import "./host-list.js";
import { showMend } from "./host-mend.js";
import { showNow } from "./host-now.js";
import { send } from "./host-parts.js";
import { showParty } from "./host-party.js";
import { showPeople } from "./host-people.js";
import { closeSheet, showTab, whenTabIsChosen } from "./tabs.js";
import { say } from "./words.js";

function show(isOpening = false) {
  if (!state) closeSheet();
  $("footer").hidden = $("#scoreboard").hidden = !state;
  $("#records").hidden = $("#false-best").hidden = !state?.people.some((one) => one.regular);
  $("main").hidden = !state || !$("#sheet").hidden;
  if (!state) return;
  showTab();
  $("#scoreboard").href = state.scoreboard;
  $("#records").href = `records?code=${state.code}`;
  $("#erasing").hidden = !state.is_erasing;
  $("#undo").disabled = !state.undo;
  draw($("#undo"), state.undo ? say("page.host.undo_step", { step: state.undo }) : say("page.host.nothing_to_undo"));
  showNow();
  showPeople();
  showGame();
  showMend();
  showParty(isOpening);
}

whenTabIsChosen(() => show(true));
$("#undo").onclick = () => send({ do: "Undo" }, { verb: say("page.host.undo") });
$("#locked").onsubmit = (event) => {
  event.preventDefault();
  location.assign($("#code").value.trim().toUpperCase());
};
follow(show);
