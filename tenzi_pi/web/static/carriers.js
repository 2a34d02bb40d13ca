// The two ways to carry a page's messages, as text and in order. Each gives `send` and `close`.

export function overSocket(url, { onOpen, onText, onCut }) {
  const socket = new WebSocket(url.replace("http", "ws"));
  socket.onopen = onOpen;
  socket.onmessage = ({ data }) => onText(data);
  socket.onclose = onCut;
  return {
    send: (text) => socket.readyState === WebSocket.OPEN && socket.send(text),
    close() {
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
    },
  };
}

/** Listens to server-sent events, and posts each message at once, behind all that may be lost. */
export function overHttp(url, { onOpen, onText, onCut }) {
  const events = new EventSource(url);
  const posts = new Set(); // stuck ones would use up the few connections that a browser allows
  const unanswered = [];
  let key;
  let first = 0; // the number of the oldest of those

  async function send(text) {
    if (!key) return;
    const count = first + unanswered.push(text);
    const post = new AbortController();
    const options = { method: "POST", body: unanswered.join("\n"), signal: post.signal };
    posts.add(post);
    const response = await fetch(`${url.split("?")[0]}?key=${key}&first=${first}`, options).catch(() => null);
    posts.delete(post);
    // The next post makes up for one that is lost, and the box ends the events if it refuses one.
    if (response?.ok) first += unanswered.splice(0, count - first).length;
  }

  events.addEventListener("key", ({ data }) => {
    key = data;
    onOpen();
  });
  events.onmessage = ({ data }) => onText(data);
  events.onerror = onCut;
  return {
    send,
    close() {
      events.close();
      for (const post of posts) post.abort();
    },
  };
}
