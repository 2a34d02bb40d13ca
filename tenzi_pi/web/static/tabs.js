// What the host's page and the owner's are made of: tabs, a message, and a sheet that asks one thing.

import { $, draw, make } from "./common.js";
import { say } from "./words.js";

const MESSAGE_MS = 7000;
const tabs = [...$("#tabs").children];
const underSheet = document.querySelectorAll("main, footer > button, #tabs");
let scrolled = 0;
let messageTimer;

export const name = (text) => make("bdi", "", text);
export const words = (title, ...detail) => make("span", "words", name(title), make("small", "", ...detail));

/** Makes a button. `label` tells it from its like, for those who cannot see the row that it is in. */
export function button(text, onclick, kind = "", label = null) {
  const element = Object.assign(make("button", `pill ${kind}`, text), { type: "button", onclick });
  if (label) element.setAttribute("aria-label", label);
  return element;
}

export const rowButton = (onclick, ...content) =>
  Object.assign(make("button", "row", ...content), { type: "button", onclick });

export function field(value, label) {
  const input = Object.assign(make("input"), { value, autocomplete: "off" });
  input.setAttribute("aria-label", label);
  return input;
}

/** Shows a message at the foot. One that `stays` is there until the next. */
export function tell(text, stays = false) {
  $("#message").hidden = !text;
  draw($("#message"), text);
  clearTimeout(messageTimer);
  if (text && !stays) messageTimer = setTimeout(tell, MESSAGE_MS, "");
}

/** Shows the tab that the address names, or else the first, and gives its name. */
export function showTab() {
  const open = tabs.find((tab) => tab.hash === location.hash) ?? tabs[0];
  for (const tab of tabs) {
    tab.setAttribute("aria-current", tab === open);
    $(`#tab-${tab.hash.slice(1)}`).hidden = tab !== open;
  }
  return open.hash.slice(1);
}

export function whenTabIsChosen(show) {
  for (const tab of tabs) {
    tab.onclick = (event) => {
      event.preventDefault();
      history.replaceState(null, "", tab.hash);
      tell("");
      show();
      $("main").scrollTop = 0;
    };
  }
}

/** Shows a sheet in the place of the tabs. With `submit`, it has a main button of that `verb`. */
export function openSheet(title, body, { verb, submit, back = closeSheet } = {}) {
  if ($("#sheet").hidden) scrolled = $("main").scrollTop;
  tell("");
  $("#sheet-title").replaceChildren(name(title));
  $("#sheet-body").replaceChildren(...body);
  const main = submit ? [make("button", "pill gold", verb)] : [];
  $("#sheet-buttons").replaceChildren(button(submit ? say("page.shared.cancel") : say("page.shared.back"), () => back()), ...main);
  $("#sheet").onsubmit = (event) => {
    event.preventDefault();
    submit?.();
  };
  for (const part of underSheet) part.hidden = true;
  $("#sheet").hidden = false;
  $("#sheet .card").scrollTop = 0;
  $("#sheet-title").focus();
}

export function closeSheet() {
  if ($("#sheet").hidden) return;
  $("#sheet").hidden = true;
  $("#sheet-body").replaceChildren();
  for (const part of underSheet) part.hidden = false;
  $("main").scrollTop = scrolled;
}
