// The tab that strikes a round, or gives one of its places to somebody else.

import { $, draw, make } from "./common.js";
import { exchange, state, wanted } from "./host-link.js";
import { button, drawRows, pick, rowButton, send, words } from "./host-parts.js";

const strike = (round, then) => send({ do: "Strike", round }, { verb: `Strike round ${round}`, then });

function chooseWho({ round, places }, { seat, name, person }) {
  const choices = state.people.map((one) => {
    const theirs = places.find((other) => other.person === one.person && other.seat !== seat);
    return { choice: one.person, label: one.name, about: theirs ? `Changes places with ${name}` : "" };
  });
  const choose = (person) => send({ do: "GivePlace", round, seat, person }, { verb: "Give the place" });
  pick(`Who really sat at seat ${seat} in round ${round}?`, choices, person, choose);
}

function roundRows(past) {
  const { round, title, struck, places } = past;
  const place = (one) => {
    const parts = [make("b", "rank", one.place), words(one.name, `Seat ${one.seat}`)];
    return struck || one.bot ? make("div", "row", ...parts) : rowButton(() => chooseWho(past, one), ...parts);
  };
  const action = struck ? make("span", "value", "Struck") : button("Strike", () => strike(round), "", `Strike round ${round}`);
  return [make("div", "row", make("h3", "words", title), action), ...places.map(place)];
}

export function showMend() {
  const help = "A struck round no longer counts. Tap a name to give that place to whoever really sat there.";
  draw($("#mend-help"), state.rounds.length ? help : "This party has played no round yet.");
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
