"""The harness as a test sees it. Times are seconds after the last Go, or else after power-on."""

from collections.abc import Mapping, Sequence
from itertools import count
from math import ceil
from pathlib import Path
from typing import Any, Literal

from msgspec import json, to_builtins
from msgspec.structs import replace
from PIL import Image

from tenzi_pi.config.schema import Config, load_config, read_config, standard_config
from tenzi_pi.game.plan import VERSION
from tenzi_pi.game.press import BOX
from tenzi_pi.game.record import Record
from tenzi_pi.game.result import Result
from tenzi_pi.game.twist import team_twist
from tenzi_pi.outputs.sound import Cue, Sound, sounding
from tenzi_pi.party.people import WIRED_SEATS, neutral_name, neutral_seat_name
from tenzi_pi.party.results import Who
from tenzi_pi.storage.export import write_round
from tenzi_pi.storage.roundfile import TAP_S, Script, load_round, read_round
from tenzi_pi.table.events import Event, Forgotten, PublicEvent, Recorded
from tenzi_pi.table.lobby import Lobby
from tenzi_pi.testing.host import Host
from tenzi_pi.testing.player import Player
from tenzi_pi.testing.presses import ahead, tap
from tenzi_pi.ui.screens.bitmap import HEIGHT, WIDTH
from tenzi_pi.ui.words import say
from tenzi_pi.units import SECOND, from_seconds
from tenzi_pi.virtual.box import VirtualBox

_ConfigLike = str | Path | Mapping[str, Any]


class VirtualTable:
    """A box that has just been switched on: the standard eight seats, or those of `config`.

    `config` is a config file, or the same as a mapping. `seed` decides the dice of rounds begun
    from the lobby. With `pictures=False` nothing is drawn or lit, which is many times faster.
    With a `state_dir` it keeps history and the menu's choices there, as a real box does.
    """

    def __init__(
        self,
        config: _ConfigLike | None = None,
        *,
        seed: int = 0,
        pictures: bool = True,
        state_dir: str | Path | None = None,
    ) -> None:
        self.results: list[Result] = []
        self.sounds: list[str] = []
        self.tunes: list[str] = []
        self.events: list[dict[str, Any]] = []
        self.host = Host(lambda: self._box)
        self._seeds = count(seed)
        self._pictures = pictures
        self._state_dir = None if state_dir is None else Path(state_dir)
        self._last_round: Record | None = None
        self._last_players: dict[int, Who] = {}
        self._collected = 0
        self._switch_on(standard_config(WIRED_SEATS) if config is None else _read(config))

    @property
    def now(self) -> float:
        return (self._box.now - self._box.go) / SECOND

    @property
    def tv(self) -> Image.Image:
        """What a 1920 by 1080 television shows."""
        box = self._box
        if not box.television:
            raise ValueError("there is no television: it takes tv = true under [box], and pictures")
        box.run(box.now)
        box.television.paint()
        return box.screen.image

    def seat(self, number: int) -> Player:
        if number not in self._box.config.seats:
            raise ValueError(f"this table has no seat {number}: {list(self._box.config.seats)}")
        return Player(lambda: self._box, number)

    def menu(self, at: float | None = None, *, hold: float = TAP_S) -> None:
        """Press the box's MENU button."""
        tap(self._box, BOX, "menu", at, hold, 0, 0)

    def drive(
        self, gpio: int, level: Literal["low", "high"], at: float | None = None, *, late: float = 0
    ) -> None:
        """Send one raw edge on a pin, by its GPIO number. A pressed button is low."""
        buttons = {pin: button for button, pin in self._box.gpios.items()}
        if gpio not in buttons:
            raise ValueError(f"no button is on GPIO {gpio!r}; these have one: {sorted(buttons)}")
        if level not in ("low", "high"):
            raise ValueError(f'expected "low" or "high": {level!r}')
        stamp = self._box.now if at is None else ahead(self._box, at, late)
        self._box.edge(*buttons[gpio], level == "low", stamp, from_seconds(late))

    def restart(self, config: _ConfigLike | None = None, *, power_cut: bool = False) -> None:
        """Stop the box, or pull its plug, and switch it on again: with `config`, if it is given."""
        loaded = self._box.config if config is None else _read(config)
        if not power_cut:
            self._box.daemon.stop(self._box.now)
        self._switch_on(loaded)

    def start(
        self,
        seats: int | Sequence[int] | None = None,
        *,
        dice: Mapping[int, Sequence[int]] | None = None,
        seed: int = 0,
        **rules: Any,
    ) -> list[Player]:
        """Skip to Go. The seats default to those with loaded dice, or to two.

        `rules` are the keys of a `[rules]` table, and go over the table's own.
        """
        if not isinstance(dice, Mapping | None):
            raise TypeError("dice go by seat number, like {1: [3] * 10, 2: [5] * 10}")
        own = to_builtins(self._box.state.rules, str_keys=True)
        seats = seats if isinstance(seats, int) else list(seats or dice or (1, 2))
        playing = range(1, seats + 1) if isinstance(seats, int) else seats
        for key in ("levels", "head_start"):
            own[key] = {seat: value for seat, value in own[key].items() if int(seat) in playing}
        document = {
            "seats": seats,
            "version": VERSION,
            "seed": seed,
            "dice": {seat: list(faces) for seat, faces in (dice or {}).items()},
            "rules": {key: value for key, value in (own | rules).items() if value is not None},
        }
        record = read_round(_as_toml(document), self._box.state.deck).record
        wired = self._box.state.seats
        usb = {seat: wired[seat].resolution for seat in record.seats if seat in self._box.encoders}
        return self._play(Script(replace(record, timing={}, resolutions=usb)))  # today's timing

    def load(self, round_file: str | Path) -> list[Player]:
        """Skip to Go in a round file's round, with its events still to come."""
        return self._play(load_round(Path(round_file)))

    def run_until(self, at: float) -> None:
        self._box.run(ahead(self._box, at))

    def wait(self, seconds: float) -> None:
        if seconds < 0:
            raise ValueError(f"cannot wait for {seconds} s: the clock only runs forwards")
        self._box.run(self._box.now + from_seconds(seconds))

    def freeze(self, at: float, seconds: float) -> None:
        """Stop the daemon for a while. Edges keep their timestamps and wait to be read."""
        start = self._box.go + from_seconds(at)
        self._box.freeze(start, start + from_seconds(seconds))

    def finish(self) -> Result:
        """Run until the round is over, if it is not already, and return its result."""
        between_rounds = isinstance(self._box.table.phase, Lobby)
        if self._collected == len(self.results) or not between_rounds:
            self._box.finish()
        self._collected = len(self.results)
        return self.results[-1]

    def export(self) -> str:
        """The last finished round, as a round file."""
        if self._last_round is None:
            raise RuntimeError("no round has finished yet")
        return write_round(self._last_round)

    def picture(self, seats: Sequence[int] | None = None, *, scale: int = 3) -> Image.Image:
        """The panels as they are now, two across, each framed in its seat's colour."""
        seats = seats or list(self._box.panels)
        wide, high = (WIDTH + 12) * scale, (HEIGHT + 12) * scale
        sheet = Image.new(
            "RGB", (wide * min(2, len(seats)), high * ceil(len(seats) / 2)), "#14161c"
        )
        for index, seat in enumerate(seats):
            colour = self._box.state.colour(seat)
            tile = Image.new("RGB", (WIDTH + 8, HEIGHT + 8), colour)
            tile.paste("black", (1, 1, WIDTH + 7, HEIGHT + 7))
            tile.paste("#e8f6ff", (4, 4), self._box.panels[seat].image)
            tile = tile.resize((tile.width * scale, tile.height * scale), Image.Resampling.NEAREST)
            sheet.paste(tile, (index % 2 * wide + 2 * scale, index // 2 * high + 2 * scale))
        return sheet

    def _play(self, script: Script) -> list[Player]:
        players = [self.seat(seat) for seat in script.record.seats]
        if called := self._box.state.party.called:
            if called.keys().isdisjoint(script.record.seats):
                raise ValueError(f"the round would count as the heat at seats {[*called]}")
            if twist := team_twist(script.record.rules):
                raise ValueError(say("refusal.teams", game=twist.title))
        self._box.rest()
        self._box.play(script)
        self._collected = len(self.results)
        return players

    def _switch_on(self, config: Config) -> None:
        self._box = VirtualBox(config, next(self._seeds), self._pictures, self._state_dir)
        daemon = self._box.daemon
        daemon.listeners += [self._hear, sounding(self._box.state, self._note_sound)]
        self._collected = len(self.results)

    def _note_sound(self, sound: Sound) -> None:
        self.tunes.append(sound.name)
        if sound.name.upper() in Cue.__members__:
            self.sounds.append(sound.name)

    def _hear(self, event: Event) -> None:
        if isinstance(event, PublicEvent):
            self.events.append(json.decode(json.encode(event)))
        elif isinstance(event, Recorded) and event.final and event.record.result:
            self.results.append(event.record.result)
            self._last_round = event.record
            placings = event.result.placings if event.result else ()
            self._last_players = {one.seat: one.who for one in placings}
        elif isinstance(event, Forgotten) and (record := self._last_round):
            self._last_round = replace(record, names=_erased(record, self._last_players, event))


def _erased(record: Record, players: Mapping[int, Who], event: Forgotten) -> dict[int, str]:
    """A round's names, without any that has been forgotten or whose owner has."""
    names = dict(record.names)
    for seat, name in record.names.items():
        who = players.get(seat)
        person = event.party.people.get(who) if isinstance(who, int) else None
        if event.erasure.covers(name, None) or (person and not person.name):
            names[seat] = neutral_name(who) if isinstance(who, int) else neutral_seat_name(seat)
    return names


def _read(config: _ConfigLike) -> Config:
    if isinstance(config, Mapping):
        return read_config(_as_toml(config))
    return load_config(Path(config))


def _as_toml(value: Any) -> Any:
    """Python's tuples and number keys, as TOML's lists and text keys."""
    if isinstance(value, Mapping):
        return {str(key): _as_toml(entry) for key, entry in value.items()}
    return [_as_toml(entry) for entry in value] if isinstance(value, list | tuple) else value
