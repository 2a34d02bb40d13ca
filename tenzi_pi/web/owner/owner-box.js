// The owner's tab for the box itself: its seats, its language, its config and its parts.

import { $, draw, make, tinted } from "./common.js";
import { ask, askTwice, restartBy, send, state } from "./owner-link.js";
import { closeSheet, field, tell } from "./tabs.js";
import { say } from "./words.js";

let config = null;
let edited = {}; // the texts that have been typed in, by their files' names

function seatRow({ name, colour }, index) {
  const seat = index + 1;
  const colours = { [colour]: { name: colour, colour }, ...config.colours };
  const badge = make("b", "badge", seat);
  const input = field(name, say("page.owner.seat_name", { seat }));
  const keys = new Set([...Object.keys(config.colours), colour]);
  const select = make("select", "", ...[...keys].map((key) => new Option(colours[key].name, key, false, key === colour)));
  select.setAttribute("aria-label", say("page.owner.seat_colour", { seat }));
  select.onchange = () => {
    tinted(badge, colours[select.value]);
    input.placeholder = config.colours[select.value]?.name ?? say("page.shared.seat", { seat });
  };
  select.onchange();
  return make("li", "row", badge, input, select);
}

function showFile() {
  const name = $("#file-name").value;
  $("#text").value = edited[name] ?? config.files[name];
}

export async function loadConfig() {
  const answer = await ask("config");
  if (!answer) return;
  [config, edited] = [answer, {}];
  $("#broken").hidden = !config.problem;
  $("#fold").open = Boolean(config.problem);
  $("#problem").textContent = config.problem;
  $("#last-good").hidden = !config.has_last_good;
  $("#seats").hidden = !config.seats.length;
  $("#seats ol").replaceChildren(...config.seats.map(seatRow));
  const names = Object.keys(config.files);
  $("#file-name").replaceChildren(...names.map((name) => new Option(name, name)));
  $("#file-name").hidden = names.length < 2;
  showFile();
}

export function showLanguage() {
  const { language, languages } = state;
  $("#speaks").hidden = !language;
  draw($("#language"), language, () =>
    Object.entries(languages).map(([code, name]) => new Option(name, code, false, code === language)),
  );
}

$("#language").onchange = async ({ target }) => {
  if (await send("language", { code: target.value })) tell(say("page.owner.language_set"));
  else target.value = state.language;
};

const typedSeats = () =>
  [...$("#seats ol").children].map((row) => ({ name: $("input", row).value, colour: $("select", row).value }));
const seatsDiffer = () => JSON.stringify(typedSeats()) !== JSON.stringify(config.seats);
const textDiffers = () => Object.entries(edited).some(([name, text]) => text !== config.files[name]);

/** Saves the seats or the text. If the other has been changed too, it first warns of that `loss`. */
function save(path, changes, loss) {
  const submit = () => {
    closeSheet(); // so that an error shows beside what it is about
    restartBy(path, { version: config.version, ...changes });
  };
  if (loss) askTwice(say("page.owner.save"), [loss], submit);
  else submit();
}

$("#seats").onsubmit = (event) => {
  event.preventDefault();
  if (seatsDiffer()) save("seats", { seats: typedSeats() }, textDiffers() && say("page.owner.loses_text"));
  else tell(say("page.owner.unchanged"));
};
$("#file-name").onchange = showFile;
$("#text").oninput = ({ target }) => (edited[$("#file-name").value] = target.value);
$("#editor").onsubmit = (event) => {
  event.preventDefault();
  save("config", { files: edited }, seatsDiffer() && say("page.owner.loses_seats"));
};
$("#last-good").onclick = () => restartBy("last-good", { version: config.version });
$("#find-parts").onclick = () =>
  askTwice(say("page.owner.find_parts"), [say("page.owner.parts_warning")], () =>
    restartBy("find-parts", {}, [say("page.owner.follow_panels")]),
  );
