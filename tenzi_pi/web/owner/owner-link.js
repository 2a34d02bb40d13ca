// Speaks to the box for the owner's page, and covers the page while the box is away.

import { $, draw, make } from "./common.js";
import { closeSheet, openSheet, tell } from "./tabs.js";
import { say } from "./words.js";

const POLL_MS = 2000;
const POLL_PATIENCE_MS = 6000;
const RESTART_PATIENCE_MS = 120000;

export const code = location.pathname.slice(1);
export let state = null;
let onChange;
let isOver = false;
let isSending = false; // so that a doubled tap does nothing twice
let wasUsed = true; // since the last poll. Polling alone does not keep the page open
let restart = null; // the one that is awaited
let awayLines = () => [];

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const paragraphs = (...texts) => texts.map((text) => make("p", "", text));

/** Adds to what the page says while it cannot reach the box. */
export function whileAway(lines) {
  awayLines = lines;
}

function cover(title, ...lines) {
  $("#offline").hidden = !title;
  draw($("#offline"), [title, lines.map((line) => line.textContent)], () => [make("b", "", title), ...lines]);
}

/** Stops asking, since to go on with a wrong code would use up this phone's guesses. */
function lock(why) {
  [isOver, state] = [true, null];
  cover("");
  draw($("#locked p"), why);
  $("#locked").hidden = false;
  onChange();
}

/** Gives what `read` makes of the box's answer. A refusal is shown, and gives null. */
async function request(path, options, read = (response) => response.json()) {
  const response = await fetch(`${code}/${path}`, { cache: "no-store", ...options });
  if (response.ok) return read(response);
  const why = await response.text();
  if (response.status === 403) lock(why);
  else tell(why, true);
  return null;
}

/** Asks the box, and sends it any `body`, which is a file or else goes as JSON. Gives null if that fails. */
export async function ask(path, body, read) {
  const options = body && { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  try {
    return await request(path, options, read);
  } catch {
    if (!path.endsWith("?idle")) tell(say("page.owner.no_answer"), true);
    return null;
  }
}

/** Sends a change, and says meanwhile that it is on its way. */
export async function send(path, body) {
  if (isSending) return null;
  isSending = true;
  tell(say("page.owner.one_moment"), true);
  const answer = await ask(path, body);
  isSending = false;
  if (answer) {
    tell("");
    closeSheet();
  }
  return answer;
}

/** Sends a change that restarts the game, and waits for the box. `lines` say what happens meanwhile. */
export async function restartBy(path, body, lines = [say("page.shared.comes_back")]) {
  const { run } = state;
  if (!(await send(path, body))) return;
  restart = { run, since: Date.now() };
  cover(say("page.owner.restarting"), ...paragraphs(...lines, say("page.owner.way_back")));
}

/** Asks for a second time, in a sheet, before something is done. */
export const askTwice = (verb, lines, submit) => openSheet(verb, paragraphs(...lines), { verb, submit });

export async function closePage() {
  if (await send("close", {})) lock(say("page.owner.closed"));
}

async function poll() {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), POLL_PATIENCE_MS);
  const path = wasUsed ? "state" : "state?idle";
  wasUsed = false;
  try {
    return await request(path, { signal: patience.signal });
  } catch {
    if (!restart && !isOver) cover(say("page.shared.looking"), ...awayLines(), ...paragraphs(say("page.owner.way_back")));
    return null;
  } finally {
    clearTimeout(timer);
  }
}

function take(answer) {
  const isFresh = !state || Boolean(restart && answer.run !== restart.run);
  if (restart && !isFresh && Date.now() < restart.since + RESTART_PATIENCE_MS) return;
  if (restart) tell(isFresh ? say("page.owner.restarted") : say("page.owner.not_restarted"), !isFresh);
  [state, restart] = [answer, null];
  cover("");
  onChange(isFresh);
}

/** Calls back with each state, and with whether the box has just been reached or restarted. */
export async function follow(callback) {
  onChange = callback;
  if (!code) lock("");
  for (const use of ["click", "input"]) addEventListener(use, () => (wasUsed = true));
  while (!isOver) {
    const answer = document.hidden && state ? null : await poll();
    if (answer && !isOver) take(answer);
    await pause(POLL_MS);
  }
}
