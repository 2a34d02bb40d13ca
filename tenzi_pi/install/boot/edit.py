"""Gives a build its lines in config.txt, then reads the result back to see what it got."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from tenzi_pi.config.schema import Config
from tenzi_pi.install.boards import BOARDS, Board
from tenzi_pi.install.boot.config_txt import Boot, Line, boot_with, split_lines
from tenzi_pi.install.boot.marks import BEGIN, END, SET_ASIDE, restored
from tenzi_pi.install.boot.requirements import Problem, Requirements

_END_OF_SCOPE = "dtoverlay=\n"


class BootEdit(NamedTuple):
    text: str
    notes: list[str]
    conflicts: list[Problem]  # those that stay

    def told(self) -> list[str]:
        stay = (f"Conflict: {problem.text}.\n  -> {problem.fix}" for problem in self.conflicts)
        return [*self.notes, *stay]


def boot_lines(config: Config) -> list[str]:
    """Return the block of lines that a build adds to a config.txt with nothing in the way."""
    return _block([Requirements(config, Boot(board)) for board in BOARDS])


def problems(text: str, path: Path, config: Config, board: Board | None) -> list[Problem]:
    """Return what keeps config.txt from suiting the build, on one board or with None on any."""
    boards = [board] if board else BOARDS
    return _merged(
        {one: Requirements(config, boot_with(text, path, one)).problems() for one in boards}
    )


def _merged(by_board: Mapping[Board, Iterable[Problem]]) -> list[Problem]:
    """List each problem once, and name its models if it does not hold for all of them."""
    found: dict[str, tuple[Problem, list[str]]] = {}
    for board, listed in by_board.items():
        for problem in listed:
            found.setdefault(problem.text, (problem, []))[1].append(board.name)
    return [
        problem
        if len(names) >= len(by_board)
        else problem._replace(text=f"{problem.text}, on a {' or '.join(names)}")
        for problem, names in found.values()
    ]


def edit(text: str, path: Path, config: Config, board: Board | None) -> BootEdit:
    """Edit config.txt to suit the build on every model, so that a card can move between Pis.

    The notes and conflicts are those of `board`, or with None of any board.
    """
    boards = [board if board and board.section == other.section else other for other in BOARDS]

    def read_back(parts: Sequence[str]) -> list[Requirements]:
        return [Requirements(config, boot_with("".join(parts), path, each)) for each in boards]

    own = split_lines(restored(text, path))
    if own and not own[-1].endswith(("\n", "\r")):
        own[-1] += "\n"
    parts, required, notes = own, read_back(own), []
    for lines in _candidates(required, path):
        for trial in _ways_to_set_aside(parts, lines):
            after = read_back(trial)
            if all(_loses_only(lines, *pair) for pair in zip(required, after, strict=True)):
                parts, required = trial, after
                notes += [f"Set aside: {line}." for line in lines]
                break
    remarks = {one.boot.board: _remarks(one) for one in required if board in (None, one.boot.board)}
    notes += [f"{remark.text}." for remark in _merged(remarks)]
    for index, line in enumerate(own):
        if parts[index] == _END_OF_SCOPE != line:
            parts[index] = f"{SET_ASIDE}{line}{BEGIN}\n{_END_OF_SCOPE}{END}\n"
    # At the end, because the last setting wins.
    text = "".join(parts) + "".join(f"{line}\n" for line in _block(required))
    return BootEdit(text, notes, problems(text, path, config, board))


def _candidates(required: Sequence[Requirements], path: Path) -> list[tuple[Line, ...]]:
    """Return the groups of lines that may be harmless to lose. An overlay takes its parameters."""
    groups = [{setting.line} for each in required for setting in each.contrary()]
    for held in (held for each in required for held in each.expendable()):
        settings = (setting for each in required for setting in each.boot.settings)
        groups.append({held.line, *(one.line for one in settings if one.overlay == held.overlay)})
    ours_to_edit = (group for group in groups if all(line.path == path for line in group))
    return list(dict.fromkeys(tuple(sorted(group)) for group in ours_to_edit))


def _ways_to_set_aside(parts: Sequence[str], lines: Sequence[Line]) -> Iterator[list[str]]:
    """Yield the file with these lines commented out, and then with a stand-in for the first.

    An overlay's line also ends the scope of the one before it, and the stand-in does only that.
    """
    trial = list(parts)
    for line in lines:
        trial[line.number - 1] = SET_ASIDE + parts[line.number - 1]
    yield trial
    first = lines[0].number - 1
    yield [*trial[:first], _END_OF_SCOPE, *trial[first + 1 :]]


def _loses_only(lines: Sequence[Line], before: Requirements, after: Requirements) -> bool:
    """Whether those lines did nothing that is wanted, and every other line does what it did."""
    gone = [held.overlay for held in before.expendable() if held.line in lines]
    contrary = [setting for setting in before.contrary() if setting.line in lines]
    old, new = before.boot, after.boot
    return (
        new.overlays == [overlay for overlay in old.overlays if overlay not in gone]
        and new.settings == [s for s in old.settings if s.overlay not in gone and s not in contrary]
        and bool(new.skips_hat) == bool(old.skips_hat)
    )


def _remarks(required: Requirements) -> Iterator[Problem]:
    wanted = required.parameters()
    for setting in required.contrary():
        yield Problem(f"Overridden: {setting.line}, by {setting.name}={wanted[setting.name]}")
    for line in required.boot.missing_includes:
        yield Problem(f"Not checked: {line}, since there is no such file")


def _block(required: Sequence[Requirements]) -> list[str]:
    stages = {each.boot.board.section: _stages(each) for each in required}
    block, section = [BEGIN, "[all]"], "all"
    for stage in zip(*stages.values(), strict=True):
        common = [line for line in stage[0] if all(line in lines for lines in stage)]
        placed = [("all", line) for line in common]
        for name, lines in zip(stages, stage, strict=True):
            placed += [(name, line) for line in lines if line not in common]
        for name, line in placed:
            block += [line] if name == section else [f"[{name}]", line]
            section = name
    return [*block, END] if section == "all" else [*block, "[all]", END]


def _stages(required: Requirements) -> list[list[str]]:
    """Return one board's lines, in groups that must come in this order."""
    overlays = [*required.overlays().values(), *required.multiplexer()]
    return [
        [f"dtoverlay={overlay}" for overlay in overlays],
        # It ends the last overlay's scope. With none before it, it would keep a HAT's from loading.
        ["dtoverlay="] if overlays or required.boot.overlays else [],
        # One to a line, because raspi-config replaces whole lines.
        [f"dtparam={name}={value}" for name, value in required.parameters().items()],
        [f"{name}={value}" for name, value in required.options().items()],
    ]
