// Draws every seat's dice in a lane of its own, for a live round and a replay alike.

import { $, draw, make, measured, player, styled, tinted } from "./common.js";
import { die } from "./dice.js";
import { say } from "./words.js";

/** Makes a lane's place and time. A champion is called that, whatever their place in the last round. */
export const placing = ({ ordinal, time }, isChampion) =>
  isChampion
    ? make("span", "placing champion", make("b", "", say("page.shared.champion")))
    : make("span", "placing", make("b", "", ordinal), make("small", "", time));

function row(lane) {
  const tray = measured(make("div", "tray", ...lane.faces.map(() => make("span"))));
  tray.setAttribute("role", "img");
  styled(tray, { dice: lane.faces.length });
  return tinted(make("div", "lane", player(lane), tray, make("div", "score")), lane);
}

/** Lays the lanes out, in several columns if there are more than ten. */
function arrange(element, count) {
  const columns = count > 20 ? 3 : count > 10 ? 2 : 1;
  element.classList.toggle("crowd", columns > 1);
  styled(element, { columns, rows: Math.ceil(count / columns) });
}

export function showRace(element, lanes, { numerals, crowned }) {
  const seating = lanes.map(({ seat, name, level, faces }) => [seat, name, level, faces.length]);
  arrange(element, lanes.length);
  draw(element, seating, () => lanes.map(row));
  lanes.forEach((lane, index) => {
    const { faces, kept, slips } = lane;
    const progress = lane.progress?.text ?? "";
    const line = element.children[index];
    const tray = $(".tray", line);
    // Kept dice gather on the left, so that a lane fills up like a progress bar.
    const order = [...kept, ...[...faces.keys()].filter((at) => !kept.includes(at))];
    order.forEach((at, slot) => {
      const shown = [faces[at], slot < kept.length, numerals];
      draw(tray.children[slot], shown, () => [die(...shown)]);
    });
    tray.setAttribute("aria-label", progress && say("page.shared.progress", { progress }));
    line.classList.toggle("winner", lane.gold ?? lane.place === 1);
    const isChampion = crowned && lane.gold;
    draw($(".score", line), [lane.place, lane.time, progress, slips, isChampion], () => [
      placing(lane.place ? lane : { ordinal: progress, time: slips }, isChampion),
    ]);
  });
}
