// Gives the box the party's code from this page's address, and asks for one if the box wants it.

import { $ } from "./common.js";
import { connect } from "./socket.js";

const PATIENCE_MS = 12000;
const code = new URLSearchParams(location.search).get("code");
let stop = null; // until the box refuses, this ends all that the page is doing

export const withCode = (path) => (code ? `${path}${path.includes("?") ? "&" : "?"}${new URLSearchParams({ code })}` : path);

/** Shows the form with the box's reason, or hides it if there is none. */
export function askForCode(why) {
  if (!stop) return;
  $("#code").hidden = !why;
  $("#why").textContent = why;
}

/** Leaves only the form. Nothing more is asked, since each try would use up one of this address's guesses. */
export function refuse(why) {
  askForCode(why);
  stop?.();
  stop = null;
  document.body.classList.add("refused");
  $("#invitation").hidden = false;
}

async function isLetIn() {
  const request = new AbortController();
  setTimeout(() => request.abort(), PATIENCE_MS);
  const response = stop && (await fetch(withCode("access"), { signal: request.signal }));
  if (response?.status === 403) refuse(await response.text());
  return Boolean(stop);
}

/** Follows the live table, for as long as the box lets this page in. */
export function follow({ onRefused, ...handlers }) {
  stop = () => {
    connection.close();
    onRefused();
  };
  const connection = connect(withCode("live"), { ...handlers, mayOpen: isLetIn });
}

$("#code").onsubmit = (event) => {
  event.preventDefault();
  history.replaceState(null, "", `?${new URLSearchParams({ code: $("#typed").value.trim() })}${location.hash}`);
  location.reload();
};
