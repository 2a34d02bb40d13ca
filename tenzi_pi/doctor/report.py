"""Writes the text to paste into a bug report. It leaves out names, addresses and passwords."""

import os
import platform
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib import metadata

from tenzi_pi.config.schema import Config
from tenzi_pi.doctor.checks import Check, Pi
from tenzi_pi.install.boards import model_name
from tenzi_pi.install.pins import pin_uses
from tenzi_pi.install.wiring import place

_LOG_LINES = 40
_LEFT_OUT = "[left out]"
_LIBRARIES = ("tenzi-pi", "gpiod", "gpiozero", "smbus2", "paho-mqtt")
_ENTRY = re.compile(r"(\d{4}-\d\d-\d\dT\S+) \S+ \S+: (.*)")  # its time, host, process and message
_OUR_MESSAGE = re.compile(r"((?:INFO|WARNING|ERROR): )(.*)")
# The places where our messages give a detail, which may be a host, a folder or somebody's device.
_DETAIL = re.compile(
    r"""
    (?P<colon>:\ ).*  # which is also where older releases put a round's players
    | (?<=\() (.*(?=\)) | .*)  # in brackets
    | (?<!\w) (?P<quote>['"]) (\\.|[^\\])*? ((?P=quote)|$)  # in quotes
    | [^\s(]*/\S*  # a path or a URL
    | ^\S+(?=\ is\ not\ yet\ an\ address)
    """,
    re.VERBOSE,
)
# What is safe in the lines that systemd and a crashing Python write.
_OTHERS_WORDS = re.compile(
    r"tenzi-pi\.service: (Main process exited|Failed with result|Watchdog|Scheduled restart).*"
    r"|^(Start(ing|ed)|Stopp(ing|ed)|Failed to start) tenzi-pi\.service"
    r'|\w+\.py(?=", line)|(?<=\.py", )line \d+,? in [\w<>]+|^\w+(Error|Exception)\b|^Traceback'
)


def bug_report(config: Config | None, checks: Sequence[Check], pi: Pi) -> str:
    """Return the report. `config` is None if it does not load, and its error is not quoted."""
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
    options = ("--unit=tenzi-pi", f"--lines={_LOG_LINES}", "--output=short-iso", "-q")
    printed = pi.ask("journalctl", *options, seconds=20)
    if not printed:
        return ["There is none that you may read. With sudo there may be."]
    return [_impersonal(line) for line in printed.splitlines()]


def _impersonal(line: str) -> str:
    """Return a journal line without its details. Of another program's, only known words stay."""
    time, message = entry.groups() if (entry := _ENTRY.match(line)) else ("", line.strip())
    if ours := _OUR_MESSAGE.match(message):
        kept = ours[1] + _DETAIL.sub(_stand_in, ours[2])
    else:
        kept = " ".join(found[0] for found in _OTHERS_WORDS.finditer(message))
    return f"{time} {kept or _LEFT_OUT}".strip()


def _stand_in(detail: re.Match[str]) -> str:
    """Return what takes a detail's place. A system error keeps its number and standard words."""
    number = re.search(r"\[Errno (\d{1,3})\]", detail[0])
    kept = f"{number[0]} {os.strerror(int(number[1]))}" if number else _LEFT_OUT
    return (detail["colon"] or "") + kept
