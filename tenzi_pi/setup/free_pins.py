"""Works out which header pins nothing else has a use for, so that they are safe to listen on."""

import logging

from tenzi_pi.doctor.device_tree import pin_holders
from tenzi_pi.errors import InputError
from tenzi_pi.install.boards import BOARDS, this_board
from tenzi_pi.install.boot.config_txt import boot_with, read_file
from tenzi_pi.install.boot.reservations import reservations
from tenzi_pi.setup.machine import Machine

log = logging.getLogger(__name__)

_CANDIDATES = frozenset(range(4, 28)) - {14, 15}  # those two are the serial console's


def free_pins(machine: Machine) -> set[int]:
    free = set(machine.idle_pins) & _CANDIDATES
    free.difference_update(pin_holders(machine.root) or ())
    path, board = machine.root / "boot/firmware/config.txt", this_board(machine.root)
    try:
        text = read_file(path)
        for one in [board] if board else BOARDS:
            free.difference_update(
                *(held.pins for held in reservations(boot_with(text, path, one)))
            )
    except InputError as error:
        log.warning("only the running kernel can say which pins are free: %s", error)
    return free
