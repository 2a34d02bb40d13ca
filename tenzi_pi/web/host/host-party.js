// The tab for the party as a whole, and for those that are past.

import { $, draw, make } from "./common.js";
import { ask, state } from "./host-link.js";
import { drawRows, rankingRow, send } from "./host-parts.js";
import { button, openSheet, rowButton, words } from "./tabs.js";
import { say } from "./words.js";

let listedFor; // the party whose predecessors are listed

const forget = (party) => send({ do: "ForgetParty", party }, { verb: say("page.host.forget_names") });
const download = (party) => `${state.code}/results.csv?party=${party}`;

async function showPast(party) {
  const ranking = await ask(`ranking?party=${party}`);
  const rows = ranking?.map((row) => make("li", "row", ...rankingRow(row))) ?? [];
  openSheet(say("page.host.party_number", { party }), [
    ranking ? Object.assign(make("a", "pill", say("page.host.download")), { href: download(party) }) : "",
    rows.length ? make("ol", "", ...rows) : make("p", "note", ranking ? say("page.host.none_counted") : say("page.host.no_ranking")),
    button(say("page.host.forget_party"), () => forget(party), "danger"),
  ]);
}

function pastRow({ party, ended, played }) {
  const facts = [ended, played].filter(Boolean).join(" · ");
  return [rowButton(() => showPast(party), words(say("page.host.party_number", { party }), facts))];
}

async function listPast() {
  listedFor = state.party;
  const parties = await ask("parties");
  if (parties?.length) drawRows($("#parties"), parties, pastRow, () => "");
  else $("#parties").replaceChildren(make("li", "note", parties ? say("page.host.no_parties") : say("page.host.parties_unreadable")));
}

export function showParty(isOpening) {
  const { guests, is_closed, ranking, people } = state;
  draw($("#guests"), guests.replace("http://", ""));
  draw($("#door"), is_closed ? say("page.host.is_closed") : "");
  draw($("#close"), is_closed ? say("page.host.open_party") : say("page.host.close_party"));
  Object.assign($("#results"), { href: download(state.party), hidden: !ranking.length });
  $("#forget-party").hidden = people.every((one) => one.regular);
  if (!$("#tab-party").hidden && (isOpening || listedFor !== state.party)) listPast();
}

$("#close").onclick = () => send({ do: "SetClosed", closed: !state.is_closed });
$("#new-party").onclick = () => send({ do: "NewParty" }, { verb: say("page.host.new_party") });
$("#forget-party").onclick = () => forget(state.party);
$("#forget").onsubmit = (event) => {
  event.preventDefault();
  send({ do: "Forget", name: $("#forgotten").value }, { verb: say("page.host.forget"), then: () => $("#forget").reset() });
};
