// Holds what the scoreboard knows of history: the list of rounds, and the replay of one of them.

import { refuse, withCode } from "./access.js";
import { say } from "./words.js";

const RETRY_MS = 2000;
const NOTHING = { rounds: [], damaged: [], standings: [], more: false };

export let list = NOTHING;
export let replay = null; // a past round, or {round, problem} if history does not have it
let wanted = null; // the round whose replay is on its way
let refreshes = 0; // so that an answer that has been overtaken is dropped
let forgettings = 0;
let depth = Infinity; // the oldest round that has been asked for by the button
let onChange;

/** Fetches until there is an answer, or a `{problem}` for a 404. Gives null once it is not wanted. */
async function fetchWhile(isWanted, path, onFailure) {
  while (isWanted()) {
    try {
      const response = await fetch(withCode(path));
      if (response.status === 403) return refuse(await response.text());
      const answer = response.ok ? await response.json() : { problem: await response.text() };
      if (response.ok || response.status === 404) return isWanted() ? answer : null;
      onFailure?.(answer.problem);
    } catch {
      onFailure?.(say("page.scoreboard.looking_for_rounds"));
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
  return null;
}

export function watchHistory(callback) {
  onChange = callback;
}

/** Drops all that is known, and any answer that is on its way. */
export function forget() {
  [list, replay, wanted] = [NOTHING, null, null];
  refreshes++;
  forgettings++;
}

/** Loads the newest page. Older ones stay if they join on to it, and are loaded again if not. */
export async function refresh() {
  const mine = ++refreshes;
  const page = await fetchWhile(() => mine === refreshes, "rounds", (problem) => {
    list = { ...list, problem };
    onChange();
  });
  if (!page) return;
  const joins = list.rounds[0]?.round >= page.oldest - 1 && list.oldest < page.oldest;
  const older = (round) => joins && round < page.oldest;
  list = {
    ...page,
    ...(joins ? { oldest: list.oldest, more: list.more } : {}),
    rounds: [...page.rounds, ...list.rounds.filter(({ round }) => older(round))],
    damaged: [...page.damaged, ...list.damaged.filter(older)],
  };
  wanted = null; // a round is saved again at each place, so its replay can grow
  onChange();
  while (mine === refreshes && list.more && list.oldest > depth) await loadOlder();
}

export async function loadOlder() {
  const [{ oldest }, mine] = [list, forgettings];
  const page = await fetchWhile(() => list.oldest === oldest && mine === forgettings, `rounds?before=${oldest}`);
  if (!page) return;
  depth = Math.min(depth, page.oldest);
  const [rounds, damaged] = [[...list.rounds, ...page.rounds], [...list.damaged, ...page.damaged]];
  list = { ...list, rounds, damaged, oldest: page.oldest, more: page.more };
  onChange();
}

export async function loadReplay(round) {
  if (!round || wanted?.round === round) return;
  const mine = (wanted = { round });
  const found = await fetchWhile(() => wanted === mine, `rounds/${round}`);
  if (!found) return;
  replay = { round, ...found };
  onChange();
}
