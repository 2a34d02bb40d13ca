// Adds people. A list is shown as a preview first, and nothing happens until the host confirms it.

import { $, make } from "./common.js";
import { ask, tell } from "./host-link.js";
import { field, openSheet, send } from "./host-parts.js";

const add = (names) => send({ do: "AddList", names }, { then: () => ($("#names").value = "") });

function columnChoice(title, { headings, rows }, now, none) {
  const sample = rows.find((row) => row.ticked) ?? rows[0];
  const options = headings.map((heading, at) => new Option(heading || `Column ${at + 1}: ${sample.cells[at]}`, at));
  const select = make("select", "", ...(none ? [new Option(none, "")] : []), ...options);
  select.value = now ?? "";
  return make("label", "", title, select);
}

function listedRow({ cells, name, ticked, note }) {
  const written = cells.filter(Boolean).join(" · ");
  const tick = Object.assign(field("", `Add ${name || written}`), { type: "checkbox", checked: ticked });
  const typed = field(name, `Name for ${written}`);
  typed.oninput = () => (tick.checked = true);
  const source = written === name ? "" : make("small", "", make("bdi", "", written.slice(0, 80)));
  return make("li", "row listed", tick, typed, source, note ? make("small", ticked ? "doubt" : "", note) : "");
}

function showPreview(list, preview) {
  const { headings, columns, is_certain, rows } = preview;
  const choices = [columnChoice("Names from", preview, columns[0]), columnChoice("Followed by", preview, columns[1], "Nothing")];
  const chooser = make("div", "card", is_certain ? "" : make("p", "doubt", "Check that these columns hold the names."), ...choices);
  chooser.onchange = () => read(list, new Set(choices.map((one) => $("select", one).value).filter(Boolean)));
  const people = make("ol", "", ...rows.map(listedRow));
  const ticked = () => [...people.querySelectorAll(":checked + input")].map((input) => input.value);
  const submit = () => (ticked().length ? add(ticked()) : tell("Tick at least one name."));
  openSheet("Check the list", [headings.length > 1 ? chooser : "", people], { verb: "Add", submit });
  people.oninput = () => ($("#sheet-buttons .gold").textContent = `Add ${ticked().length}`);
  people.oninput();
}

async function read(list, columns = []) {
  const preview = await ask(`people?${[...columns].map((at) => `column=${at}`).join("&")}`, list);
  if (!preview) return;
  const [{ name, ticked, note }, ...more] = preview.rows;
  // One name that goes in just as it was typed has been seen already.
  if (!more.length && ticked && !note && name === list.trim?.()) add([name]);
  else showPreview(list, preview);
}

$("#add").onsubmit = (event) => {
  event.preventDefault();
  read($("#names").value);
};
$("#file").onchange = async ({ target }) => {
  if (target.files.length) await read(target.files[0]);
  target.value = "";
};
