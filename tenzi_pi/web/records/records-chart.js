// Draws a regular's best times as they fell. They are evenly spaced, since a Pi's clock may be wrong.

import { photoFinishOf } from "./records-link.js";
import { say } from "./words.js";

const [WIDTH, HEIGHT, EDGE] = [120, 40, 6];

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** Makes the chart of two times or more, each of which links to its photo finish. */
export function chart(times) {
  const last = times.length - 1;
  const [slowest, quickest] = [times[0].ns, times[last].ns];
  const range = Math.max(slowest - quickest, slowest / 2); // so that a small gain looks small
  const points = times.map(({ ns }, index) => [
    EDGE + ((WIDTH - 2 * EDGE) * index) / last,
    EDGE + ((HEIGHT - 2 * EDGE) * (slowest - ns)) / range,
  ]);
  const dots = points.map(([cx, cy], index) => {
    const title = shape("title", {}, say("page.records.point", times[index]));
    return shape("a", { href: photoFinishOf(times[index].round) }, title, shape("circle", { cx, cy, r: index === last ? 4.5 : 2.8 }));
  });
  return shape("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}` }, shape("polyline", { points: points.join(" ") }), ...dots);
}
