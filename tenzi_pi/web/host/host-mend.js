// The tab that strikes a round, or gives one of its places to somebody else.

import { $, draw, make } from "./common.js";
import { exchange, state, wanted } from "./host-link.js";
import { drawRows, pick, send } from "./host-parts.js";
import { button, rowButton, words } from "./tabs.js";
import { say } from "./words.js";

const strike = (round, then) => send({ do: "Strike", round }, { verb: say("page.host.strike_round", { round }), then });

function chooseWho({ round, places }, { seat, name, person }) {
  const choices = state.people.map((one) => {
    const theirs = places.find((other) => other.person === one.person && other.seat !== seat);
    return { choice: one.person, label: one.name, about: theirs ? say("page.host.changes_places", { name }) : "" };
  });
  const choose = (person) => send({ do: "GivePlace", round, seat, person }, { verb: say("page.host.give_place") });
  pick(say("page.host.who_sat", { seat, round }), choices, person, choose);
}

function roundRows(past) {
  const { round, title, struck, places } = past;
  const place = (one) => {
    const parts = [make("b", "rank", one.place), words(one.name, say("page.shared.seat", one))];
    return struck || one.bot ? make("div", "row", ...parts) : rowButton(() => chooseWho(past, one), ...parts);
  };
  const action = struck ? make("span", "value", say("page.host.struck")) : button(say("page.host.strike"), () => strike(round), "", say("page.host.strike_round", { round }));
  return [make("div", "row", make("h3", "words", title), action), ...places.map(place)];
}

export function showMend() {
  const help = say("page.host.about_mending");
  const none = state.has_begun ? say("page.host.no_rounds") : say("page.host.no_party");
  draw($("#mend-help"), state.rounds.length ? help : none);
  drawRows($("#rounds"), state.rounds, roundRows, ({ struck }) => (struck ? "gone" : ""));
  $("#older").hidden = !state.has_more_rounds;
}

$("#older").onclick = () => {
  wanted.rounds = 2 * state.rounds.length;
  exchange();
};
$("#strike").onsubmit = (event) => {
  event.preventDefault();
  strike($("#number").valueAsNumber, () => $("#strike").reset());
};
