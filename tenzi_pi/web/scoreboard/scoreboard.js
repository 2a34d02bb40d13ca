// Draws the live race, or between rounds the last photo finish. `#12` shows round 12.

import { $, celebrate, current, draw, make, who } from "./common.js";
import { showInvitation } from "./invitation.js";
import { forget, list, loadOlder, loadReplay, refresh, replay, watchHistory } from "./past.js";
import { photoFinish } from "./photo.js";
import { showRace } from "./race.js";
import { connect } from "./socket.js";

const [MS, SECOND] = [1e6, 1e9];
let live = null;
let watching = null; // {round, at, playing} while a past round is being watched again

const chosen = () => Number(/^#(\d+)$/.exec(location.hash)?.[1]) || null;

/** Gives the past round to show, if any. The last one stays up until somebody changes the table. */
function roundOnShow() {
  if (chosen()) return chosen();
  if (live.phase === "result") return live.saved_as;
  return live.phase === "lobby" && !live.lanes.length ? list.rounds[0]?.round : null;
}

function lanesAt(at) {
  return replay.lanes.map((lane) => ({
    ...lane,
    ...current(lane.steps, at),
    place: lane.call !== null && lane.call <= at ? lane.place : null,
  }));
}

function showMain() {
  const round = roundOnShow();
  loadReplay(round);
  if (watching?.round !== round) watching = null;
  const shown = round && replay?.round === round && (chosen() || !replay.problem) ? replay : null;
  const photo = shown && !shown.problem && !watching;
  let kicker = `Live · ${live.title}`;
  let headline = live.headline;
  if (shown?.problem) {
    [kicker, headline] = [`Round ${shown.round}`, shown.problem];
    showRace($("#race"), [], false);
  } else if (shown) {
    const what = watching ? `Replay ${(watching.at / SECOND).toFixed(1)} s` : "Photo finish";
    [kicker, headline] = [`Round ${shown.round} · ${shown.title} · ${what}`, shown.verdict];
    // The round that ended a match gives the headline and the gold to its champion.
    const over = live.phase === "result" && live.headline !== live.verdict;
    const champions = live.lanes.filter((lane) => lane.gold).map((lane) => lane.seat);
    const gold = over && !chosen() && !watching ? champions : null;
    if (gold) headline = live.headline;
    if (shown.disagreement) headline = shown.disagreement;
    if (watching) showRace($("#race"), lanesAt(watching.at), shown.numerals);
    else draw($("#photo"), [shown.round, shown.length, shown.verdict, gold], () => photoFinish(shown, gold));
    Object.assign($("#scrub"), { max: shown.length / MS, value: (watching?.at ?? shown.length) / MS });
  } else {
    showRace($("#race"), live.lanes, live.numerals);
  }
  draw($("#kicker"), kicker);
  draw($("#headline"), headline);
  draw($("#detail"), live.party?.up.length && live.phase === "lobby" && !shown ? live.detail : "");
  draw($("#watch"), watching?.playing ? "Pause" : watching ? "Play" : "Watch again");
  $("main").dataset.shows = shown?.problem ? "problem" : shown ? "past" : live.phase;
  $("#photo").hidden = !photo;
  $("#race").hidden = photo;
  $("#controls").hidden = !shown || Boolean(shown.problem);
  $("#to-photo").hidden = !watching;
  $("#download").href = `rounds/${shown?.round}.toml`;
}

function standing(row) {
  const wins = make("b", "wins", row.wins, make("small", "", row.wins === 1 ? " win" : " wins"));
  return make("li", "", make("span", "rank", row.rank), row.seat ? who(row) : make("span", "who", make("bdi", "", row.name)), wins);
}

function pastRound({ round, title, winners }) {
  const names = winners.length ? winners.map(who) : ["Nobody"];
  const link = make(
    "a",
    "",
    make("span", "rank", `#${round}`),
    make("span", "winners", ...names),
    make("small", "", title, make("br"), winners[0]?.time ?? ""),
  );
  link.href = `#${round}`;
  return make("li", "", link);
}

function standingsTitle() {
  const { match, party, phase } = live;
  if (!match && party) return `Standings · ${party.title}`;
  if (!match) return list.covers ? `Standings · last ${list.covers} rounds` : "Standings";
  const playing = phase === "countdown" || phase === "round";
  return `Match · ${playing ? `round ${match.played + 1}` : `after ${match.played}`} of ${match.length}`;
}

function showSide() {
  const { match, party } = live;
  const standings = match?.standings ?? party?.rows ?? list.standings;
  const called = Object.entries({ Champion: party?.champions, Up: party?.up, Next: party?.next });
  const lines = called.filter(([, names]) => names?.length).map(([label, names]) => [`${label}: `, names.join(", ")]);
  draw($("#coming"), lines, () => lines.map(([label, names]) => make("span", "", make("b", "", label), names)));
  $("#coming").hidden = !lines.length;
  showInvitation(live.invitation);
  const none = (text) => [make("li", "none", list.problem ?? text)];
  draw($("#standings-title"), standingsTitle());
  draw($("#standings"), [standings, list.problem], () =>
    standings.length ? standings.map(standing) : none("The first win is still to be had."),
  );
  draw($("#rounds"), [list.rounds, list.damaged, list.problem], () => [
    ...list.damaged.map((round) => make("li", "none", `Round ${round} is damaged.`)),
    ...(list.rounds.length ? list.rounds.map(pastRound) : none("None yet.")),
  ]);
  for (const link of $("#rounds").querySelectorAll("a")) {
    link.setAttribute("aria-current", link.hash === location.hash);
  }
  $("#older").hidden = !list.more;
  $("#to-live").hidden = !chosen();
  $("#to-table").hidden = !live.playable;
}

function show() {
  if (!live) return;
  showMain();
  showSide();
}

function hear(state) {
  if (state.saves !== live?.saves) refresh();
  live = state;
  if (!chosen()) celebrate(state);
  show();
}

/** Forgets everything, since a box that was away may have restarted with another history. */
function startAfresh() {
  live = watching = null;
  forget();
}

function play(from) {
  const mine = (watching = { round: replay.round, at: from, playing: true });
  const began = performance.now();
  (function frame() {
    if (watching !== mine) return;
    mine.at = from + (performance.now() - began) * MS;
    if (mine.at > replay.length + 1.5 * SECOND) watching = null;
    mine.at = Math.min(mine.at, replay.length);
    showMain();
    requestAnimationFrame(frame);
  })();
}

function pause(at) {
  watching = { round: replay.round, at, playing: false };
  showMain();
}

$("#watch").onclick = () => (watching?.playing ? pause(watching.at) : play(watching?.at ?? 0));
$("#scrub").oninput = ({ target }) => pause(target.value * MS);
$("#to-photo").onclick = () => {
  watching = null;
  showMain();
};
$("#older").onclick = loadOlder;
addEventListener("hashchange", () => {
  scrollTo(0, 0);
  show();
});
watchHistory(show);
connect("live", { onMessage: hear, onOpen: startAfresh });
