// Connects a page to the box by a WebSocket that carries JSON, and again whenever that is cut.

const RETRY_MS = 500;
const SILENT_MS = 12000; // a feed repeats its state every five seconds

/** Connects to `path`. While the box has closed it or been silent, the page shows `#offline`. */
export function connect(path, { onMessage, onOpen, onCut, silentMs = SILENT_MS }) {
  const offline = document.querySelector("#offline");
  let socket, timer;

  function open() {
    socket = new WebSocket(new URL(path, location.href).href.replace("http", "ws"));
    socket.onopen = onOpen;
    socket.onclose = cut;
    socket.onmessage = ({ data }) => {
      after(silentMs, cut);
      offline.hidden = true;
      onMessage(JSON.parse(data));
    };
    after(silentMs, cut);
  }

  function after(milliseconds, action) {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  }

  function close() {
    clearTimeout(timer);
    socket.onclose = socket.onmessage = null;
    socket.close();
  }

  function cut() {
    close();
    offline.hidden = false;
    onCut?.();
    after(RETRY_MS, open);
  }

  open();
  const send = (message) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
  return { send, close };
}
