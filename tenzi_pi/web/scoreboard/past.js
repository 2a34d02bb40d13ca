// Holds what the scoreboard knows of history: the list of rounds, and the replay of one of them.

const RETRY_MS = 2000;
const NOTHING = { rounds: [], damaged: [], standings: [], more: false, covers: 0 };

export let list = NOTHING;
export let replay = null; // a past round, or {round, problem} if history does not have it
let wanted = null; // the round whose replay is on its way
let refreshes = 0; // so that an answer that has been overtaken is dropped
let onChange;

/** Fetches until there is an answer, or a `{problem}` for a 404. Gives null once it is not wanted. */
async function fetchWhile(isWanted, path, onFailure) {
  while (isWanted()) {
    try {
      const response = await fetch(path);
      const answer = response.ok ? await response.json() : { problem: await response.text() };
      if (response.ok || response.status === 404) return isWanted() ? answer : null;
      onFailure?.(answer.problem);
    } catch {
      onFailure?.("Looking for past rounds…");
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
}

/** Loads the newest page. Older ones that were loaded stay, as long as they join on to it. */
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
    covers: page.more ? page.rounds.length : 0,
  };
  wanted = null; // a round is saved again at each place, so its replay can grow
  onChange();
}

export async function loadOlder() {
  const { oldest } = list;
  const page = await fetchWhile(() => list.oldest === oldest, `rounds?before=${oldest}`);
  if (!page) return;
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
