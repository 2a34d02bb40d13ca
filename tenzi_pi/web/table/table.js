// Draws the table from the daemon's states. It knows no rule of the game.

import { watchButtons } from "./buttons.js";
import { Clock } from "./clock.js";
import { $, celebrate, draw, isolated, make, styled, tinted, who } from "./common.js";
import { buttonFor, keyLabel, learnLabels } from "./keys.js";
import { sound } from "./piezo.js";
import { connect } from "./socket.js";
import { followLanguage, say } from "./words.js";

const ALWAYS_SHOWN = 4;
const LONG_HEADLINE = 50; // letters
const FROZEN_MS = 500; // after each edge, so that a change in the clock cannot reorder a race
const [WIDTH, HEIGHT] = [128, 64];
const lifeSize = Object.assign(make("canvas"), { width: WIDTH, height: HEIGHT });
const cards = new Map();
const clock = new Clock();
let state;

function cardFor(seat) {
  if (!cards.has(seat.seat)) {
    const card = tinted($("#seat").content.firstElementChild.cloneNode(true), seat);
    card.id = `seat-${seat.seat}`;
    for (const button of card.querySelectorAll("button")) button.dataset.seat = seat.seat;
    panelSizes.observe($("canvas", card));
    cards.set(seat.seat, card);
  }
  return cards.get(seat.seat);
}

function paint(canvas, pixels) {
  canvas.pixels = pixels;
  const bytes = atob(pixels);
  const image = new ImageData(WIDTH, HEIGHT);
  for (let index = 0; index < WIDTH * HEIGHT; index++) {
    const lit = bytes.charCodeAt(index >> 3) & (0x80 >> (index & 7));
    if (lit) image.data.fill(255, 4 * index, 4 * index + 4);
  }
  lifeSize.getContext("2d").putImageData(image, 0, 0);
  const context = canvas.getContext("2d");
  Object.assign(context, { imageSmoothingEnabled: false, globalCompositeOperation: "copy" });
  context.drawImage(lifeSize, 0, 0, canvas.width, canvas.height);
}

// Enlarged a whole number of times, and then shrunk to fit, a panel's pixels stay even and sharp.
const panelSizes = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    const times = Math.max(1, Math.ceil((contentRect.width * devicePixelRatio) / WIDTH));
    Object.assign(target, { width: WIDTH * times, height: HEIGHT * times });
    paint(target, target.pixels);
  }
});

/** Gives the part of the page that a seat goes in. Until somebody joins, seat 1 is at the front. */
function zoneOf({ seat }) {
  const invited = !state.people.length && seat === 1;
  if (state.people.includes(seat) || invited || state.menu === seat) return "stage";
  if (state.phase === "self-test") return "stage";
  return seat <= ALWAYS_SHOWN || state.lanes.some((lane) => lane.seat === seat) ? "bench" : "spare";
}

function arrange() {
  const focused = document.activeElement;
  for (const name of ["stage", "bench", "spare"]) {
    const zone = $(`#${name}`);
    const seats = state.seats.filter((seat) => zoneOf(seat) === name);
    zone.dataset.count = seats.length;
    styled(zone, { count: seats.length });
    draw(zone, seats.map(({ seat }) => seat), () => seats.map(cardFor));
  }
  if (document.activeElement !== focused) focused.focus();
}

/** Gives a seat's advice. Its arrow points to the goal on the panel, which here is below the words. */
const adviceFor = (seat) => state.advice[seat]?.replace("↑", "↓") ?? "";

function showSeat(seat) {
  const card = cardFor(seat);
  const lane = state.lanes.find((one) => one.seat === seat.seat);
  const name = lane?.name ?? seat.name;
  const progress = (state.phase === "round" && lane?.progress.text) || "";
  const note = state.crowned && lane?.gold ? say("page.shared.champion") : (lane?.ordinal ?? progress);
  if ($("canvas", card).pixels !== seat.pixels) paint($("canvas", card), seat.pixels);
  draw($("h2", card), name, () => [who({ ...seat, name })]);
  draw($(".advice", card), state.people.length > 1 ? adviceFor(seat.seat) : "");
  draw($(".note", card), note);
  const { done, of } = lane?.progress ?? { done: 0, of: 10 };
  styled($(".meter", card), { done, of });
  card.classList.toggle("winner", Boolean(lane?.gold));
  card.classList.toggle("lit", seat.led);
  card.ariaLabel = say("page.shared.seat", { seat: seat.seat });
  $(".led", card).ariaLabel = seat.led ? say("page.table.led_on") : say("page.table.led_off");
  $("canvas", card).ariaLabel = `${say("page.table.panel", { name })} ${note}`;
}

/** Draws ROLL and TENZI in a text as buttons, with their keys and colour if the text is for one seat. */
function withButtons(text, seat) {
  return text.split(/\b(ROLL|TENZI)\b/).flatMap((part, index) => {
    if (index % 2 === 0) return isolated(part, state);
    const button = part.toLowerCase();
    const chip = make("span", `chip ${button}`, part, seat ? make("kbd", "", keyLabel(seat, button)) : "");
    return tinted(chip, state.seats[(seat ?? 1) - 1]);
  });
}

/** Gives a headline and a line beneath it, which is advice only if that is the same for everybody. */
function headlines() {
  if (state.asleep) return [say("page.table.wake"), ""];
  if (state.menu) return [say("page.table.menu"), state.advice[state.menu]];
  const advice = new Set(Object.keys(state.advice).map(adviceFor));
  return [state.headline, state.detail || (advice.size === 1 ? [...advice][0] : "")];
}

function showHeadlines() {
  const alone = state.people.length > 1 ? null : (state.people[0] ?? 1);
  const seat = state.menu ?? (cards.has(alone) ? alone : null); // a phone's seat has no keys
  const free = state.seats.find((one) => !state.people.includes(one.seat))?.seat;
  const reader = state.invites && !state.menu ? free : seat; // of the second line
  const keys = [seat, reader].map((one) => one && [keyLabel(one, "roll"), keyLabel(one, "tenzi")]);
  const [headline, more] = headlines();
  draw($("#coach"), [headline, more, keys], () => [
    make("strong", "", ...(state.phase === "lobby" ? withButtons(headline, seat) : isolated(headline, state))),
    make("span", "", ...withButtons(more, reader)),
  ]);
  styled($("#coach"), { letters: headline.length }).classList.toggle("long", headline.length > LONG_HEADLINE);
}

function show() {
  if (!state) return;
  arrange();
  state.seats.forEach(showSeat);
  for (const button of document.querySelectorAll("[data-button]")) {
    button.ariaKeyShortcuts = keyLabel(button.dataset.seat, button.dataset.button);
    draw($("kbd", button), button.ariaKeyShortcuts);
  }
  showHeadlines();
  celebrate(state);
  draw($("#mode"), state.title);
  draw($("#menu"), ["countdown", "round"].includes(state.phase) ? say("page.table.hold_to_leave") : say("page.table.menu"));
  const finished = state.phase === "result" && state.lanes.some((lane) => lane.place);
  draw($("#scoreboard"), finished ? say("page.shared.photo_finish") : say("page.shared.scoreboard"));
  $("#scoreboard").classList.toggle("gold", finished);
  $("#records").hidden = !state.has_regulars;
  document.body.classList.toggle("asleep", Boolean(state.asleep));
  document.body.dataset.phase = state.phase;
}

function hear(message) {
  if ("pong" in message) return clock.hear(message);
  if (state && message.cues > state.cues) sound(message.notes, message.amplitude);
  state = message;
  if (!state.menu) followLanguage(state.language); // in the menu, a reload would lose presses
  show();
}

/** Sends a button's edge. Its stamp errs late, so that no call is dated before its landing. */
function sendEdge({ dataset }, down, at) {
  clock.frozenUntil = at + FROZEN_MS;
  send({ at: clock.latestAt(at), seat: Number(dataset.seat), button: dataset.button, down });
}

const { send } = connect("table", { onMessage: hear, onOpen: () => clock.start(send), onCut: () => clock.stop() });
watchButtons(sendEdge, buttonFor);
learnLabels(show);
