"""Defines the marks that tenzi-pi leaves in config.txt, and takes them out again."""

import re
from pathlib import Path

from tenzi_pi.errors import InputError
from tenzi_pi.install.boot.config_txt import split_lines, statement

BEGIN, END, SET_ASIDE = "# tenzi-pi begin", "# tenzi-pi end", "#tenzi-pi: "

# Whatever any release has written between BEGIN and END, apart from sections.
_OUR_LINE = re.compile(
    r"dtoverlay=((pwm|i2c-mux|i2c-gpio|i2c\d(-pi5)?|spi0-0cs),.*)?|core_freq_min=\d+"
    r"|dtparam=((spi|audio)=off|i2c_(arm|vc)(_baudrate)?=.*)"
)


def restored(text: str, path: Path) -> str:
    """Return config.txt without our marks and lines. Other people's lines keep their section."""
    unpaired = f'{path}: "{BEGIN}" and "{END}" must come as a pair; put the missing one back'
    kept: list[str] = []
    inside = False
    section = kept_section = "[all]"  # in force in the text, and in what is kept of it
    for line in split_lines(text):
        line = line.removeprefix(SET_ASIDE)
        said = statement(line)
        if line.strip() in (BEGIN, END):
            if inside != (line.strip() == END):
                raise InputError(unpaired)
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
        raise InputError(unpaired)
    return "".join(kept)
