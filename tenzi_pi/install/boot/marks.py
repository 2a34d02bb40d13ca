"""The marks that tenzi-pi leaves in config.txt, and the installer's command to edit that file.

`python -m tenzi_pi.install.boot.marks [--dry-run] CONFIG_TXT [CONFIG]`. Without a config it takes the
marks out, on the standard library alone, so that a broken venv can still be uninstalled.
"""

import argparse
import re
import sys
from itertools import count
from pathlib import Path

from tenzi_pi.disk import write_atomically
from tenzi_pi.errors import BoxError, InputError
from tenzi_pi.install.boards import this_board
from tenzi_pi.install.boot.config_txt import read_file, split_lines, statement, to_bytes

BEGIN, END, SET_ASIDE = "# tenzi-pi begin", "# tenzi-pi end", "#tenzi-pi: "
CONFLICT_STAYS = 3  # an exit status: the file is edited, but the build lacks something

# Whatever any release has written between BEGIN and END, apart from sections.
_OUR_LINE = re.compile(
    r"dtoverlay=((pwm|i2c-mux|i2c-gpio|i2c\d(-pi5)?|spi0-0cs),.*)?|core_freq_min=\d+"
    r"|dtparam=((spi|audio)=off|i2c_(arm|vc)(_baudrate)?=.*)"
)


def restored(text: str, path: Path) -> str:
    """The file without our marks. Others' lines in or after the block keep their section."""
    kept: list[str] = []
    inside = False
    section = kept_section = "[all]"  # in force in the text, and in what is kept of it
    for line in split_lines(text):
        line = line.removeprefix(SET_ASIDE)
        said = statement(line)
        if line.strip() in (BEGIN, END):
            if inside != (line.strip() == END):
                raise _unpaired(path)
            inside = not inside
        elif said.startswith("["):
            if inside:
                section = said
                continue
            if section != kept_section and said != "[all]":
                kept.append("[all]\n")
            section = kept_section = said
            kept.append(line)
        elif not (inside and _OUR_LINE.fullmatch(said)):
            if said and section != kept_section:
                kept += [f"{header}\n" for header in dict.fromkeys(("[all]", section))]
                kept_section = section
            kept.append(line)
    if inside:
        raise _unpaired(path)
    return "".join(kept)


def _unpaired(path: Path) -> InputError:
    return InputError(
        f'{path}: "{BEGIN}" and "{END}" must come as a pair; put the missing one back'
    )


def replace_file(path: Path, text: str) -> Path:
    """Returns the backup."""
    names = (path.with_name(f"{path.name}.backup-{number}") for number in count(1))
    backup = next(name for name in names if not name.exists())
    write_atomically(backup, path.read_bytes())
    write_atomically(path, to_bytes(text))
    return backup


def update(path: Path, config_path: Path | None, dry_run: bool) -> int:
    """Returns the exit status."""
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


def main() -> None:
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


if __name__ == "__main__":
    main()
