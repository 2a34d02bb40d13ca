// Shows the last round's photo finish over the phone's own page, which so keeps its seat.

import { $, draw, make } from "./common.js";
import { language, say } from "./words.js";

let path = null; // of the round that is offered
let opened = 0; // so that an answer which has been overtaken is dropped
let style;

/** Offers a round's photo finish, or with null none. One that is open closes if its round or a name in it changes. */
export function offerPhoto(photo, code) {
  const [round, names] = photo ?? [];
  const offered = round ? `rounds/${round}?code=${code}&language=${language}#${names}` : null;
  if (offered === path) return;
  path = offered;
  $("#to-photo").hidden = !path;
  close();
}

function close() {
  opened++;
  $("#finish").hidden = true;
  $("#photo").replaceChildren();
  draw($("#verdict"), "");
}

async function load() {
  style ??= document.head.appendChild(Object.assign(make("link"), { rel: "stylesheet", href: "static/photo.css" }));
  style.onerror = () => (style = style.remove());
  const [response, { photoFinish }] = await Promise.all([fetch(path), import("./photo.js")]);
  if (!response.ok) return [await response.text(), []];
  const round = await response.json();
  return [round.verdict, photoFinish(round)];
}

async function open() {
  const mine = ++opened;
  $("#finish").hidden = false;
  draw($("#verdict"), say("page.phone.fetching_photo"));
  const [words, rows] = await load().catch(() => [say("page.phone.no_photo"), []]);
  if (mine !== opened) return;
  draw($("#verdict"), words);
  $("#photo").replaceChildren(...rows);
}

$("#to-photo").onclick = open;
$("#from-photo").onclick = close;
