// Shows the QR codes that let phones in. The box gives them only to a screen that may show them.

import { askForCode, withCode } from "./access.js";
import { $, make } from "./common.js";

let asked;

function picture(rows) {
  const canvas = Object.assign(make("canvas"), { width: rows.length + 8, height: rows.length + 8 });
  const context = canvas.getContext("2d");
  context.fillStyle = "#fff";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.fillStyle = "#000";
  rows.forEach((row, y) => [...row].forEach((mark, x) => mark === "1" && context.fillRect(x + 4, y + 4, 1, 1)));
  return canvas;
}

/** Fetches and shows the codes. `invitation` changes when they do, and is null with phones off. */
export async function showInvitation(invitation) {
  if (invitation === asked) return;
  asked = invitation;
  $("#invitation").hidden = !invitation;
  if (!invitation) return;
  try {
    const response = await fetch(withCode("invitation"));
    const steps = response.ok ? await response.json() : [];
    askForCode(response.ok ? "" : await response.text());
    $("#steps").replaceChildren(
      ...steps.map(({ title, words, qr }) =>
        make("figure", "", picture(qr), make("figcaption", "", make("b", "", title), words)),
      ),
    );
  } catch {
    asked = null;
  }
}
