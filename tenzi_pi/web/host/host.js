// The host's page. It shows what the box says, and sends commands back.

import { $, draw, make } from "./common.js";

const POLL_MS = 2000;
const PATIENCE_MS = 8000;
const LEVELS = { "": "Table's level", easy: "Easy", pick: "Pick", sharp: "Sharp" };
let code = location.pathname.split("/").pop();
let state;
let asked = 0; // so that an answer that has been overtaken is dropped
let locked = false;

function tell(text) {
  $("#notes").hidden = !text;
  draw($("#notes"), text);
}

/** Gives whether the box did it. */
async function ask(path, body) {
  const mine = ++asked;
  const patience = new AbortController();
  setTimeout(() => patience.abort(), PATIENCE_MS);
  try {
    const options = { method: body === undefined ? "GET" : "POST", body, signal: patience.signal };
    const response = await fetch(`${code}/${path}`, options);
    const answer = await (response.ok ? response.json() : response.text());
    $("#offline").hidden = true;
    if (response.ok && (mine === asked || answer.code !== code)) state = answer;
    if (body !== undefined || !response.ok) tell(response.ok ? answer.notes.join("\n") : answer);
    // Asking on with a wrong code would use up this phone's guesses.
    locked = response.status === 403 && response.url.endsWith(`/${code}/${path}`);
    show();
    return response.ok;
  } catch {
    $("#offline").hidden = false;
    return false;
  }
}

const send = (what, more = {}) => ask("party", JSON.stringify({ do: what, ...more }));

function button(text, onclick, className = "pill") {
  return Object.assign(make("button", className, text), { onclick });
}

function select(title, options, now, choose) {
  const element = make("select", "", ...options.map(([value, text]) => new Option(text, value)));
  element.setAttribute("aria-label", title);
  return Object.assign(element, {
    value: now,
    onchange: async () => (await choose(element.value)) || (element.value = now),
  });
}

function personRow({ person, name, level, head_start, present, where }) {
  const starts = Array.from({ length: 10 }, (_, dice) => [dice, dice ? `Head start ${dice}` : "No head start"]);
  const rename = () => {
    const typed = prompt("Name", name);
    if (typed) send("Rename", { person, name: typed });
  };
  return [
    button(make("span", "", make("bdi", "", name), " ", make("small", "", where)), rename, "name"),
    button(present ? "Remove" : "Bring back", () => send(present ? "Remove" : "BringBack", { person })),
    select(`${name}'s level`, Object.entries(LEVELS), level, (level) => send("SetLevel", { person, level: level || null })),
    select(`${name}'s head start`, starts, head_start, (dice) => send("SetHeadStart", { person, head_start: Number(dice) })),
  ];
}

function showPeople() {
  const { people } = state;
  draw($("#count"), people.filter((one) => one.present).length);
  // Row by row, so that a guest who arrives closes nobody else's open list.
  const list = $("#people");
  while (list.children.length > people.length) list.lastChild.remove();
  people.forEach((one, index) => {
    const row = list.children[index] ?? list.appendChild(make("li"));
    row.className = one.present ? "" : "left";
    draw(row, one, () => personRow(one));
  });
}

function showMenu() {
  draw($("#game"), state.title);
  const titles = state.menu.map(({ title }) => title);
  draw($("#menu"), titles, () => titles.map((title) => make("details", "", make("summary", "", title), make("div"))));
  state.menu.forEach(({ settings }, index) =>
    draw($("div", $("#menu").children[index]), settings, () =>
      settings.map(({ setting, title, choices, now }) =>
        make("label", "", title, select(title, choices, now, (choice) => send("Choose", { setting, choice }))),
      ),
    ),
  );
}

function showTournament() {
  const { score, heats, tournament } = state;
  $("#start").hidden = tournament;
  $("#running").hidden = !tournament;
  $("#results").hidden = !score?.rows.length;
  if (!$("#at-once").dataset.set) $("#at-once").value = $("#at-once").dataset.set = Math.max(2, state.wired);
  if (!tournament) return;
  const line = (label, names) => (names.length ? make("span", "", `${label}: ${names.join(", ")}`) : "");
  draw($("#now"), [score, state.waiting], () => [
    make("b", "", score.champions.length ? `Champion: ${score.champions.join(" and ")}` : score.title),
    line("Up", score.up),
    line("Next", score.next),
    make("span", "", state.waiting),
  ]);
  draw($("#heats"), heats, () =>
    [...heats].reverse().map(({ round, title, places, warning }) => {
      const again = () => confirm(warning) && send("Strike", { round });
      return make("li", "", make("span", "", title, make("br"), make("small", "", places)), button("Play again", again));
    }),
  );
}

function show() {
  $("main").hidden = $("#scoreboard").hidden = locked || !state;
  if (locked || !state) return;
  code = state.code; // a new party has a new one
  history.replaceState(null, "", code);
  $("#scoreboard").href = state.scoreboard;
  $("#results").href = `${code}/results.csv`;
  draw($("#guests"), state.guests);
  showTournament();
  showPeople();
  showMenu();
}

$("#start").onsubmit = (event) => {
  event.preventDefault();
  send("StartTournament", { at_once: $("#at-once").valueAsNumber, heats_each: $("#heats-each").valueAsNumber });
};
$("#add").onsubmit = async (event) => {
  event.preventDefault();
  if (await ask("people", $("#names").value)) $("#names").value = "";
};
$("#file").onchange = async ({ target }) => {
  if (target.files.length) await ask("people", target.files[0]);
  target.value = "";
};
$("#end").onclick = () => confirm("End the tournament? Its results are kept.") && send("EndTournament");
$("#new-party").onclick = () =>
  confirm("Start a new party? Everybody must join again. History is kept.") && send("NewParty");
$("#notes").onclick = () => tell("");

(async function poll() {
  await ask("party");
  if (!locked) setTimeout(poll, POLL_MS);
})();
