"""Checks that config.txt gives the build what it needs."""

from tenzi_pi.config.schema import Config
from tenzi_pi.doctor.checks import REINSTALL, Check, Pi
from tenzi_pi.errors import BoxError
from tenzi_pi.install.boards import this_board
from tenzi_pi.install.boot.config_txt import read_file
from tenzi_pi.install.boot.edit import edit, problems

_REBOOT = (
    "config.txt is right, so reboot; if you have, `sudo vclog --msg` says what the firmware refused"
)
_BY_HAND = "give config.txt the lines that `tenzi-pi wiring` prints, and reboot"


class BootFindings:
    """The checks on config.txt, and the advice that follows for a kernel that is set up wrongly."""

    def __init__(self, config: Config, pi: Pi) -> None:
        self.checks: list[Check] = []
        self.fixes: dict[int, str] = {}  # for each pin that config.txt spoils
        self.remedy = _BY_HAND
        path, board = pi.root / "boot/firmware/config.txt", this_board(pi.root)
        if not path.exists():
            self.checks = [Check("note", "Boot: there is no /boot/firmware/config.txt to check")]
            return
        try:
            text = read_file(path)
            staying = {problem.holder for problem in edit(text, path, config, board).conflicts}
        except BoxError as error:
            self.checks.append(Check("FAIL", f"Boot: {error}", f"then {REINSTALL}"))
            return
        self.remedy = (
            "settle the lines of config.txt named above, and reboot" if staying else _REBOOT
        )
        for problem in problems(text, path, config, board):
            if problem.holder in staying:
                fix = f"{problem.fix}; then {REINSTALL}"
            else:
                fix = self.remedy = REINSTALL
            self.checks.append(Check("FAIL", f"Boot: {problem.text}", fix))
            self.fixes |= dict.fromkeys(problem.pins, fix)
        if not self.checks:
            self.checks.append(Check("ok", "Boot: config.txt gives the build what it needs"))
