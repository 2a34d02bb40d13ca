// Draws the photo finish: the whole round, and beside it the same time line zoomed to the margin.

import { make, player, styled, tinted } from "./common.js";
import { placing } from "./race.js";
import { decimal, say } from "./words.js";

const [MS, SECOND] = [1e6, 1e9];

/** Gives functions that place marks and bands along a stretch of time. */
function ruler(from, to) {
  const along = (at) => (at - from) / (to - from);
  const within = (at) => Math.min(1, Math.max(0, along(at)));
  return {
    from,
    to,
    mark: (kind, at, ...content) =>
      at === null || at < from || at > to
        ? ""
        : styled(make("i", `mark ${kind}`, ...content), { at: along(at) }),
    band: (kind, start, end, ...content) =>
      styled(make("i", `band ${kind}`, ...content), { at: within(start), end: within(end) }),
  };
}

function track(lane, { mark, band }, length, ...beneath) {
  return [
    ...beneath,
    band("run", 0, lane.call ?? lane.beaten ?? length),
    ...lane.throws.map((at) => mark("throw", at)),
    ...lane.false_calls.map((at) => mark("false", at)),
    mark("landing", lane.landing),
    mark("call", lane.call),
    mark("call beaten", lane.beaten),
  ];
}

/** Makes ticks at round numbers of seconds or milliseconds, counted from `zero`. */
function axis({ from, to, mark }, zero, signed) {
  const edge = (to - from) / 12; // a label there would run into the other ruler's
  const rough = (to - from) / 3.5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((times) => times * power >= rough);
  const [unit, name] = step < 500 * MS ? [MS, "ms"] : [SECOND, "s"];
  const ticks = [];
  for (let offset = Math.ceil((from - zero) / step) * step; zero + offset <= to; offset += step) {
    const sign = offset < 0 ? "−" : signed && offset ? "+" : "";
    if (signed ? zero + offset < from + edge : zero + offset > to - edge) continue;
    ticks.push(mark("tick", zero + offset, offset ? `${sign}${decimal(Math.abs(offset) / unit)} ${name}` : "0"));
  }
  return ticks;
}

const MOST_LANES = 8;

function legend() {
  const kinds = {
    throw: say("page.shared.legend_roll"),
    landing: say("page.shared.legend_landing"),
    call: say("page.shared.legend_call"),
    false: say("page.shared.legend_false_call"),
  };
  const entries = Object.entries(kinds).map(([kind, text]) =>
    make("span", "", make("i", `mark ${kind}`), text),
  );
  return make("p", "legend", ...entries);
}

/** Makes the two lines that say how a lane's dice fell, and how quick its hands were. */
const reasons = ({ luck, pause }) =>
  make("p", "reasons", ...[luck, pause].filter(Boolean).map(({ words }) => make("span", "", words)));

/** Lists those who have no lane. Their dice and hands are bare figures, which a key explains. */
function crowd(others, champions) {
  const entries = others.map(({ seat, ordinal, name, luck, pause }) => {
    const place = champions?.includes(seat) ? say("page.shared.champion") : (ordinal ?? "–");
    const figures = [luck, pause].map((one) => one?.figure).filter(Boolean);
    return make("span", "", `${place} `, make("bdi", "", name), make("small", "", figures.join(" · ")));
  });
  const key = [
    others.some(({ luck }) => luck?.figure) && say("page.shared.legend_luck"),
    others.some(({ pause }) => pause) && say("page.shared.legend_pause"),
  ];
  return [make("p", "others", ...entries), make("p", "key", ...key.filter(Boolean).map((text) => make("span", "", text)))];
}

/** Makes the photo finish's rows. The seats of any `champions` glow, and otherwise the round's winners. */
export function photoFinish({ lanes: everyone, length, finish }, champions) {
  // Of a crowd, only the first to finish get a lane.
  const byPlace = [...everyone].sort((one, other) => (one.place ?? 99) - (other.place ?? 99));
  const lanes = everyone.length > MOST_LANES ? byPlace.slice(0, MOST_LANES) : everyone;
  const others = byPlace.slice(MOST_LANES);
  const whole = ruler(0, Math.max(length, SECOND) * 1.03);
  const { at, gap, label } = finish ?? { at: length, gap: null };
  const around = gap === null ? SECOND : Math.min(SECOND, Math.max(gap * 0.7, MS / 100));
  // The leaders' last landings are in the picture too, unless that would squeeze the margin.
  const landings = lanes
    .filter(({ call, landing }) => call !== null && call <= at + gap && at - landing < 5 * around)
    .map(({ landing }) => landing - around / 2);
  const close = ruler(Math.min(at - around, ...landings), at + gap + around);
  const margin = (...text) => (gap === null ? "" : close.band("margin", at, at + gap, ...text));
  const crowded = others.length ? " crowded" : "";
  const row = (kind, name, wide, zoomed, ...end) =>
    make("div", kind + crowded, name, make("div", "whole", ...wide), make("div", "zoom", ...zoomed), ...end);

  const title = gap === null ? (finish ? say("page.shared.the_finish") : say("page.shared.the_end")) : margin(make("b", "", label));
  return [
    row("row titles", make("span"), [say("page.shared.whole_round")], [title], make("span")),
    ...lanes.map((lane) => {
      const wide = track(lane, whole, length, whole.band("lens", close.from, close.to));
      const isChampion = champions?.includes(lane.seat);
      const unplaced = { ordinal: "–", time: say(lane.beaten ? "page.shared.beaten" : "page.shared.no_place") };
      const end = placing(lane.place ? lane : unplaced, isChampion);
      const kind = `row lane${(isChampion ?? lane.place === 1) ? " winner" : ""}`;
      return tinted(row(kind, player(lane), wide, track(lane, close, length, margin()), reasons(lane), end), lane);
    }),
    row("row axes", make("span"), axis(whole, 0, false), axis(close, at, true), make("span")),
    legend(),
    ...(others.length ? crowd(others, champions) : []),
  ];
}
