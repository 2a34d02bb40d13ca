// Keys and fingers, as button edges that carry the time of the browser's own event.

// By position, and spread out so that several people fit round one keyboard.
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
const labels = { Escape: "Esc", ArrowLeft: "←", ArrowRight: "→", Comma: ",", Period: "." };
const held = new Map(); // the button under each key or finger
let lastEdgeAt = -Infinity;
let send;

const codeOf = ({ dataset }) => KEYS[dataset.seat][dataset.button];
const everyButton = () => [...document.querySelectorAll("[data-button]")];
const isDown = (button) => [...held.values()].includes(button);

export function keyLabel(seat, button) {
  const code = KEYS[seat][button];
  return labels[code] ?? code.at(-1);
}

function report(button, down, at) {
  lastEdgeAt = at;
  button.classList.toggle("down", down);
  send({ at, seat: Number(button.dataset.seat), button: button.dataset.button, down });
}

function press(source, button, at) {
  if (held.has(source)) return;
  if (!isDown(button)) report(button, true, at);
  held.set(source, button);
}

function release(source, at) {
  const button = held.get(source);
  if (held.delete(source) && !isDown(button)) report(button, false, at);
}

function releaseAll() {
  for (const source of held.keys()) release(source, performance.now());
}

export function wireButtons(sender, onRelabel) {
  send = sender;

  function learn(code, printed) {
    if (printed?.length !== 1 || code.startsWith("Digit")) return;
    const label = printed.toUpperCase();
    if (labels[code] === label) return;
    labels[code] = label;
    onRelabel();
  }
  // Only some browsers tell the layout. The others give it away a key at a time.
  navigator.keyboard?.getLayoutMap?.().then(
    (layout) => layout.forEach((printed, code) => learn(code, printed)),
    () => {},
  );

  addEventListener("keydown", (event) => {
    // macOS reports no key as released while Command is down.
    if (event.metaKey) releaseAll();
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const activates = event.key === "Enter" || event.key === " ";
    const button = activates
      ? event.target.closest?.("[data-button]")
      : everyButton().find((one) => codeOf(one) === event.code);
    if (!button) return;
    event.preventDefault();
    if (event.repeat) return;
    press(event.code, button, event.timeStamp);
    if (!activates && !event.shiftKey) learn(event.code, event.key);
  });
  addEventListener("keyup", (event) => release(event.code, event.timeStamp));

  addEventListener("pointerdown", (event) => {
    const button = event.target.closest?.("[data-button]");
    if (button && event.button === 0) press(event.pointerId, button, event.timeStamp);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, (event) => release(event.pointerId, event.timeStamp));
  }
  // A screen reader or a switch sends a click and nothing else.
  addEventListener("click", (event) => {
    const button = event.target.closest?.("[data-button]");
    if (!button || event.detail || event.timeStamp - lastEdgeAt < 50) return;
    press("click", button, event.timeStamp);
    release("click", event.timeStamp);
  });
  addEventListener("contextmenu", (event) => {
    if (event.target.closest?.("[data-button]")) event.preventDefault();
  });
  addEventListener("blur", releaseAll);
  document.addEventListener("visibilitychange", releaseAll);
}
