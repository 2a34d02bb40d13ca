"""What the menu holds. The order keeps a level, or a surprise, within five presses."""

from collections.abc import Iterable
from typing import Any, get_args

from tenzi_pi.game.mix import Mix
from tenzi_pi.game.rules import LEVELS, MAX_HEAD_START
from tenzi_pi.game.twist import Claim, twists_of
from tenzi_pi.message import Phrase, Wording, message
from tenzi_pi.party import commands, contests
from tenzi_pi.party.forgetting import Forget
from tenzi_pi.party.people import WIRED_SEATS
from tenzi_pi.party.seating import Leave
from tenzi_pi.party.state import Party
from tenzi_pi.table.menu_games import games, shortcuts
from tenzi_pi.table.menu_tree import (
    Action,
    Choice,
    Entry,
    Group,
    action,
    choices_for,
    group,
    setting,
)
from tenzi_pi.table.settings import Speed, Volume
from tenzi_pi.table.state import TableState

_OFF, _ON, _NONE = map(message, ("choice.off", "choice.on", "choice.none"))
_SWITCH = ((_OFF, False), (_ON, True))


def top_entries(state: TableState, seat: int) -> list[Entry]:
    """Return the first list of the menu that this seat has opened."""
    players: list[Entry] = [
        *_bots(state),
        _head_start(state, seat),
        _all_levels(state),
        _match(state),
        action("leave", Leave(frozenset([seat]))),
        action("clear_seats", Leave(state.party.joined - {seat})),
        *_regulars(state.party, seat),
    ]
    return [
        games(state),
        _level(state, seat),
        *shortcuts(state),
        *_name(state.party, seat),
        group("players", players, message("menu.players.note")),
        _box(state),
    ]


def host_entries(state: TableState) -> list[Entry]:
    """Return the part of the menu that the host's page offers too."""
    players = group("players", [*_bots(state), _all_levels(state)])
    return [*shortcuts(state), *games(state).entries, players, _match(state)]


def _keyed(key: str, now: Any, titles: Iterable[tuple[Wording, Any]]) -> Group:
    return setting(key, choices_for(key, now, titles), str(now))


def _for_seat(state: TableState, key: str, seat: int, value: Any) -> dict[str, Any]:
    """Return the effect that gives a seat at which nobody is named its own value of a key."""
    others = {str(n): one for n, one in getattr(state.settings.rules, key).items() if n != seat}
    return {key: others | {str(seat): value} if value else others}


def _level(state: TableState, seat: int) -> Group:
    rules, person = state.rules, state.party.seated.get(seat)
    notes = {level: message(f"level_about.{level}") for level in LEVELS}
    for twist in twists_of(rules):
        if Claim.TAP in twist.claims:
            notes["sharp"] = message("level_about.as_pick", game=twist.title)
    choices = [
        Choice(
            ("level", level),
            message(f"level.{level}"),
            commands.SetLevel(person, level) if person else _for_seat(state, "levels", seat, level),
            level == rules.level_of(seat),
            notes[level],
        )
        for level in LEVELS
    ]
    return setting("level", choices)


def _head_start(state: TableState, seat: int) -> Group:
    rules, person = state.rules, state.party.seated.get(seat)
    dice = Mix(rules).dice
    choices = [
        Choice(
            ("head_start", str(n)),
            message("choice.dice", n=n, of=dice) if n else _NONE,
            commands.SetHeadStart(person, n) if person else _for_seat(state, "head_start", seat, n),
            n == rules.head_start.get(seat, 0),
        )
        for n in range(MAX_HEAD_START + 1)
    ]
    return setting("head_start", choices)


def _name(party: Party, seat: int) -> list[Group]:
    """Return the setting for who is at a seat, if the party has any name that is free."""
    if not (free := party.free_people(seat)):
        return []
    names: dict[int | None, Wording] = {None: Phrase("{name}", {"name": party.wired[seat]})}
    names.update((person, party.name(person)) for person in free)
    choices = [
        Choice(("name", str(n)), name, commands.SeatPerson(n, seat), n == party.seated.get(seat))
        for n, name in names.items()
    ]
    return [setting("name", choices)]


def _regulars(party: Party, seat: int) -> list[Action]:
    """Return the entries that make and forget a regular. With guests, those are for the host."""
    if party.has_guests:
        return [Action("ask_host", message("menu.new_regular.title"), message("menu.ask_host"))]
    entries = [action("new_regular")]
    if person := party.seated.get(seat):
        title = message("menu.forget.title", name=(name := party.name(person)))
        entries.append(action("forget", Forget(name), asks_twice=True)._replace(title=title))
    return entries


def _bots(state: TableState) -> list[Group]:
    counts = ((str(n) if n else _NONE, n) for n in range(WIRED_SEATS))
    speeds = ((message(f"speed.{speed}"), speed) for speed in get_args(Speed))
    settings = state.settings
    return [_keyed("bots", settings.bots, counts), _keyed("bot_speed", settings.bot_speed, speeds)]


def _all_levels(state: TableState) -> Group:
    rules = state.settings.rules
    in_use = {rules.level_of(None), *rules.levels.values()}
    choices = [
        Choice(
            ("all_levels", level),
            message(f"level.{level}"),
            {"level": level, "levels": {}},
            in_use == {level},
            message(f"level_about.{level}"),
        )
        for level in LEVELS
    ]
    return setting("all_levels", choices, message("choice.mixed"))


def _match(state: TableState) -> Group:
    rules = state.settings.rules
    entries: list[Entry] = [
        _keyed("rounds_played", rules.rounds_played, ((str(n), n) for n in (1, 3, 5, 7, 9))),
        _keyed("catch_up", rules.catch_up, _SWITCH),
        action("end_tournament", contests.EndTournament(), asks_twice=True)
        if state.party.tournament
        else action("new_match", contests.NewMatch()),
        action("new_party", contests.NewParty(), asks_twice=True),
    ]
    return group("match", entries)


def _box(state: TableState) -> Group:
    """Return the box's own settings. Each language is named in itself, so anybody can find it."""
    settings, own_names = state.settings, ", ".join(state.languages.values())
    languages = ((name, code) for code, name in state.languages.items())
    entries: list[Entry] = [
        group("language", choices_for("language", settings.language, languages), own_names),
        _keyed("sound", settings.sound, _SWITCH),
        _keyed("phones", settings.phones, _SWITCH),
    ]
    if settings.phones:
        entries += (Action(id_, message(f"menu.{id_}.title"), "") for id_ in ("guests", "host"))
    if state.scoreboard:
        note = message("menu.scoreboard.note", address=state.scoreboard)
        entries.append(action("scoreboard")._replace(note=note))
    if state.has_owner_page:
        entries.append(action("owner"))
    entries.append(action("selftest"))
    if state.can_power_off:
        entries.append(action("power_off", asks_twice=True))
    volumes = ((message(f"volume.{volume}"), volume) for volume in get_args(Volume))
    entries.append(_keyed("volume", settings.volume, volumes))
    return group("box", entries, message("menu.box.note", languages=own_names))
