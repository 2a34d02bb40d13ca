"""Prints the first two QR codes that the panels show. It needs the installed box's Python."""

from pathlib import Path

import zxingcpp
from actions import wait_for

from tenzi_pi.config.schema import standard_config
from tenzi_pi.virtual.wires import emulate

panels, wires = emulate(standard_config(4))
codes = set()


def look(transcript):
    for line in transcript.read().splitlines():
        address, _, data = line.partition(" ")
        wires[1].send(None, int(address, 16), bytes.fromhex(data))
    for panel in panels.values():
        photo = panel.image.convert("L").resize((512, 256), 0)
        codes.update(code.text for code in zxingcpp.read_barcodes(photo))
    return len(codes) >= 2


with Path("/sys/kernel/debug/i2c-sink").open() as transcript:
    wait_for(lambda: look(transcript))
print(*codes, sep="\n")
