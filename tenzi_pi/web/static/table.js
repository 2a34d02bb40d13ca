// Draws the table from the daemon's states. It knows no rule of the game.

import { keyLabel, synchronise, wireButtons } from "./buttons.js";
import { $, celebrate, draw, follow, make, styled, tinted, who } from "./common.js";
import { sound } from "./piezo.js";

const ALWAYS_SHOWN = 4;
const cards = new Map();
let state;

function cardFor(seat) {
  if (!cards.has(seat.seat)) {
    const card = tinted($("#seat").content.firstElementChild.cloneNode(true), seat);
    card.id = `seat-${seat.seat}`;
    for (const button of card.querySelectorAll("button")) button.dataset.seat = seat.seat;
    cards.set(seat.seat, card);
  }
  return cards.get(seat.seat);
}

function paint(canvas, pixels) {
  if (canvas.pixels === pixels) return;
  canvas.pixels = pixels;
  const bytes = atob(pixels);
  const image = new ImageData(canvas.width, canvas.height);
  for (let index = 0; index < bytes.length * 8; index++) {
    const lit = bytes.charCodeAt(index >> 3) & (0x80 >> (index & 7));
    if (lit) image.data.fill(255, 4 * index, 4 * index + 4);
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}

/** People sit at the front. Until somebody joins, seat 1 waits there. */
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

function showSeat(seat) {
  const card = cardFor(seat);
  const lane = state.lanes.find((one) => one.seat === seat.seat);
  const name = lane?.name ?? seat.name;
  const progress = lane && state.phase === "round" ? `${lane.kept.length}/${lane.faces.length}` : "";
  paint($("canvas", card), seat.pixels);
  draw($("h2", card), name, () => [who({ ...seat, name })]);
  draw($(".note", card), lane?.ordinal ?? progress);
  const [kept, dice] = lane ? [lane.kept.length, lane.faces.length] : [0, 10];
  styled($(".meter", card), { kept, dice });
  card.classList.toggle("winner", lane?.place === 1);
  card.classList.toggle("lit", seat.led);
  card.ariaLabel = `Seat ${seat.seat}`;
  $(".led", card).ariaLabel = seat.led ? "LED on" : "LED off";
  $("canvas", card).ariaLabel = `${name}'s panel ${lane?.ordinal ?? progress}`;
}

/** A headline and a line beneath it. "roll" and "tenzi" stand for those buttons. */
function advice() {
  const { phase, people, verdict } = state;
  const join = ["Press", "roll", "to join"];
  if (state.asleep) return [["Press any button to wake the table"], []];
  if (state.menu) return [["Menu"], ["roll", "goes to the next item,", "tenzi", "changes it"]];
  if (phase === "self-test") return [["Self-test"], ["Follow the panels"]];
  if (phase === "countdown") return [[state.count || state.title], [state.lesson]];
  if (phase === "round" && verdict) return [[verdict], ["The others play on for a place"]];
  if (phase === "round") return [["Go!"], ["roll", "until your dice are done, then", "tenzi"]];
  if (phase === "result") {
    return [[verdict], people.length ? ["Press", "tenzi", "to play again"] : join];
  }
  if (!people.length) return [join, ["Match all ten dice first, then hit TENZI"]];
  return [["Press", "tenzi", "to start"], ["Friends can join with their own ROLL"]];
}

function showCoach() {
  const seat = state.menu ?? (state.people.length > 1 ? null : (state.people[0] ?? 1));
  const keys = seat && { roll: keyLabel(seat, "roll"), tenzi: keyLabel(seat, "tenzi") };
  const word = (text) =>
    text === "roll" || text === "tenzi"
      ? make("span", `chip ${text}`, text.toUpperCase(), keys ? make("kbd", "", keys[text]) : "")
      : text;
  const words = (line) => line.flatMap((text) => [word(text), " "]);
  const [headline, more] = advice();
  draw($("#coach"), [headline, more, keys], () => [
    make("strong", "", ...words(headline)),
    make("span", "", ...words(more)),
  ]);
}

function show() {
  if (!state) return;
  arrange();
  state.seats.forEach(showSeat);
  for (const button of document.querySelectorAll("[data-button]")) {
    draw($("kbd", button), keyLabel(button.dataset.seat, button.dataset.button));
  }
  showCoach();
  celebrate(state);
  draw($("#mode"), state.title);
  const finished = state.phase === "result" && state.lanes.some((lane) => lane.place);
  draw($("#scoreboard"), finished ? "Photo finish" : "Scoreboard");
  $("#scoreboard").classList.toggle("gold", finished);
  document.body.classList.toggle("asleep", Boolean(state.asleep));
  document.body.dataset.phase = state.phase;
}

function hear(next) {
  if (state && next.cues > state.cues) sound(next.notes);
  state = next;
  show();
}

// A panel's pixels look even only at a whole number of screen pixels each.
function fitPixels() {
  styled(document.body, { step: devicePixelRatio < 2 ? `${128 / devicePixelRatio}px` : "2px" });
}
addEventListener("resize", fitPixels);
fitPixels();
wireButtons(follow("/table", hear, synchronise), show);
