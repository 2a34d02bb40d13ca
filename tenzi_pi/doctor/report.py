"""One text to paste into a bug report. It takes only what cannot hold a name or a password."""

import ast
import os
import platform
import re
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from tenzi_pi.config.schema import Config
from tenzi_pi.doctor.checks import Check, Pi
from tenzi_pi.install.boards import model_name
from tenzi_pi.install.pins import pin_uses
from tenzi_pi.install.wiring import place

_LOG_LINES = 40
_LEFT_OUT = "[left out]"
_LIBRARIES = ("tenzi-pi", "gpiod", "gpiozero", "luma.oled", "smbus2", "paho-mqtt")
_BLANK = re.compile(r"%[-+.\d]*[a-z]")  # in a log message's template
# What is safe in the lines that systemd and a crashing Python write.
_OTHERS_WORDS = re.compile(
    r"tenzi-pi\.service: (Main process exited|Failed with result|Watchdog|Scheduled restart).*"
    r"|^(Start(ing|ed)|Stopp(ing|ed)|Failed to start) tenzi-pi\.service"
    r'|\w+\.py(?=", line)|(?<=\.py", )line \d+,? in [\w<>]+|^\w+(Error|Exception)\b|^Traceback'
)


def bug_report(config: Config | None, checks: Sequence[Check], pi: Pi) -> str:
    """With None, the config does not load, and its error might quote a name."""
    sections = {
        "Versions": _versions(pi),
        "Build": _build(config) if config else ["The config does not load."],
        "Checks": (line for check in checks for line in _check(check, pi)),
        "Log": _log(pi),
    }
    return "\n".join("\n".join([f"== {title}", *lines, ""]) for title, lines in sections.items())


def _versions(pi: Pi) -> Iterator[str]:
    for library in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            yield f"{library} {metadata.version(library)}"
    yield f"Python {platform.python_version()}"
    with suppress(OSError):
        yield platform.freedesktop_os_release()["PRETTY_NAME"]
    yield f"{platform.system()} {platform.release()} on {platform.machine()}"
    yield f"Model: {model_name(pi.root) or 'not a Raspberry Pi'}"


def _build(config: Config) -> Iterator[str]:
    yield f"Pins through {config.box.pin_factory}, I2C at {config.box.i2c_khz} kHz"
    yield ", ".join(f"{use} {pin}" for pin, use in pin_uses(config).items())
    if config.usb_seats or config.box.tv:
        yield f"Seats on USB: {config.usb_seats}; television: {config.box.tv}"
    for number, seat in config.seats.items():
        if seat.panel:
            yield f"Seat {number}'s panel: {seat.panel.controller}, {place(seat.panel)}"


def _check(check: Check, pi: Pi) -> Iterator[str]:
    for line in (f"{check.verdict:4}  {check.text}", check.fix and f"      -> {check.fix}"):
        if line:
            line = re.sub(r'(mqtt\.\w+) = ".*"', r"\1", line)  # a host, a user or a path
            # A folder may be named after its user, and a quoted line may end in a comment.
            yield re.sub(r' *#.*"', '"', line.replace(str(pi.state_dir), "STATE"))


def _log(pi: Pi) -> list[str]:
    asked = [str(pi.root / "usr/bin/journalctl"), "--unit=tenzi-pi", f"--lines={_LOG_LINES}"]
    printed = ""
    with suppress(OSError, subprocess.SubprocessError):
        done = subprocess.run([*asked, "--output=short-iso", "-q"], capture_output=True, timeout=20)
        printed = done.stdout.decode(errors="replace")
    if not printed:
        return ["There is none that you may read. With sudo there may be."]
    templates = _templates()
    return [_impersonal(line, templates) for line in printed.splitlines()]


def _templates() -> list[str]:
    """Every message that this program logs, with its blanks. The longest come first."""
    found = []
    for source in Path(__file__).parents[1].rglob("*.py"):
        text = source.read_text(encoding="utf-8")
        for node in ast.walk(ast.parse(text)) if "getLogger" in text else ():
            match node:
                case ast.Call(ast.Attribute(ast.Name("log")), [ast.Constant(str(template)), *_]):
                    found.append(template)
    return sorted(found, key=len, reverse=True)


def _impersonal(line: str, templates: Sequence[str]) -> str:
    """Rebuild a log line from the program's own words, so that no list of names is needed."""
    stamped = re.match(r"(\d{4}-\d\d-\d\dT\S+) \S+ \S+: (.*)", line)
    time, message = stamped.groups() if stamped else ("", line.strip())
    for template in templates:
        words = _BLANK.split(template)
        if found := re.fullmatch("([A-Z]+: )?" + "(.*?)".join(map(re.escape, words)), message):
            level, *values = found.groups("")
            blanks = zip(_BLANK.findall(template), values, words[1:], strict=True)
            filled = "".join(_safe(blank, value) + after for blank, value, after in blanks)
            return f"{time} {level}{words[0]}{filled}".strip()
    kept = " ".join(found[0] for found in _OTHERS_WORDS.finditer(message))
    return f"{time} {kept or _LEFT_OUT}".strip()


def _safe(blank: str, value: str) -> str:
    if re.fullmatch(r"GPIO\d+" if blank[-1] in "sr" else r"[\d.-]+", value):
        return value
    if number := re.search(r"\[Errno (\d{1,3})\]", value):
        return f"{number[0]} {os.strerror(int(number[1]))}"
    return _LEFT_OUT
