// The tab for the party as a whole, and for those that are past.

import { $, draw, make } from "./common.js";
import { ask, state } from "./host-link.js";
import { button, drawRows, openSheet, rankingRow, rowButton, send, words } from "./host-parts.js";

let listedFor; // the party whose predecessors are listed

const forget = (party) => send({ do: "ForgetParty", party }, { verb: "Forget the names" });
const download = (party) => `${state.code}/results.csv?party=${party}`;

async function showPast(party) {
  const ranking = await ask(`ranking?party=${party}`);
  const rows = ranking?.map((row) => make("li", "row", ...rankingRow(row))) ?? [];
  openSheet(`Party ${party}`, [
    ranking ? Object.assign(make("a", "pill", "Download the results"), { href: download(party) }) : "",
    rows.length ? make("ol", "", ...rows) : make("p", "note", ranking ? "No round counted." : "Its ranking cannot be read."),
    button("Forget this party's names", () => forget(party), "danger"),
  ]);
}

function pastRow({ party, ended, rounds }) {
  const facts = [ended, rounds === 1 ? "1 round" : `${rounds} rounds`].filter(Boolean).join(" · ");
  return [rowButton(() => showPast(party), words(`Party ${party}`, facts))];
}

async function listPast() {
  listedFor = state.party;
  const parties = await ask("parties");
  if (parties?.length) drawRows($("#parties"), parties, pastRow, () => "");
  else $("#parties").replaceChildren(make("li", "note", parties ? "There are none yet." : "They cannot be read."));
}

export function showParty(isOpening) {
  const { guests, is_closed, ranking, people } = state;
  draw($("#guests"), guests.replace("http://", ""));
  draw($("#door"), is_closed ? "It is closed. Only people who are on its list can join." : "");
  draw($("#close"), is_closed ? "Open it to newcomers" : "Close it to newcomers");
  Object.assign($("#results"), { href: download(state.party), hidden: !ranking.length });
  $("#forget-party").hidden = !people.length;
  if (!$("#tab-party").hidden && (isOpening || listedFor !== state.party)) listPast();
}

$("#close").onclick = () => send({ do: "SetClosed", closed: !state.is_closed });
$("#new-party").onclick = () => send({ do: "NewParty" }, { verb: "Start a new party" });
$("#forget-party").onclick = () => forget(state.party);
$("#forget").onsubmit = (event) => {
  event.preventDefault();
  send({ do: "Forget", name: $("#forgotten").value }, { verb: "Forget", then: () => $("#forget").reset() });
};
