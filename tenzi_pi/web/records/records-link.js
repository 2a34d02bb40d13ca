// Asks the box for the records again and again, with the host's code if this page has it.

import { $, draw } from "./common.js";
import { keyHeader } from "./key.js";

const POLL_MS = 2000;
const PATIENCE_MS = 30000; // in a round, history is read slowly

export let code = new URLSearchParams(location.search).get("code") ?? "";
export const withCode = (path) => (code ? `${path}?${new URLSearchParams({ code })}` : path);
export const photoFinishOf = (round) => `${withCode("scoreboard")}#${round}`;

let version = ""; // of the records on show
let records = null;

/** Brings the records up to date, and gives the answer's status. Any failure takes them away. */
async function ask() {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), PATIENCE_MS);
  const headers = { ...keyHeader(), "If-None-Match": version };
  const response = await fetch(withCode("records.json"), { headers, cache: "no-store", signal: patience.signal });
  const { status } = response;
  if (status !== 304) records = response.ok ? await response.json() : null;
  version = records ? response.headers.get("ETag") : "";
  draw($(status === 403 ? "#why" : "#problem"), records ? "" : await response.text());
  $("#problem").hidden = Boolean(records) || status === 403;
  $("#locked").hidden = status !== 403;
  const hosts = response.headers.get("X-Host-Code");
  $("#to-host").hidden = !hosts;
  if (hosts && hosts !== code) {
    code = hosts;
    history.replaceState(null, "", withCode("records"));
  }
  return status;
}

/** Follows the records until the box refuses, since each try would use up one of this address's guesses. */
export async function follow(show) {
  for (let status; status !== 403; await new Promise((resolve) => setTimeout(resolve, POLL_MS))) {
    if (document.hidden && records) continue;
    status = await ask().catch(() => null);
    $("#offline").hidden = Boolean(status);
    show(records);
  }
}

$("#locked").onsubmit = (event) => {
  event.preventDefault();
  code = $("#typed").value.trim();
  location.assign(withCode("records"));
};
