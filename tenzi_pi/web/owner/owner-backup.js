// The owner's tab that downloads a backup, and restores one.

import { $, make } from "./common.js";
import { ask, askTwice, restartBy, state } from "./owner-link.js";
import { tell } from "./tabs.js";
import { say } from "./words.js";

const read = async (response) => ({
  name: response.headers.get("Content-Disposition").split('"')[1],
  notes: JSON.parse(response.headers.get("X-Left-Out")),
  data: await response.blob(),
});

$("#download").onclick = async ({ target }) => {
  target.disabled = true;
  tell(say("page.owner.one_moment"), true);
  const backup = await ask("backup", null, read);
  target.disabled = false;
  if (!backup) return;
  tell("");
  $("#left-out").replaceChildren(...backup.notes.map((note) => make("li", "", note)));
  // The link stays, for a browser that saves a file only at a tap.
  const link = $("#made");
  URL.revokeObjectURL(link.href);
  Object.assign(link, { href: URL.createObjectURL(backup.data), download: backup.name, hidden: false });
  link.textContent = say("page.owner.save_file", { file: backup.name });
  link.click();
};

$("#file").onchange = ({ target }) => {
  const [file] = target.files;
  target.value = ""; // so that the same file can be chosen again
  if (!file) return;
  const most = state.max_backup_bytes;
  if (file.size > most) return tell(say("page.owner.backup_too_large", { size: most / 2 ** 20 }), true);
  const lines = [file.name, say("page.owner.restore_replaces"), say("page.owner.restore_keeps")];
  askTwice(say("page.owner.restore"), lines, () => restartBy("backup", file));
};
