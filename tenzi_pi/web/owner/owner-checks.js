// The owner's tab for doctor's checks. Faults come first, each with its fix.

import { $, make } from "./common.js";
import { ask } from "./owner-link.js";
import { say } from "./words.js";

const KINDS = {
  FAIL: ["FAIL", "✗", "page.owner.check_failed"],
  note: ["remark", "!", "page.owner.check_note"],
  ok: ["ok", "✓", "page.owner.check_ok"],
};

function row([verdict, text, fix]) {
  const [kind, sign, meaning] = KINDS[verdict];
  const mark = make("b", "mark", sign);
  mark.setAttribute("role", "img");
  mark.setAttribute("aria-label", say(meaning));
  const words = Object.assign(make("span", "words", text, make("small", "", fix)), { lang: "en" });
  return make("li", `row ${kind}`, mark, words);
}

export async function examine() {
  if ($("#examine").disabled) return;
  $("#examine").disabled = true;
  $("#verdict").textContent = say("page.owner.examining");
  $("#checks").replaceChildren();
  const checks = await ask("checks");
  $("#examine").disabled = false;
  const those = (verdict) => (checks ?? []).filter((check) => check[0] === verdict);
  const verdict = those("FAIL").length ? "page.owner.faults" : "page.owner.no_faults";
  $("#verdict").textContent = say(checks ? verdict : "page.owner.tab_checks");
  $("#checks").replaceChildren(...Object.keys(KINDS).flatMap(those).map(row));
}

$("#examine").onclick = examine;
