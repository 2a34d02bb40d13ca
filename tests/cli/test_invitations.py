"""The addresses and QR codes that `play` prints."""

import re
import sys
import threading
from time import monotonic_ns

import pytest
import zxingcpp
from PIL import Image

from tenzi_pi.cli.invitations import Printer
from tenzi_pi.party.contests import NewParty
from tenzi_pi.runtime.live import LiveBox
from tenzi_pi.table.state import Invitation

INVITATION = Invitation("192.168.100.100:8710", "BCDFG", "HJKLMNPQ")
DARK, LIGHT = (255, 0), (0, 255)  # a terminal's ink and paper


def scan(printed, theme=DARK):
    """The QR codes that a terminal would show, from the top. Only a pipe's may be inverted."""
    lines = printed.splitlines()
    screen = Image.new("L", (80, 2 * len(lines)), theme[1])
    for y, line in enumerate(lines):
        colours, x = list(theme), 0
        for layer, colour, text in re.findall(r"\x1b\[(?:([34])8;5;)?(\d+)m|(.)", line):
            if text:
                for half, inked in enumerate(("▀█", "▄█")):
                    screen.putpixel((x, 2 * y + half), colours[text not in inked])
                x += 1
            elif layer:
                colours[layer == "4"] = {"16": 0, "231": 255}[colour]
            else:
                colours = list(theme)
    photo = screen.resize((screen.width * 4, screen.height * 4), 0)
    codes = zxingcpp.read_barcodes(photo, try_invert="\x1b" not in printed)
    return [code.text for code in sorted(codes, key=lambda code: code.position.top_left.y)]


@pytest.mark.parametrize("theme", [DARK, LIGHT], ids=["dark", "light"])
@pytest.mark.parametrize("is_terminal", [True, False])
def test_both_codes_scan(capsys, monkeypatch, is_terminal, theme):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: is_terminal)
    with Printer() as printer:
        printer.announce(INVITATION)
    printed = capsys.readouterr().out
    assert scan(printed, theme) == [INVITATION.url("HJKLMNPQ"), INVITATION.url("BCDFG")]
    assert ("\x1b" in printed) == is_terminal
    assert "Television: http://192.168.100.100:8710/scoreboard?code=BCDFG\n" in printed


def test_a_new_party_is_printed_once_and_a_blocked_output_holds_nothing_up(tenzi_pi, mocker):
    unblocked, invitations, printed = threading.Event(), [], []

    def blocked_echo(text, nl):
        printed.append(text if unblocked.wait(10) else "held up")

    def game(box):
        invitations.append(box.state.invitation)
        box.daemon.command(NewParty(), monotonic_ns())
        for _ in range(3):
            box.daemon.step(monotonic_ns())
        invitations.append(box.state.invitation)
        unblocked.set()

    mocker.patch("click.echo", blocked_echo)
    mocker.patch.object(LiveBox, "run", game)
    assert tenzi_pi("play", "--party", "--port", 0, "--no-browser")[0] == 0
    output = "".join(printed)
    urls = [one.url(code) for one in invitations for code in (one.host_code, one.code)]
    assert (scan(output), len(set(urls))) == (urls, 4)
    titles = re.findall(r"(?m)^(\w+): +http", output)
    assert titles == ["Table", "Scoreboard", *["Guests", "Television", "Host"] * 2]
    assert output.splitlines()[5] == "Ctrl-C stops it."
