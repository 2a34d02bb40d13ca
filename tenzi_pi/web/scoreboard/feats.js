// Draws the round's new bests, records and stars, each with everybody who earned it.

import { draw, make, who } from "./common.js";

const FEW = 3; // more names than this are written smaller, to leave room for the lanes

export function showFeats(element, lanes) {
  const earners = lanes.filter((lane) => lane.feat).sort((one, other) => (one.place ?? 99) - (other.place ?? 99));
  const groups = new Map();
  for (const { feat, celebrates, seat, name, colour } of earners) {
    const key = `${celebrates} ${feat}`;
    if (!groups.has(key)) groups.set(key, { feat, celebrates, seats: [] });
    groups.get(key).seats.push({ seat, name, colour });
  }
  const shown = [...groups.values()];
  draw(element, shown, () =>
    shown.map(({ feat, celebrates, seats }) => make("p", celebrates ? "feat new" : "feat", make("b", "", feat), ...seats.map(who))),
  );
  element.classList.toggle("many", earners.length > FEW);
  element.hidden = !earners.length;
}
