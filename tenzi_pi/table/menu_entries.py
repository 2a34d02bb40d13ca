"""What the menu holds. The order keeps everything built in within ten presses.

An entry with no title or note of its own has those that its id has among the words.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, get_args

from msgspec.structs import replace

from tenzi_pi.game.challenge import Challenge
from tenzi_pi.game.deck import ANY
from tenzi_pi.game.mix import Mix
from tenzi_pi.game.rules import LEVELS, MAX_HEAD_START, PLAIN, Rules
from tenzi_pi.game.twist import TWISTS, Claim, modes, title_of
from tenzi_pi.message import Wording, message
from tenzi_pi.party import commands, contests
from tenzi_pi.party.commands import Command
from tenzi_pi.party.people import WIRED_SEATS
from tenzi_pi.party.seating import Leave
from tenzi_pi.party.state import Party
from tenzi_pi.table.settings import Speed
from tenzi_pi.table.state import TableState

# Larger families come first, to be within reach. Any other is the user's own.
_FAMILIES = {
    "challenges": ("Pictures", "Groups", "Relays", "Vanishing", "Recipes"),
    "maths": ("Sums", "Numbers", "Runs", "Scales"),
}
_OFF, _ON, _NONE, _ANY = map(message, ("choice.off", "choice.on", "choice.none", "choice.any"))


class Choice(NamedTuple):
    """One value of a setting. Its effect is a command, or else settings by their keys."""

    id: str
    label: Wording
    effect: Command | dict[str, Any]
    note: Wording = ""
    about: Wording = ""  # what it is, for a page that has more room than a panel


class Setting(NamedTuple):
    """An entry whose choices TENZI steps through."""

    id: str
    choices: Sequence[Choice]
    now: int | None  # which of them holds, if any does
    shown: Wording = ""  # when none does
    title: str = ""


class Action(NamedTuple):
    """An entry that closes the menu, after its command if it has one."""

    id: str
    command: Command | None = None
    asks_twice: bool = False
    note: Wording = ""


class Group(NamedTuple):
    """An entry of the top level, which opens onto others."""

    id: str
    entries: Sequence[Setting | Action]
    note: Wording = ""


Entry = Setting | Action | Group


def groups(state: TableState, seat: int) -> list[Group]:
    *game, ours = game_groups(state, seat)
    own, box, party = _own(state, seat), _box(state), _party(state)
    return [group for group in (own, *game, box, ours, party) if group.entries]


def game_groups(state: TableState, seat: int = 0) -> list[Group]:
    """The groups that choose the game, which the host's page offers too."""
    rules, families = state.settings.rules, dict(state.deck.families)
    challenges, maths = (
        _families(id_, {one: families.pop(one) for one in names if one in families}, rules)
        for id_, names in _FAMILIES.items()
    )
    surprise = Choice(ANY, _ANY, _challenge(rules, ANY), about=message("choice.any_note"))
    anything = _challenges("surprise", [surprise], rules)
    return [
        challenges._replace(entries=[*challenges.entries, anything]),
        maths,
        Group("modes", list(_modes(rules)), message("menu.modes.note", game=title_of(rules))),
        _players(state, seat),
        _match(state),
        _families("our_challenges", families, rules),
    ]


def free_people(party: Party, seat: int) -> list[int]:
    """The people whom a wired seat may choose to be, in alphabetical order."""
    busy = {*party.phones.values(), *map(party.seated.get, party.joined - {seat})}
    free = (person for person in party.present if person not in busy)
    return [] if party.heat else sorted(free, key=lambda person: party.name(person).casefold())


def _keyed(key: str, now: Any, labels: Iterable[tuple[Wording, Any]]) -> Setting:
    """The setting for one key, from a label and a value for each choice."""
    pairs = list(labels)
    holding = (index for index, (_, value) in enumerate(pairs) if value == now)
    choices = [Choice(str(value).lower(), label, {key: value}) for label, value in pairs]
    return Setting(key, choices, next(holding, None), str(now))


def _own(state: TableState, seat: int) -> Group:
    party, rules, person = state.party, state.rules, state.party.seated.get(seat)

    def for_seat(key: str, value: Any) -> dict[str, Any]:
        others = {str(n): one for n, one in getattr(state.settings.rules, key).items() if n != seat}
        return {key: others | {str(seat): value} if value else others}

    notes = {level: message(f"level_note.{level}") for level in LEVELS}
    for mode in set(rules.modes) & set(_claiming(Claim.TAP)):
        notes["sharp"] = message("level_note.as_pick", game=TWISTS[mode].title)
    levels, starts, dice = [], [], Mix(rules).dice
    for level in LEVELS:
        effect = commands.SetLevel(person, level) if person else for_seat("levels", level)
        levels.append(Choice(level, message(f"level.{level}"), effect, notes[level]))
    for n in range(MAX_HEAD_START + 1):
        start = commands.SetHeadStart(person, n) if person else for_seat("head_start", n)
        starts.append(Choice(str(n), message("choice.dice", n=n, of=dice) if n else _NONE, start))
    entries: list[Setting | Action] = [
        Setting("level", levels, LEVELS.index(rules.level_of(seat))),
        Setting("head_start", starts, rules.head_start.get(seat, 0)),
        Action("leave", Leave(frozenset([seat]))),
    ]
    if free := free_people(party, seat):
        names = {None: party.wired[seat]} | {one: party.name(one) for one in free}
        choices = [Choice(str(n), name, commands.SeatPerson(n, seat)) for n, name in names.items()]
        entries.insert(0, Setting("name", choices, list(names).index(person)))
    return Group("own", entries)


def _families(id_: str, families: dict[str, list[Challenge]], rules: Rules) -> Group:
    entries = []
    for family, challenges in families.items():
        choices = [Choice(ANY, _ANY, _challenge(rules, family), message("choice.any_note"))]
        choices += [
            Choice(f"is:{c.name}", c.name, _challenge(rules, c.name), about=c.lesson)
            for c in challenges
        ]
        entries.append(_challenges(f"family:{family}", choices, rules)._replace(title=family))
    return Group(id_, entries, ", ".join(families))


def _challenges(id_: str, choices: list[Choice], rules: Rules) -> Setting:
    choices = [*choices, Choice("off", _OFF, {"challenge": None})]
    names = [choice.effect["challenge"] for choice in choices if isinstance(choice.effect, dict)]
    return Setting(id_, choices, names.index(rules.challenge if rules.challenge in names else None))


def _challenge(rules: Rules, name: str) -> dict[str, Any]:
    """The keys that choose a challenge. It takes the place of a mode that sets the pattern."""
    return {"challenge": name, "modes": _mix(rules, without=_claiming(Claim.GOAL))}


def _modes(rules: Rules) -> Iterator[Setting]:
    """The modes' settings. Twists that make the same claim share one, and the rest are switches."""
    goals, taps = _claiming(Claim.GOAL), _claiming(Claim.TAP)
    plain = title_of(replace(rules, modes=(PLAIN,), challenge=None))
    for id_, none, rivals in (("goal", plain, goals), ("tap", _OFF, taps)):
        also = {"challenge": None} if rivals is goals else {}
        usual = _lesson(PLAIN, rules) if rivals is goals else ""
        choices = [Choice("off", none, {"modes": _mix(rules, rivals), **also}, about=usual)]
        for mode in rivals:
            effect = {"modes": _mix(rules, rivals, mode), **also}
            choices.append(Choice(mode, TWISTS[mode].title, effect, about=_lesson(mode, rules)))
        now = next((n for n, mode in enumerate(rivals, 1) if mode in rules.modes), 0)
        challenged = title_of(replace(rules, modes=(PLAIN,))) if also and rules.challenge else ""
        yield Setting(id_, choices, None if challenged else now, challenged)
        if now:
            twist = TWISTS[rivals[now - 1]]
            for key, labels in twist.options(Mix(rules)).items():
                yield _keyed(key, getattr(rules, key), labels)._replace(title=twist.title)
    for mode in modes():
        if mode not in (PLAIN, *goals, *taps):
            twist, off = TWISTS[mode], Choice("off", _OFF, {"modes": _mix(rules, [mode])})
            effect = {"modes": _mix(rules, [mode], mode)}
            on = Choice("on", _ON, effect, twist.lesson[0], _lesson(mode, rules))
            yield Setting(f"mode:{mode}", [off, on], int(mode in rules.modes), title=twist.title)


def _lesson(mode: str, rules: Rules) -> Wording:
    return TWISTS[mode].teach(rules)


def _claiming(claim: Claim) -> list[str]:
    return [mode for mode in modes() if claim in TWISTS[mode].claims]


def _mix(rules: Rules, without: Sequence[str], *added: str) -> tuple[str, ...]:
    kept = (mode for mode in rules.modes if mode not in (PLAIN, *without))
    return (*kept, *added) or (PLAIN,)


def _players(state: TableState, seat: int) -> Group:
    settings, rules, note = state.settings, state.settings.rules, message("level_note.all")
    levels = [
        Choice(
            n, message(f"level.{n}"), {"level": n, "levels": {}}, note, message(f"level_about.{n}")
        )
        for n in LEVELS
    ]
    mixed = any(level != rules.level_of(None) for level in rules.levels.values())
    usual = None if mixed else LEVELS.index(rules.level_of(None))
    speeds = ((message(f"speed.{speed}"), speed) for speed in get_args(Speed))
    entries: list[Setting | Action] = [
        _keyed("bots", settings.bots, ((str(n) if n else _NONE, n) for n in range(WIRED_SEATS))),
        _keyed("bot_speed", settings.bot_speed, speeds),
        Action("clear_seats", Leave(state.party.joined - {seat})),
        Setting("all_levels", levels, usual, message("choice.mixed")),
    ]
    return Group("players", entries)


def _match(state: TableState) -> Group:
    rules = state.settings.rules
    on = Choice("on", _ON, {"catch_up": True}, message("choice.catch_up_note"))
    entries: list[Setting | Action] = [
        _keyed("rounds_played", rules.rounds_played, ((str(n), n) for n in (1, 3, 5, 7, 9))),
        Setting("catch_up", [Choice("off", _OFF, {"catch_up": False}), on], int(rules.catch_up)),
        Action("end_tournament", contests.EndTournament(), asks_twice=True)
        if state.party.tournament
        else Action("new_match", contests.NewMatch()),
        Action("new_party", contests.NewParty(), asks_twice=True),
    ]
    return Group("match", entries)


def _box(state: TableState) -> Group:
    sound = _keyed("sound", state.settings.sound, [(_ON, True), (_OFF, False)])
    entries: list[Setting | Action] = [sound, Action("selftest")]
    if state.can_power_off:
        entries.append(Action("power_off", asks_twice=True))
    if state.scoreboard:
        note = message("menu.scoreboard.note", address=state.scoreboard)
        entries.append(Action("scoreboard", note=note))
    return Group("box", entries)


def _party(state: TableState) -> Group:
    phones = _keyed("phones", state.settings.phones, [(_OFF, False), (_ON, True)])
    codes = [Action("guests"), Action("host")] if state.settings.phones else []
    return Group("party", [phones, *codes])
