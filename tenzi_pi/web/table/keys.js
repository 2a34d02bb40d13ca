// Says which key works each of the table's buttons, and what the keyboard prints on that key.

import { say } from "./words.js";

// Keys go by position, and are spread out so that several people fit round one keyboard.
const KEYS = {
  0: { menu: "Escape" },
  1: { roll: "KeyA", tenzi: "KeyS" },
  2: { roll: "KeyK", tenzi: "KeyL" },
  3: { roll: "KeyV", tenzi: "KeyB" },
  4: { roll: "ArrowLeft", tenzi: "ArrowRight" },
  5: { roll: "Digit1", tenzi: "Digit2" },
  6: { roll: "Digit9", tenzi: "Digit0" },
  7: { roll: "KeyT", tenzi: "KeyY" },
  8: { roll: "Comma", tenzi: "Period" },
};
const labels = { Escape: say("page.table.escape_key"), ArrowLeft: "←", ArrowRight: "→", Comma: ",", Period: "." };

export function keyLabel(seat, button) {
  const code = KEYS[seat][button];
  return labels[code] ?? code.at(-1);
}

/** Finds the button on the page that a key works, if there is one. */
export function buttonFor(code) {
  const buttons = [...document.querySelectorAll("[data-button]")];
  return buttons.find(({ dataset }) => KEYS[dataset.seat][dataset.button] === code);
}

/** Learns the labels of this keyboard's layout, and calls `onChange` for each new one. */
export function learnLabels(onChange) {
  function learn(printed, code) {
    if (printed?.length !== 1 || code.startsWith("Digit") || labels[code] === printed.toUpperCase()) return;
    labels[code] = printed.toUpperCase();
    onChange();
  }
  // Only some browsers tell the layout. The others give it away a key at a time.
  navigator.keyboard?.getLayoutMap?.().then((layout) => layout.forEach(learn), () => {});
  addEventListener("keydown", ({ key, code, shiftKey, ctrlKey, metaKey, altKey }) => {
    if (!(shiftKey || ctrlKey || metaKey || altKey)) learn(key, code);
  });
}
