// Draws the box's records, each regular's bests and the journey.

import { $, draw, make, styled } from "./common.js";
import { chart } from "./records-chart.js";
import { code, follow, photoFinishOf, withCode } from "./records-link.js";
import { followLanguage, say, sayAround } from "./words.js";

const COLOURS = ["#ff8080", "#6db5ff", "#3ddc84", "#c59cff", "#ffa552", "#4fe0e0", "#ff94d0", "#c3e25a"];
const [RECORDS_SHOWN, BESTS_SHOWN] = [5, 5];
const unfolded = new Set(); // the lists that a reader has opened, which stay open when they change

const named = ({ name, colour }) => styled(make("bdi", "name", name), { seat: colour });
const names = (people) =>
  people.flatMap((one, index) => [make("span", "listed", named(one), index < people.length - 1 ? "," : ""), " "]);

/** Makes a list that shows its first rows, and the rest on request. */
function folded(id, rows, shown) {
  if (rows.length <= shown + 1) return [make("ol", "", ...rows)];
  const summary = make("summary", "", say("page.records.more", { count: rows.length - shown }));
  const rest = make("details", "", summary, make("ol", "", ...rows.slice(shown)));
  rest.open = unfolded.has(id);
  rest.ontoggle = () => (rest.open ? unfolded.add(id) : unfolded.delete(id));
  return [make("ol", "", ...rows.slice(0, shown)), rest];
}

function timeLink({ time, round }, isRecord) {
  const link = make("a", isRecord ? "time record" : "time", make("b", "", time), make("small", "", say("page.records.round", { round })));
  return Object.assign(link, { href: photoFinishOf(round) });
}

const gameWith = ({ game, stars = "" }, ...beneath) =>
  make("span", "game", make("bdi", "", game), " ", make("span", "stars", stars), make("small", "", ...beneath));

function recordRows({ records }, regulars) {
  const holdersOf = ({ holders }) => names(regulars.filter(({ person }) => holders.includes(person)));
  const rows = records.map((one) => make("li", "best", gameWith(one, ...holdersOf(one)), timeLink(one, true)));
  return rows.length ? folded("box", rows, RECORDS_SHOWN) : [make("p", "none", say("page.records.no_records"))];
}

function bestRow({ game, times, stars, is_record }) {
  const hasFallen = times.length > 1;
  const words = gameWith({ game, stars }, hasFallen ? say("page.records.began_at", times[0]) : "");
  return make("li", "best", words, hasFallen ? chart(times) : "", times.length ? timeLink(times[times.length - 1], is_record) : "");
}

function regularCard(regular, { journey, star_rows }) {
  const { person, colour, bests, stars, next } = regular;
  const tally = { earned: stars.reduce((sum, some) => sum + some), most: journey.length * (star_rows.length - 1) };
  const where = next === null ? say("page.records.all_stars") : say("page.records.next_stop", { game: journey[next] });
  const header = make("header", "", make("h2", "", named(regular)), make("b", "stars", say("page.records.stars", tally)));
  const list = bests.length ? folded(person, bests.map(bestRow), BESTS_SHOWN) : [make("p", "none", say("page.records.no_bests"))];
  return styled(make("section", "card regular", header, make("small", "", where), ...list), { seat: colour });
}

function stop(game, at, { next, star_rows }, regulars) {
  const earned = star_rows.map((row, count) => {
    const people = regulars.filter(({ stars }) => count && stars[at] === count);
    return people.length ? make("p", "", make("span", "stars", row), " ", ...names(people)) : "";
  });
  const here = regulars.filter((one) => one.next === at);
  const coming = here.length ? make("p", "coming", ...sayAround("page.records.next_for", names(here))) : "";
  const kind = at === next ? "next" : coming || earned.some(Boolean) ? "" : "ahead";
  return make("li", kind, make("h3", "", make("small", "", at + 1), " ", game), ...earned.reverse(), coming);
}

function show(state) {
  if (state) followLanguage(state.language);
  const regulars = state?.regulars.map((one, index) => ({ ...one, colour: COLOURS[index % COLOURS.length] })) ?? [];
  const part = (selector, build) => draw($(selector), [state, code], () => (regulars.length ? build() : []));
  part("#records", () => recordRows(state, regulars));
  part("#regulars", () => regulars.map((one) => regularCard(one, state)));
  part("#stops", () => state.journey.map((game, at) => stop(game, at, state, regulars)));
  const together = regulars.length > 1 && state.journey[state.next];
  draw($("#together"), together ? say("page.records.together", { game: together }) : "");
  $("main").hidden = !regulars.length;
  $("#empty").hidden = !state || regulars.length > 0;
  $("#to-scoreboard").href = withCode("scoreboard");
  $("#to-host").href = `${encodeURIComponent(code)}#mend`;
}

follow(show);
