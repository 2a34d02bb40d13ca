// Draws a guest's seat from what the box sends. It knows no rule of the game.

import { watchButtons } from "./buttons.js";
import { $, draw, make, measured, tinted, who } from "./common.js";
import { die } from "./dice.js";
import { isCount } from "./frames.js";
import { Link } from "./link.js";
import { sound } from "./piezo.js";

const GO_MS = 900;
const code = location.pathname.split("/").pop().toUpperCase();
const TOKEN = `tenzi ${code}`;
let link, timer, shown;
let renaming = false;
let wentAt = null; // when this page first showed Go or a hand, in this round

/** Calls `use` with the browser's storage. Gives null if a private window refuses that. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function showHand({ faces, kept, gone, offered, toppled, picture, numerals }) {
  const tray = $("#dice");
  draw(tray, faces.length, () => faces.map(() => make("span")));
  tray.classList.toggle("many", faces.length > 10);
  tray.setAttribute("aria-label", `${kept.length} of ${faces.length} dice kept`);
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

function soundAndVibrate(frame) {
  const cue = (one) => one?.notes && JSON.stringify([one.notes, one.card?.big]);
  if (cue(frame) && cue(frame) !== cue(shown)) {
    if (link.screen.sound) sound(frame.notes);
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
  $("#join").hidden = true;
  $("#seat").hidden = false;
  tinted(document.body, screen);
  draw($("#me"), [screen.seat, screen.name], () => [who(screen)]);
  if (document.activeElement !== $("#level")) $("#level").value = screen.level;
  $("#level").disabled = $("#me").disabled = screen.in_round;
  // A round puts the form aside, with whatever has been typed, and the keyboard goes with it.
  if (screen.in_round) $("#new-name").blur();
  $("#rename").hidden = !renaming || screen.in_round;
  $("#notice").hidden = !screen.notice;
  draw($("#notice"), screen.notice ?? "");
  draw($("#title"), title === screen.name ? "" : title);
  draw($("#badge"), badge.replace("\n", " · "));
  draw($("#big"), card ? `${card.trophy ? "🏆 " : ""}${card.big}` : hand.alert || (showsGo ? "Go!" : ""));
  draw($("#lines"), lines, () => lines.map((line) => make("span", "", line, " ")));
  for (const button of ["roll", "tenzi"]) draw($(`#${button} small`), card?.[button] ?? "");
  $("#dice").hidden = !hand;
  if (hand) showHand(hand);
  $("#seat").dataset.shows = card ? "card" : (["calling", "ready", "tumbling"].find((one) => hand[one]) ?? "landed");
  draw($("#offline span"), hand?.calling ? "Your call is on its way." : "Your seat is kept for you.");
  soundAndVibrate((goes && frames.go) || frame);
  const next = Math.min(frames.nextAfter(now) ?? Infinity, showsGo ? wentAt + GO_MS : Infinity);
  if (next < Infinity) timer = setTimeout(show, Math.ceil(next - now));
}

function askName(problem = "") {
  $("#seat").hidden = true;
  $("#join").hidden = false;
  $("#join button").disabled = false;
  draw($("#problem"), problem);
}

function askNewName(name, problem = "") {
  renaming = true;
  $("#new-name").value = name;
  draw($("#rename p"), problem);
  show();
  $("#new-name").focus();
  $("#new-name").select();
}

function join(hello) {
  $("#join button").disabled = true;
  link = new Link({ code, ...hello }, {
    token: (token) => withStorage((storage) => storage.setItem(TOKEN, token)),
    screen: show,
    problem: (problem, { name }) => name && askNewName(name, problem),
    refused: askName,
  });
}

measured($("#dice"));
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
  $("#rename").reset();
};
$("#rename").onreset = () => {
  renaming = false;
  $("#new-name").blur();
  $("#rename").hidden = true;
};
$("#join").onsubmit = (event) => {
  event.preventDefault();
  const token = withStorage((storage) => storage.getItem(TOKEN)) ?? "";
  join({ name: $("#name").value, token });
};

const token = withStorage((storage) => storage.getItem(TOKEN));
if (token) join({ token });
else askName();
