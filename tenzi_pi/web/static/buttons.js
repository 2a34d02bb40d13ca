// Turns touches, clicks and keys on a page's `[data-button]` elements into presses and releases.

/**
 * Calls `onEdge(button, down, at)` with the time of the browser's own event. Every press counts,
 * since two thumbs may drum on one button. A release counts when the last of them has gone.
 * `buttonFor(code)` may give the button that a key works.
 */
export function watchButtons(onEdge, buttonFor) {
  const held = new Map(); // the button under each key or pointer
  const buttonAt = (event) => event.target.closest?.("[data-button]");
  let lastEdgeAt = -Infinity;

  function report(button, down, at) {
    lastEdgeAt = at;
    button.classList.toggle("down", down);
    onEdge(button, down, at);
  }

  function press(source, button, at) {
    release(source, at); // in case the browser lost that
    held.set(source, button);
    report(button, true, at);
  }

  function release(source, at) {
    const button = held.get(source);
    if (held.delete(source) && ![...held.values()].includes(button)) report(button, false, at);
  }

  function releaseAll() {
    for (const source of held.keys()) release(source, performance.now());
  }

  addEventListener("keydown", (event) => {
    // macOS reports no key as released while Command is down.
    if (event.metaKey) releaseAll();
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const button = event.key === "Enter" || event.key === " " ? buttonAt(event) : buttonFor?.(event.code);
    if (!button) return;
    event.preventDefault();
    if (!event.repeat) press(event.code, button, event.timeStamp);
  });
  addEventListener("keyup", (event) => release(event.code, event.timeStamp));

  addEventListener("pointerdown", (event) => {
    if (buttonAt(event) && event.button === 0) press(event.pointerId, buttonAt(event), event.timeStamp);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, (event) => release(event.pointerId, event.timeStamp));
  }
  // A screen reader or a switch sends a click and nothing else.
  addEventListener("click", (event) => {
    if (!buttonAt(event) || event.detail || event.timeStamp - lastEdgeAt < 50) return;
    press("click", buttonAt(event), event.timeStamp);
    release("click", event.timeStamp);
  });
  addEventListener("contextmenu", (event) => buttonAt(event) && event.preventDefault());
  addEventListener("blur", releaseAll);
  document.addEventListener("visibilitychange", releaseAll);
}
