// Draws a guest's seat from what the box sends. It knows no rule of the game.

import { watchButtons } from "./buttons.js";
import { $, draw, make, measured, styled, tinted, who } from "./common.js";
import { die } from "./dice.js";
import { isCount } from "./frames.js";
import { Joining } from "./joining.js";
import { Link } from "./link.js";
import { goalParts } from "./phone-goal.js";
import { offerPhoto } from "./phone-photo.js";
import { sound } from "./piezo.js";
import { say } from "./words.js";

const GO_MS = 900;
const TELL_MS = 6000;
let timer, telling, shown;
let renaming = false;
let wentAt = null; // when this page first showed Go or a hand, in this round

const link = new Link({
  token: (token) => joining.seated(token),
  screen: show,
  problem: (problem, { name }) => name !== undefined && askNewName($("#new-name").value, problem),
  refused(answer) {
    clearSeat();
    joining.refused(answer);
  },
});
const joining = new Joining(link);

function showHand({ faces, kept, gone, offered, toppled, goal, numerals, progress }) {
  const tray = $("#dice");
  const picture = goal?.is_picture ? goal.groups.flat().map(([[face]]) => face) : [];
  draw(tray, faces.length, () => faces.map(() => make("span")));
  tray.classList.toggle("many", faces.length > 10);
  tray.setAttribute("aria-label", say("page.shared.progress", { progress: progress.text }));
  faces.forEach((face, at) => {
    const marks = Object.entries({ gone, offered, toppled }).filter(([, dice]) => dice.includes(at));
    const wanted = kept.includes(at) ? "" : (picture[at] ?? "");
    tray.children[at].className = marks.map(([name]) => name).join(" ");
    draw(tray.children[at], [face, kept.includes(at), numerals, wanted], () => [
      die(face, kept.includes(at), numerals),
      wanted ? make("small", "wanted", wanted) : "",
    ]);
  });
}

function showGoal({ goal, staged, progress }) {
  const stages = staged && progress;
  $("#goal").hidden = !goal && !stages;
  $("#goal").setAttribute("aria-label", goal?.words ?? "");
  draw($("#goal"), [goal, stages], () => goalParts(goal, stages));
}

function soundAndVibrate(frame) {
  const cue = (one) => one?.notes && JSON.stringify([one.notes, one.card?.big]);
  if (cue(frame) && cue(frame) !== cue(shown)) {
    if (link.screen.amplitude) sound(frame.notes, link.screen.amplitude);
    navigator.vibrate?.(frame.notes.map(([, milliseconds]) => milliseconds));
  } else if (shown?.hand?.tumbling && frame.hand && !frame.hand.tumbling) {
    navigator.vibrate?.(15); // the same for every landing, so it gives no match away
  }
  shown = frame;
}

function show() {
  clearTimeout(timer);
  const { screen, clock, frames } = link;
  if (!screen || !clock.isSet) return;
  const now = clock.at(performance.now());
  const frame = frames.at(now);
  const { card, hand } = frame;
  const { title, badge, lines } = card ?? hand;
  const racing = hand || frame === frames.go;
  const goes = racing && wentAt === null;
  wentAt = racing ? (wentAt ?? now) : null;
  const showsGo = racing && now < wentAt + GO_MS;
  document.body.classList.toggle("go", showsGo);
  $("#seat").classList.toggle("count", isCount(frame));
  $("#entry").hidden = true;
  $("#seat").hidden = false;
  tinted(document.body, screen);
  draw($("#me"), [screen.seat, screen.name], () => [who(screen)]);
  if (document.activeElement !== $("#level")) $("#level").value = screen.level;
  $("#level").disabled = $("#me").disabled = screen.in_round;
  // A round puts the form aside, with whatever has been typed, and the keyboard goes with it.
  const mayRename = !screen.in_round && !screen.why_no_rename;
  if (!mayRename) $("#new-name").blur();
  $("#me").classList.toggle("renames", mayRename);
  $("#me").title = mayRename ? say("page.phone.change_name") : "";
  $("#rename").hidden = !renaming || !mayRename;
  const notice = screen.notice || (renaming && !screen.in_round && screen.why_no_rename) || "";
  $("#notice").hidden = !notice;
  draw($("#notice"), notice);
  if (renaming && screen.why_no_rename) telling ??= setTimeout(stopRenaming, TELL_MS);
  offerPhoto(screen.photo, joining.code);
  draw($("#title"), title === screen.name ? "" : title);
  draw($("#badge"), badge.replace("\n", " · "));
  const big = card ? `${card.trophy ? "🏆 " : ""}${card.big}` : hand.alert || (showsGo ? say("page.phone.go") : "");
  draw(styled($("#big"), { letters: big.length || 1 }), big);
  draw($("#lines"), lines, () => lines.map((line) => make("span", "", line, " ")));
  for (const button of ["roll", "tenzi"]) draw($(`#${button} small`), card?.[button] ?? "");
  showGoal(card ?? hand);
  $("#dice").hidden = !hand;
  if (hand) showHand(hand);
  $("#seat").dataset.shows = card ? "card" : (["calling", "ready", "tumbling"].find((one) => hand[one]) ?? "landed");
  draw($("#offline span"), hand?.calling ? say("page.phone.call_on_way") : say("page.phone.seat_is_kept"));
  soundAndVibrate((goes && frames.go) || frame);
  const next = Math.min(frames.nextAfter(now) ?? Infinity, showsGo ? wentAt + GO_MS : Infinity);
  if (next < Infinity) timer = setTimeout(show, Math.ceil(next - now));
}

/** Takes the seat off the page, with every name on it, since the host may have had one erased. */
function clearSeat() {
  stopRenaming();
  offerPhoto(null);
  $("#seat").hidden = true;
  $("#new-name").value = "";
  document.body.classList.remove("go");
  for (const part of ["#me", "#title", "#badge", "#big", "#lines", "#rename p", "#offline span"]) draw($(part), "");
}

function stopRenaming() {
  clearTimeout(telling);
  [renaming, telling] = [false, null];
  $("#new-name").blur();
  $("#rename").hidden = true;
  show();
}

function askNewName(name, problem = "") {
  renaming = true;
  $("#new-name").value = name;
  draw($("#rename p"), problem);
  show();
  $("#new-name").focus();
  $("#new-name").select();
}

measured($("#dice"));
measured($("#seat section"));
watchButtons((button, down, at) => {
  link.press(button.id, down, at);
  show();
});
// Safari zooms on a double tap and magnifies on a long one, whatever the style says.
for (const button of [$("#roll"), $("#tenzi")]) {
  button.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
}
for (const type of ["contextmenu", "gesturestart"]) {
  $("#seat").addEventListener(type, (event) => event.preventDefault());
}
$("#level").onchange = ({ target }) => {
  link.change({ level: target.value });
  target.blur();
};
$("#me").onclick = () => askNewName($("#me bdi").textContent);
$("#rename").onsubmit = (event) => {
  event.preventDefault();
  link.change({ name: $("#new-name").value });
  stopRenaming();
};
$("#cancel").onclick = stopRenaming;
