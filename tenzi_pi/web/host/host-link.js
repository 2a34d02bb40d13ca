// Speaks to the box for the host's page, and tells the host what it answers.

import { $, draw } from "./common.js";
import { keepKey, keyHeader } from "./key.js";
import { tell } from "./tabs.js";
import { followLanguage } from "./words.js";

const POLL_MS = 1000;
const PATIENCE_MS = 8000;

export let state = null;
export const wanted = { rounds: 20 };
let code = location.pathname.split("/").pop();
let asked = 0; // so that a state that has been overtaken is dropped
let onChange;
let isLocked = false;

/** Gives the box's answer. If it refuses or is away, that is shown, and the answer is null. */
export async function ask(path, body) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), PATIENCE_MS);
  try {
    const method = body === undefined ? "GET" : "POST";
    const response = await fetch(`${code}/${path}`, { method, body, headers: keyHeader(), signal: patience.signal });
    const answer = await (response.ok ? response.json() : response.text());
    const isAway = response.status === 404 && path.startsWith("party?"); // phones are switched off
    $("#offline").hidden = !isAway;
    if (response.status === 403) lock(answer);
    else if (!response.ok && !isAway) tell(answer);
    return response.ok ? answer : null;
  } catch {
    $("#offline").hidden = false;
    return null;
  } finally {
    clearTimeout(timer);
  }
}

/** Stops asking, since to go on with a wrong code would use up this phone's guesses. */
function lock(why) {
  [isLocked, state] = [true, null];
  draw($("#locked p"), why);
  $("#locked").hidden = false;
  onChange();
}

/** Gets the box's state, after sending it a command if there is one. `flags` go in the query. */
export async function exchange(command, flags = "") {
  const mine = ++asked;
  const answer = await ask(`party?rounds=${wanted.rounds}${flags}`, command && JSON.stringify(command));
  if (answer && mine === asked) {
    state = answer;
    if (code !== state.code) history.replaceState(null, "", state.code + location.hash);
    code = state.code;
    keepKey(state.key);
    followLanguage(state.language);
    onChange();
  }
  return answer;
}

export async function follow(callback) {
  onChange = callback;
  while (!isLocked) {
    if (!document.hidden || !state) await exchange();
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}
