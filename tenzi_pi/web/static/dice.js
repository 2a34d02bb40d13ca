import { make, styled } from "./common.js";

// Which cells of a three-by-three grid hold a pip.
const PIPS = ["", "4", "26", "246", "0268", "02468", "023568"];

/** Makes one die. A face of 0 is a die in the air. */
export function die(face, kept, numerals) {
  const element = make("i", `die ${kept ? "kept" : face ? "loose" : "flying"}`);
  if (numerals) element.append(face || "");
  for (const cell of numerals ? "" : PIPS[face]) {
    element.append(styled(make("i", "pip"), { x: cell % 3, y: Math.floor(cell / 3) }));
  }
  return element;
}
