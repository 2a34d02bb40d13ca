// Draws the live race, or between rounds the last photo finish. `#12` shows round 12.

import { follow, withCode } from "./access.js";
import { $, celebrate, current, draw, isolated, make, who } from "./common.js";
import { showFeats } from "./feats.js";
import { showInvitation } from "./invitation.js";
import { forget, list, loadOlder, loadReplay, refresh, replay, watchHistory } from "./past.js";
import { photoFinish } from "./photo.js";
import { showRace } from "./race.js";
import { decimal, followLanguage, say, sayAround } from "./words.js";

const [MS, SECOND] = [1e6, 1e9];
const LONG_HEADLINE = 40; // letters
let live = null;
let partyNumber = null; // which outlasts a cut
let showsEarlier = false; // whether somebody has asked for the rounds from before this party
let watching = null; // {round, at, playing} while a past round is being watched again

const chosen = () => Number(/^#(\d+)$/.exec(location.hash)?.[1]) || null;
const ownRounds = () => list.rounds.filter(({ own }) => own || !live.party);
const listed = () => (showsEarlier ? list.rounds : ownRounds());
const hidesEarlier = () => listed().length < list.rounds.length;
const clear = (element) => draw(element, null, () => []);

/** Gives the past round to show, if any. The last one stays up until somebody changes the table. */
function roundOnShow() {
  if (chosen()) return chosen();
  if (live.phase === "result") return live.saved_as;
  return live.phase === "lobby" && !live.lanes.length ? ownRounds()[0]?.round : null;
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
  let kicker = say("page.scoreboard.live", { game: live.title });
  let headline = live.headline;
  if (shown?.problem) {
    [kicker, headline] = [say("page.scoreboard.round", shown), shown.problem];
    showRace($("#race"), [], shown);
  } else if (shown) {
    const what = watching ? say("page.scoreboard.replay", { seconds: decimal((watching.at / SECOND).toFixed(1)) }) : say("page.shared.photo_finish");
    [kicker, headline] = [[say("page.scoreboard.round", shown), shown.title, what].join(" · "), shown.verdict];
    // The round that ended a match gives the headline and the gold to its champion.
    const champions = live.lanes.filter((lane) => lane.gold).map((lane) => lane.seat);
    const gold = live.crowned && !chosen() && !watching ? champions : null;
    if (gold) headline = live.headline;
    if (shown.disagreement) headline = shown.disagreement;
    showRace($("#race"), watching ? lanesAt(watching.at) : [], shown);
    const names = shown.lanes.map(({ name }) => name);
    if (photo) draw($("#photo"), [shown.round, shown.length, shown.verdict, names, gold], () => photoFinish(shown, gold));
    Object.assign($("#scrub"), { max: shown.length / MS, value: (watching?.at ?? shown.length) / MS });
  } else {
    showRace($("#race"), live.lanes, live);
  }
  if (!photo) clear($("#photo"));
  showFeats($("#feats"), chosen() || watching ? [] : live.lanes);
  const explains = live.phase === "countdown" || (live.phase === "lobby" && live.party?.up.length);
  const detail = explains && !shown ? live.detail : "";
  const named = { ...live, lanes: [...live.lanes, ...(shown?.lanes ?? [])] };
  draw($("#kicker"), kicker);
  draw($("#headline"), headline, () => isolated(headline, named));
  draw($("#detail"), detail, () => isolated(detail, named));
  $("main header").classList.toggle("long", headline.length > LONG_HEADLINE);
  draw($("#watch"), watching?.playing ? say("page.scoreboard.pause") : watching ? say("page.scoreboard.play") : say("page.scoreboard.watch"));
  $("main").dataset.shows = shown?.problem ? "problem" : shown ? "past" : live.phase;
  $("#photo").hidden = !photo;
  $("#race").hidden = photo;
  $("#controls").hidden = !shown || Boolean(shown.problem);
  $("#to-photo").hidden = !watching;
  $("#download").href = withCode(`rounds/${shown?.round}.toml`);
}

function standing(row) {
  const wins = make("b", "wins", ...row.won.split(/(\d+)/).map((part, index) => (index % 2 ? part : make("small", "", part))));
  return make("li", "", make("span", "rank", row.rank), row.seat ? who(row) : make("span", "who", make("bdi", "", row.name)), wins);
}

function pastRound({ round, title, winners }) {
  const names = winners.length ? winners.map(who) : [say("page.shared.nobody")];
  const link = make(
    "a",
    "",
    make("span", "rank", `#${round}`),
    make("span", "winners", ...names),
    make("small", "", [title, winners[0]?.time].filter(Boolean).join(" · ")),
  );
  link.href = `#${round}`;
  return make("li", "", link);
}

function standingsTitle() {
  const { match, party } = live;
  return match?.title ?? [say("page.shared.standings"), party?.title ?? list.covers].filter(Boolean).join(" · ");
}

function showSide() {
  const { match, party } = live;
  const standings = match?.standings ?? party?.rows ?? list.standings;
  const called = [
    ["page.shared.champions", party?.champions],
    ["page.scoreboard.up", party?.up],
    ["page.shared.next", party?.next],
  ];
  const lines = called.filter(([, names]) => names?.length);
  draw($("#coming"), lines, () =>
    lines.map(([id, names]) => make("b", "", ...sayAround(id, [make("span", "", ...isolated(names.join(", "), live))]))),
  );
  $("#coming").hidden = !lines.length;
  showInvitation(live.invitation);
  const none = (text) => [make("li", "none", list.problem ?? text)];
  draw($("#standings-title"), standingsTitle());
  draw($("#standings"), [standings, list.problem], () =>
    standings.length ? standings.map(standing) : none(say("page.scoreboard.no_wins")),
  );
  const rounds = listed();
  draw($("#rounds"), [rounds, list.damaged, list.problem], () => [
    ...list.damaged.map((round) => make("li", "none", say("page.scoreboard.damaged", { round }))),
    ...(rounds.length ? rounds.map(pastRound) : none(say("page.scoreboard.no_rounds"))),
  ]);
  for (const link of $("#rounds").querySelectorAll("a")) {
    link.setAttribute("aria-current", link.hash === location.hash);
  }
  draw($("#older"), hidesEarlier() ? say("page.scoreboard.before_party") : say("page.shared.older_rounds"));
  $("#older").hidden = !list.more && !hidesEarlier();
  $("#to-live").hidden = !chosen();
  Object.assign($("#to-records"), { href: withCode("records"), hidden: !live.has_regulars || Boolean(chosen()) });
  $("#to-table").hidden = !live.playable || !/^(127\.|localhost$|\[::1\]$)/.test(location.hostname);
}

function show() {
  if (!live) return;
  showMain();
  showSide();
}

function hear(state) {
  followLanguage(state.language);
  const isNewParty = partyNumber !== null && state.party_number !== partyNumber;
  if (isNewParty) {
    showsEarlier = false;
    history.replaceState(null, "", location.pathname + location.search);
  }
  const isStale = isNewParty || state.renames !== live?.renames;
  if (isStale) forget();
  if (isStale || state.saves !== live.saves) refresh();
  [live, partyNumber] = [state, state.party_number];
  if (!chosen()) celebrate(state);
  show();
}

/** Forgets everything, since a box that was away may have restarted with another history. */
function startAfresh() {
  live = watching = null;
  forget();
}

/** Takes every name off a page that is no longer let in. */
function showNothing() {
  startAfresh();
  document.querySelectorAll("#headline, #detail, #feats, #race, #photo, #coming, #standings, #rounds").forEach(clear);
}

function play(from) {
  const mine = (watching = { round: replay.round, at: from, playing: true });
  const [began, { length }] = [performance.now(), replay];
  (function frame() {
    if (watching !== mine) return;
    mine.at = from + (performance.now() - began) * MS;
    if (mine.at > length + 1.5 * SECOND) watching = null;
    mine.at = Math.min(mine.at, length);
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
$("#older").onclick = () => {
  if (!hidesEarlier()) return loadOlder();
  showsEarlier = true;
  show();
};
addEventListener("hashchange", () => {
  scrollTo(0, 0);
  show();
});
watchHistory(show);
follow({ onMessage: hear, onOpen: startAfresh, onRefused: showNothing });
