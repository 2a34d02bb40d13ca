// Draws a goal as a panel does: wanted dice as outlines to fill, a sum to reach, and stages as steps.

import { make, styled } from "./common.js";
import { die } from "./dice.js";

const MOST_DRAWN = 2; // an outline for more dice than this has a count instead

const between = (parts, sign) => parts.flatMap((part, index) => (index ? [sign, part] : [part]));

function wanted(face, isKept, numerals) {
  const element = die(face, isKept, numerals);
  element.classList.remove("flying"); // here a die with no face is one whose face is still open
  return element;
}

function outline([faces, have, of], numerals, either) {
  if (!of) return [make("i", "die unwanted")];
  if (faces.length < 2 && of <= MOST_DRAWN) {
    return Array.from({ length: of }, (_, index) => wanted(faces[0] ?? 0, index < have, numerals));
  }
  const choices = (faces.length ? faces : [0]).map((face) => wanted(face, have === of, numerals));
  return [make("span", "choice", ...between(choices, either), make("b", "", `×${of - have || of}`))];
}

function wantedParts({ groups, total, so_far, bound, either, numerals }) {
  const sets = groups.map((group) => group.flatMap((one) => outline(one, numerals, either)));
  if (!total) return sets.map((dice) => make("span", "set", ...dice));
  if (sets.length) return [make("span", "set", ...between(sets[0], "+"), make("b", "", `= ${total}`))];
  const bar = styled(make("i", "bar"), { share: Math.min(1, so_far / total) });
  return [make("span", "sum", String(so_far), bar, make("b", "", total), bound)];
}

function steps({ done, of }) {
  const step = (_, index) => styled(make("i", index < done ? "met" : ""), { share: (index + 1) / of });
  return make("span", "steps", ...Array.from({ length: of }, step));
}

/** Makes the parts of a goal. `stages` is the hand's progress, if the goal has several. */
export const goalParts = (goal, stages) => [
  goal ? make("div", goal.is_picture ? "picture" : "", ...wantedParts(goal)) : "",
  stages ? steps(stages) : "",
];
