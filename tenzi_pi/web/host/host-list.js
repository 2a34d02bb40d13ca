// Adds people. A list is shown as a preview first, and nothing happens until the host confirms it.

import { $, make } from "./common.js";
import { ask } from "./host-link.js";
import { send } from "./host-parts.js";
import { field, openSheet, tell } from "./tabs.js";
import { say } from "./words.js";

const asRegulars = () => $("#as-regulars").checked;

function add(names) {
  const command = asRegulars() ? { do: "Add", names, regular: true } : { do: "AddList", names };
  send(command, { then: () => $("#add").reset() });
}

function columnChoice(title, { headings, rows }, now, none) {
  const sample = rows.find((row) => row.ticked) ?? rows[0];
  const options = headings.map((heading, at) => new Option(heading || say("page.host.column", { number: at + 1, sample: sample.cells[at] }), at));
  const select = make("select", "", ...(none ? [new Option(none, "")] : []), ...options);
  select.value = now ?? "";
  return make("label", "", title, select);
}

function listedRow({ cells, name, ticked, note }) {
  const written = cells.filter(Boolean).join(" · ");
  const tick = Object.assign(field("", say("page.host.add_name", { name: name || written })), { type: "checkbox", checked: ticked });
  const typed = field(name, say("page.host.name_for_row", { row: written }));
  typed.oninput = () => (tick.checked = true);
  const source = written === name ? "" : make("small", "", make("bdi", "", written.slice(0, 80)));
  return make("li", "row listed", tick, typed, source, note ? make("small", ticked ? "doubt" : "", note) : "");
}

function showPreview(list, preview) {
  const { headings, columns, is_certain, rows } = preview;
  const choices = [columnChoice(say("page.host.names_from"), preview, columns[0]), columnChoice(say("page.host.followed_by"), preview, columns[1], say("page.host.no_column"))];
  const chooser = make("div", "card", is_certain ? "" : make("p", "doubt", say("page.host.check_columns")), ...choices);
  chooser.onchange = () => read(list, new Set(choices.map((one) => $("select", one).value).filter(Boolean)));
  const people = make("ol", "", ...rows.map(listedRow));
  const ticked = () => [...people.querySelectorAll(":checked + input")].map((input) => input.value);
  const submit = () => (ticked().length ? add(ticked()) : tell(say("page.host.tick_one")));
  const lasting = asRegulars() ? make("p", "doubt", say("page.host.will_be_regulars")) : "";
  openSheet(say("page.host.check_list"), [lasting, headings.length > 1 ? chooser : "", people], { verb: say("page.host.add"), submit });
  people.oninput = () => ($("#sheet-buttons .gold").textContent = say("page.host.add_count", { count: ticked().length }));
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
