// Connects a page to the box, to carry JSON both ways, and again whenever that is cut.

import { overHttp, overSocket } from "./carriers.js";

const RETRY_MS = 500;
const OPENING_MS = 1500; // Safari 26 can leave a WebSocket to a local address connecting for ever
const SILENT_MS = 12000; // a feed repeats its state every five seconds

/**
 * Connects to `path`. While the box has closed it or been silent, the page shows `#offline`.
 * Each try waits for `mayOpen`, if there is one. That gives false to stop, or fails to try later.
 */
export function connect(path, { onMessage, onOpen, onCut, mayOpen, silentMs = SILENT_MS }) {
  const offline = document.querySelector("#offline");
  const url = new URL(path, location.href).href;
  const worked = new Set();
  let carrier, timer;

  /** Tries a WebSocket and then HTTP, or HTTP at once on a page where only that has worked. */
  function open(over = worked.has(overHttp) && !worked.has(overSocket) ? overHttp : overSocket) {
    let next = over === overSocket ? () => open(overHttp) : cut;
    const giveUp = () => {
      close();
      next();
    };
    after(over === overSocket ? OPENING_MS : silentMs, giveUp);
    try {
      carrier = over(url, {
        onOpen() {
          after(silentMs, giveUp);
          onOpen?.();
        },
        onText(text) {
          worked.add(over);
          next = cut;
          after(silentMs, giveUp);
          offline.hidden = true;
          onMessage(JSON.parse(text));
        },
        onCut: giveUp,
      });
    } catch {
      giveUp(); // Safari before 15.4 takes a WebSocket for a breach of the content security policy
    }
  }

  function after(milliseconds, action) {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  }

  function close() {
    clearTimeout(timer);
    carrier?.close();
    carrier = null;
  }

  function cut() {
    offline.hidden = false;
    onCut?.();
    after(RETRY_MS, begin);
  }

  function begin() {
    if (mayOpen) mayOpen().then((may) => may && open(), cut);
    else open();
  }

  begin();
  return { send: (message) => carrier?.send(JSON.stringify(message)), close };
}
