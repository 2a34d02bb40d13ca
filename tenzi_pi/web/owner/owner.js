// The owner's page. It asks the box for what a tab shows only when that tab is opened.

import { $ } from "./common.js";
import "./owner-backup.js";
import { loadConfig, showLanguage } from "./owner-box.js";
import { examine } from "./owner-checks.js";
import { closePage, follow, state } from "./owner-link.js";
import { loadWifi } from "./owner-wifi.js";
import { closeSheet, showTab, whenTabIsChosen } from "./tabs.js";

const LOADS = { wifi: loadWifi, checks: examine };
const openTab = () => LOADS[showTab()]?.();

whenTabIsChosen(openTab);
$("#close").onclick = closePage;
$("#locked").onsubmit = (event) => {
  event.preventDefault();
  location.assign($("#code").value.trim().toUpperCase());
};
follow((isFresh) => {
  if (!state) closeSheet();
  $("footer").hidden = $("#close").hidden = !state;
  $("main").hidden = !state || !$("#sheet").hidden;
  if (!state) return;
  $("#in-round").hidden = !state.in_round;
  showLanguage();
  if (!isFresh) return;
  loadConfig();
  openTab();
});
