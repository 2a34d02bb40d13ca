"""The installer's step that edits config.txt, or with no config takes our marks out of it.

Taking them out needs only the standard library, so that a broken venv can still be uninstalled.
"""

import argparse
import sys
from pathlib import Path

from tenzi_pi.disk import next_numbered, write_atomically
from tenzi_pi.errors import BoxError
from tenzi_pi.install.boards import this_board
from tenzi_pi.install.boot.config_txt import read_file, to_bytes
from tenzi_pi.install.boot.marks import BEGIN, restored

CONFLICT_STAYS = 3  # an exit status: the file is edited, but the build lacks something


def replace_file(path: Path, text: str) -> Path:
    """Write the file, and return the path of the backup that was made first."""
    backup = next_numbered(path.with_name(f"{path.name}.backup"))
    write_atomically(backup, path.read_bytes())
    write_atomically(path, to_bytes(text))
    return backup


def update(path: Path, config_path: Path | None, dry_run: bool) -> int:
    """Edit config.txt for a config, or with None restore it, and return the exit status."""
    old, status = read_file(path), 0
    if config_path:
        from tenzi_pi.config.schema import load_config
        from tenzi_pi.install.boot.edit import edit

        done = edit(old, path, load_config(config_path), this_board())
        new, status = done.text, CONFLICT_STAYS if done.conflicts else 0
        for remark in done.told():
            print(remark, file=sys.stderr)
    else:
        new = restored(old, path)
    if new == old:
        print(f"{path} needs no change.")
    elif dry_run:
        print("    After a backup, config.txt would end with:")
        for line in new[new.rfind(BEGIN) :].splitlines():
            print(f"    {line}")
    else:
        print(f"Edited {path}; the old one is kept as {replace_file(path, new).name}.")
    return status


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--dry-run", action="store_true")
    parser.add_argument("config_txt", type=Path)
    parser.add_argument("config", type=Path, nargs="?")
    given = parser.parse_args()
    try:
        sys.exit(update(given.config_txt, given.config, given.dry_run))
    except BoxError as error:
        print(f"tenzi-pi: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
    except OSError as error:
        sys.exit(f"tenzi-pi: cannot edit {given.config_txt}: {error}")
