// The tab that says what is happening, who sits where and who leads, and that starts a contest.

import { $, draw, make, tinted } from "./common.js";
import { state } from "./host-link.js";
import { drawRows, names, personWith, pick, rankingRow, send } from "./host-parts.js";
import { button, rowButton, words } from "./tabs.js";
import { say, sayAround } from "./words.js";

function calledRow({ person, name, where, is_ready, heat }) {
  const without = () => send({ do: "PlayWithout", heat, person });
  if (is_ready) return [words(name, say("page.host.ready", { where }))];
  return [words(name, say("page.host.not_here", { where })), button(say("page.host.play_without"), without, "", say("page.host.play_without_name", { name }))];
}

function chooseFor({ seat, name, person }) {
  const may = ({ person, present }) => present && (!state.heat || state.heat.people.includes(person));
  const people = state.people.filter(may).map((one) => ({ choice: one.person, label: one.name, about: one.where }));
  const about = say(people.length ? "page.host.plays_as" : "page.host.plays_as_until_named", { name });
  const nobody = { choice: null, label: say("page.shared.nobody"), about };
  const choose = (person) => send({ do: "SeatPerson", person, seat });
  pick(say("page.host.who_is_at", { seat, name }), state.heat ? people : [...people, nobody], person, choose);
}

function seatRow(seat) {
  const badge = tinted(make("b", "badge", seat.seat), seat);
  const who = seat.who ? words(seat.who, seat.name) : words(seat.name, say("page.host.unnamed"));
  return [rowButton(() => chooseFor(seat), badge, who)];
}

function showScore(card, score) {
  card.hidden = !score;
  if (!score) return;
  const { title, champions, ranking } = score;
  draw($("h2", card), title);
  draw($("p", card), champions, () => (champions.length ? ["🏆 ", ...sayAround("page.shared.champions", names(champions))] : []));
  drawRows($("ol", card), ranking, rankingRow);
}

function showScores() {
  const { match, tournament, ranks_tournament, champions, ranking } = state;
  const isWanted = tournament || (ranking.length && !match?.ranking.length);
  showScore($("#match"), match);
  showScore($("#standings"), isWanted && { title: ranks_tournament ? say("page.host.tournament") : say("page.shared.standings"), champions, ranking });
  $("#end-tournament").hidden = !tournament;
}

export function showNow() {
  const { now, heat, seats } = state;
  const isCalling = Boolean(heat) && !now.in_round;
  draw($("#headline"), isCalling ? now.heat : [now.heat, now.headline].filter(Boolean).join(" · "));
  draw($("#detail"), now.detail);
  const called = isCalling ? heat.people.map((person) => ({ ...personWith(person), heat: heat.heat })) : [];
  drawRows($("#called"), called, calledRow);
  draw($("#next"), now.next, () => (now.next.length ? sayAround("page.shared.next", names(now.next)) : []));
  $("#put-off").hidden = !isCalling || !now.next.length;
  $("#stop").hidden = !now.in_round;
  showScores();
  $("#fill").hidden = !state.can_fill_seats;
  drawRows($("#seats"), seats.map((one) => ({ ...one, who: personWith(one.person)?.name })), seatRow, () => "");
  $("#start").hidden = Boolean(heat);
  if (!$("#at-once").dataset.set) $("#at-once").value = $("#at-once").dataset.set = Math.max(2, seats.length);
}

$("#put-off").onclick = () => send({ do: "PutHeatOff", heat: state.heat.heat });
$("#stop").onclick = () => send({ do: "StopRound" }, { verb: say("page.host.stop_round") });
$("#fill").onclick = () => send({ do: "FillSeats" });
$("#end-match").onclick = () => send({ do: "EndMatch" }, { verb: say("page.host.end_match") });
$("#end-tournament").onclick = () => send({ do: "EndTournament" }, { verb: say("page.host.end_tournament") });

const toTop = () => ($("main").scrollTop = 0);
$("#start-match").onsubmit = (event) => {
  event.preventDefault();
  send({ do: "StartMatch", rounds: Number($("#length").value) }, { verb: say("page.host.start_match"), then: toTop });
};
$("#start-tournament").onsubmit = (event) => {
  event.preventDefault();
  const sizes = { at_once: $("#at-once").valueAsNumber, heats_each: $("#heats-each").valueAsNumber };
  send({ do: "StartTournament", ...sizes }, { verb: say("page.host.start_tournament"), then: toTop });
};
