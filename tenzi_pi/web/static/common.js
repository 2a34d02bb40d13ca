// Helpers that build every page's elements. Text only ever enters a page as text nodes, never as markup.

export const $ = (selector, within = document) => within.querySelector(selector);

export function make(tag, className = "", ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

export function styled(element, variables) {
  for (const [name, value] of Object.entries(variables)) {
    element.style.setProperty(`--${name}`, value);
  }
  return element;
}

const sizes = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    styled(target, { width: `${contentRect.width}px`, height: `${contentRect.height}px` });
  }
});

/** Keeps an element's size in its `--width` and `--height`, since iOS 15 has no container units. */
export function measured(element) {
  sizes.observe(element);
  return element;
}

/** Gives the last of some things that has begun by `now`. They are in order of their `at`. */
export const current = (things, now) => things.filter(({ at }) => at <= now).pop();

const DARKEST = 70; // below this, a colour is lost in the page's background

/** Colours an element for a seat, with an ink that can be read on that colour. */
export function tinted(element, { colour }) {
  const parts = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  const light = 0.3 * parts[0] + 0.59 * parts[1] + 0.11 * parts[2];
  const lifted = parts.map((part) => Math.min(255, part + 2 * DARKEST - light));
  const seat = light < DARKEST ? `rgb(${lifted})` : colour;
  return styled(element, { seat, ink: light >= DARKEST && light < 110 ? "#fff" : "#16122e" });
}

/** Makes a seat's number and name, so that colour is never the only way to tell seats apart. */
export const who = (seat) =>
  tinted(make("span", "who", make("b", "badge", seat.seat), make("bdi", "", seat.name)), seat);

/** Makes a seat's number and name, with the level that it plays at. */
export function player(lane) {
  const element = who(lane);
  if (lane.level) element.append(make("small", "level", lane.level_name));
  return element;
}

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/** Splits a sentence so that no Hebrew or Arabic name from a state or a replay can reorder its neighbours. */
export function isolated(text, { lanes, party, match }) {
  const names = [lanes, party?.rows, party?.up, party?.next, match?.standings]
    .flatMap((some) => some ?? [])
    .map((one) => one.name ?? one)
    .filter((name) => RIGHT_TO_LEFT.test(name))
    .sort((one, other) => other.length - one.length);
  if (!names.length) return [text];
  const any = names.map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  return text.split(new RegExp(`(${any})`)).map((part, index) => (index % 2 ? make("bdi", "unbroken", part) : part));
}

const drawn = new WeakMap();

/** Rebuilds an element only when `value` changed, which keeps its focus and its animations. */
export function draw(element, value, build = () => [value]) {
  const key = JSON.stringify(value);
  if (drawn.get(element) === key) return;
  drawn.set(element, key);
  element.replaceChildren(...build());
}

function confetti(colours) {
  const pieces = Array.from({ length: 70 }, (_, index) =>
    styled(make("i"), {
      seat: index % 4 ? colours[index % colours.length] : "#fff",
      x: Math.random(),
      speed: Math.random(),
      drift: Math.random() - 0.5,
    }),
  );
  const shower = make("div", "confetti", ...pieces);
  document.body.append(shower);
  setTimeout(() => shower.remove(), 4000);
}

let won = true;
let cheered = Infinity; // how many of the round's lanes have had something new in their records

/** Throws confetti once for each win, best or star, unless it came before the page was opened. */
export function celebrate({ lanes }) {
  const winners = lanes.filter((lane) => lane.gold);
  const achievers = lanes.filter((lane) => lane.celebrates);
  const news = winners.length && !won ? winners : achievers.length > cheered ? achievers : [];
  if (news.length) confetti(news.map((lane) => lane.colour));
  [won, cheered] = [winners.length > 0, achievers.length];
}

/** Calls something that uses the browser's storage. Gives null if a private window refuses that. */
export function ifAllowed(use) {
  try {
    return use();
  } catch {
    return null;
  }
}
