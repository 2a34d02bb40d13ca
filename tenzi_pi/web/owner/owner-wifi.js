// The owner's tab for Wi-Fi: where the box is, the networks in range, and its country.

import { $, draw, make } from "./common.js";
import { ask, code, paragraphs, pause, send, state, whileAway } from "./owner-link.js";
import { name, openSheet, rowButton, tell, words } from "./tabs.js";
import { language, say, sayAround } from "./words.js";

const FOLLOW_MS = 5000;
const FOLLOW_TIMES = 36;

let countries = null;
let joining = null; // the network that the box is trying

const named = (id, network) => sayAround(id, [name(network)]);

function waysToTheBox() {
  const address = make("p", "address", `http://${state.host_name}:${location.port}/${code}`);
  return [...paragraphs(say("page.owner.afterwards")), address, ...paragraphs(say("page.owner.if_wrong"))];
}

function show({ has_radio, country, joined, nearby, failure }) {
  const isOn = has_radio && Boolean(country);
  const without = !has_radio ? "page.owner.no_radio" : country ? "page.owner.not_joined" : "page.owner.no_country";
  const headline = joining ? named("page.owner.joining", joining.name) : joined ? named("page.owner.joined", joined) : [say(without)];
  $("#joined").replaceChildren(...headline);
  $("#failure").textContent = failure && say("page.owner.failed", { why: failure });
  $("#hidden-network").hidden = !isOn;
  $("#scan").hidden = has_radio && !isOn;
  $("#country").hidden = !has_radio;
  $("#country button").classList.toggle("gold", !country);
  draw($("#nearby"), nearby, () =>
    nearby.map((network) => {
      const about = say(network.locked ? "page.owner.locked" : "page.owner.unlocked", network);
      return make("li", "", rowButton(() => offer(network), words(network.name, about)));
    }),
  );
  draw($("#countries"), [country, Boolean(countries)], () => {
    const sorted = Object.entries(countries ?? {}).sort(([, one], [, other]) => one.localeCompare(other, language));
    return [new Option("", ""), ...sorted.map(([key, title]) => new Option(title, key, false, key === country))];
  });
}

export async function loadWifi() {
  const [wifi, listed] = await Promise.all([ask("wifi"), countries ?? ask("countries")]);
  countries = listed;
  if (wifi) show(wifi);
  return wifi;
}

function labelled(id, text) {
  const input = Object.assign(make("input"), { id, autocomplete: "off", spellcheck: false });
  for (const help of ["autocapitalize", "autocorrect"]) input.setAttribute(help, "off");
  return [Object.assign(make("label", "", text), { htmlFor: id }), input];
}

/** Asks for what it takes to join a network that is in range, or with none a hidden one. */
function offer(network) {
  const fields = [
    ...(network ? [] : labelled("network", say("page.owner.network_name"))),
    ...(network?.locked === false ? [] : labelled("password", say("page.owner.password"))),
  ];
  openSheet(network?.name ?? say("page.owner.hidden_network"), [...fields, ...waysToTheBox()], {
    verb: say("page.owner.join"),
    submit: () => join({ name: network?.name ?? $("#network").value, password: $("#password")?.value ?? "" }),
  });
}

/** Has the box try a network, and follows that for as long as this phone can reach it. */
async function join(network) {
  if (!(await send("wifi", network))) return;
  joining = network;
  const advice = waysToTheBox();
  whileAway(() => advice);
  $("#joined").replaceChildren(...named("page.owner.joining", network.name));
  $("#failure").textContent = "";
  for (let left = FOLLOW_TIMES; left && state; left--) {
    await pause(FOLLOW_MS);
    const wifi = await ask("wifi?idle");
    if (joining !== network) return;
    if (!wifi) continue;
    if (wifi.failure || wifi.joined === network.name || left === 1) joining = null;
    show(wifi);
    if (!joining) return whileAway(() => []);
  }
  joining = null;
}

$("#hidden-network").onclick = () => offer(null);
$("#scan").onclick = async () => {
  tell(say("page.owner.one_moment"), true);
  if (await loadWifi()) tell("");
};
$("#country").onsubmit = async (event) => {
  event.preventDefault();
  if ((await send("country", { code: $("#countries").value })) && (await loadWifi())) tell(say("page.owner.country_set"));
};
