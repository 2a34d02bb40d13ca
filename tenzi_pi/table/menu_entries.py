"""What the menu holds. The order keeps everything built in within ten presses."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, get_args

from msgspec.structs import replace

from tenzi_pi.game.challenge import Challenge
from tenzi_pi.game.deck import ANY
from tenzi_pi.game.mix import Mix
from tenzi_pi.game.rules import LEVELS, MAX_HEAD_START, PLAIN, Rules
from tenzi_pi.game.twist import TWISTS, Claim, modes, title_of
from tenzi_pi.table.hosting import free_people, sit
from tenzi_pi.table.menu import Action, Choice, Deed, Group, Setting
from tenzi_pi.table.party_cards import invitation_card
from tenzi_pi.table.settings import WIRED_SEATS, Speed
from tenzi_pi.table.state import TableState
from tenzi_pi.table.words import short

_LEVEL_NOTES = {
    "easy": "The box picks and keeps",
    "pick": "You pick your number",
    "sharp": "You spot each match",
}
_FIRST_NOTE = "Level, head start, leave\nNext: Challenges, Modes…"
# Larger families come first, to be within reach. Any other is the user's own.
_SHELVES = {
    "Challenges": ("Pictures", "Groups", "Relays", "Vanishing", "Recipes"),
    "Maths": ("Sums", "Numbers", "Runs", "Scales"),
}


def groups(state: TableState, seat: int) -> list[Group]:
    own = Group("Just for you", _FIRST_NOTE, _own(state, seat), short(state.name(seat), 10))
    *game, ours = game_groups(state)
    box = Group("Box", "Sound, self-test and power", _box(state))
    party = Group("Party", "Phones as seats, and the host's page", _party(state))
    return [group for group in (own, *game, box, ours, party) if group.entries]


def game_groups(state: TableState) -> list[Group]:
    """Those that the host's page offers too."""
    rules = state.settings.rules
    families = dict(state.deck.families)
    shelves = [
        _shelf(title, {one: families.pop(one) for one in names if one in families}, rules)
        for title, names in _SHELVES.items()
    ]
    anything = _challenge_setting("Surprise us", [Choice("Any", _challenge(rules, ANY))], rules)
    shelves[0] = shelves[0]._replace(entries=[*shelves[0].entries, anything])
    return [
        *shelves,
        Group("Modes", f"Now: {title_of(rules)}", list(_modes(rules))),
        Group("Players", "Bots, empty seats and everybody's level", _players(state)),
        Group("Match", "Rounds and catch-up", _match(state)),
        _shelf("Our challenges", families, rules),
    ]


def _keyed(title: str, now: Any, key: str, labels: Iterable[tuple[str, Any]]) -> Setting:
    choices = [Choice(label, {key: value}) for label, value in labels]
    holding = (index for index, one in enumerate(choices) if one.changes[key] == now)
    return Setting(title, choices, next(holding, None), str(now))


def _own(state: TableState, seat: int) -> list[Setting | Action]:
    rules = state.rules

    def with_mine(key: str, value: Any) -> dict[str, Any]:
        theirs = {str(n): other for n, other in getattr(rules, key).items() if n != seat}
        return {key: theirs | {str(seat): value} if value else theirs}

    notes = dict(_LEVEL_NOTES)
    for mode in set(rules.modes) & set(_claiming(Claim.TAP)):
        notes["sharp"] = f"As Pick, in {TWISTS[mode].title}"
    levels = [Choice(one.capitalize(), with_mine("levels", one), notes[one]) for one in LEVELS]
    dice = Mix(rules).dice
    starts = [
        Choice(f"{n} of {dice}" if n else "None", with_mine("head_start", n))
        for n in range(MAX_HEAD_START + 1)
    ]
    return [
        *_name(state, seat),
        Setting("Level", levels, LEVELS.index(rules.level_of(seat))),
        Setting("Head start", starts, rules.head_start.get(seat, 0)),
        Action("Leave the table", "Tap ROLL to come back"),
    ]


def _name(state: TableState, seat: int) -> list[Setting]:
    people: list[int | None] = [None, *free_people(state, seat)]
    names = [state.party.people[n].name if n else state.seats[seat].name for n in people]
    choices = [
        Choice(name, {}, take=partial(sit, state, seat, number))
        for name, number in zip(names, people, strict=True)
    ]
    now = state.party.seating.get(seat)
    return [Setting("Name", choices, people.index(now))] if people[1:] and now in people else []


def _shelf(title: str, families: dict[str, list[Challenge]], rules: Rules) -> Group:
    entries = []
    for family, challenges in families.items():
        choices = [Choice("Any", _challenge(rules, family), "A new one each round")]
        choices += [Choice(one.name, _challenge(rules, one.name)) for one in challenges]
        entries.append(_challenge_setting(family, choices, rules))
    return Group(title, ", ".join(families), entries)


def _challenge_setting(title: str, choices: list[Choice], rules: Rules) -> Setting:
    choices = [*choices, Choice("Off", {"challenge": None})]
    names = [choice.changes["challenge"] for choice in choices]
    return Setting(
        title, choices, names.index(rules.challenge if rules.challenge in names else None)
    )


def _challenge(rules: Rules, name: str) -> dict[str, Any]:
    """A challenge takes the place of a mode that sets the pattern."""
    return {"challenge": name, "modes": _mix(rules, without=_claiming(Claim.GOAL))}


def _modes(rules: Rules) -> Iterator[Setting]:
    """Twists that make the same claim share an entry, and each of the others is a switch."""
    goals, taps = _claiming(Claim.GOAL), _claiming(Claim.TAP)
    plain = title_of(replace(rules, modes=(PLAIN,), challenge=None))
    for title, none, rivals in (("Goal", plain, goals), ("TENZI tap", "Off", taps)):
        also = {"challenge": None} if rivals is goals else {}
        choices = [Choice(none, {"modes": _mix(rules, rivals), **also})]
        choices += [
            Choice(TWISTS[m].title, {"modes": _mix(rules, rivals, m), **also}) for m in rivals
        ]
        now = next((n for n, mode in enumerate(rivals, 1) if mode in rules.modes), 0)
        challenged = title_of(replace(rules, modes=(PLAIN,))) if also and rules.challenge else ""
        yield Setting(title, choices, None if challenged else now, challenged)
        if now:
            twist = TWISTS[rivals[now - 1]]
            for key, labels in twist.options(Mix(rules)).items():
                yield _keyed(twist.title, getattr(rules, key), key, labels)
    for mode in modes():
        if mode not in (PLAIN, *goals, *taps):
            off = Choice("Off", {"modes": _mix(rules, [mode])})
            on = Choice("On", {"modes": _mix(rules, [mode], mode)}, TWISTS[mode].lesson[0])
            yield Setting(TWISTS[mode].title, [off, on], int(mode in rules.modes))


def _claiming(claim: Claim) -> list[str]:
    return [mode for mode in modes() if claim in TWISTS[mode].claims]


def _mix(rules: Rules, without: Sequence[str], *added: str) -> tuple[str, ...]:
    kept = (mode for mode in rules.modes if mode not in (PLAIN, *without))
    return (*kept, *added) or (PLAIN,)


def _players(state: TableState) -> list[Setting | Action]:
    settings, rules = state.settings, state.settings.rules
    everybody = [
        Choice(level.capitalize(), {"level": level, "levels": {}}, "For bots too")
        for level in LEVELS
    ]
    mixed = any(level != rules.level_of(None) for level in rules.levels.values())
    speeds = [(speed.capitalize(), speed) for speed in get_args(Speed)]
    counts = [("None", 0), *((str(n), n) for n in range(1, WIRED_SEATS))]
    return [
        _keyed("Bots", settings.bots, "bots", counts),
        _keyed("Bot speed", settings.bot_speed, "bot_speed", speeds),
        Action("Clear seats", "All but you leave. Those who are here tap ROLL again"),
        Setting(
            "All levels", everybody, None if mixed else LEVELS.index(rules.level_of(None)), "Mixed"
        ),
    ]


def _match(state: TableState) -> list[Setting | Action]:
    catch_up = [
        Choice("Off", {"catch_up": False}),
        Choice("On", {"catch_up": True}, "Losers get a head start"),
    ]
    lengths = [(str(n), n) for n in (1, 3, 5, 7, 9)]
    return [
        _keyed("Rounds", state.settings.rules.rounds_played, "rounds_played", lengths),
        Setting("Catch-up", catch_up, int(state.settings.rules.catch_up)),
        Action("End tournament", "Its results are kept", asks_twice=True)
        if state.party.tournament
        else Action("New match", "Start again from round 1"),
        Action("New party", "New names, standings and codes", asks_twice=True),
    ]


def _box(state: TableState) -> list[Setting | Action]:
    entries: list[Setting | Action] = [
        _keyed("Sound", state.settings.sound, "sound", [("On", True), ("Off", False)]),
        Action("Self-test", "Check the wiring"),
    ]
    if state.can_power_off:
        entries.append(Action("Power off", "Before you unplug", asks_twice=True))
    if state.scoreboard:
        entries.append(Action("Scoreboard", f"In a browser, open\n{state.scoreboard}"))
    return entries


def _party(state: TableState) -> list[Setting | Action]:
    entries: list[Setting | Action] = [
        _keyed("Phones", state.settings.phones, "phones", [("Off", False), ("On", True)])
    ]
    codes: tuple[Deed, Deed] = ("Guests", "Host")
    for whose in codes if state.settings.phones else ():
        if invitation := state.invitation:
            code = invitation.host_code if whose == "Host" else invitation.code
            entries.append(Action(whose, "", card=invitation_card(invitation, whose, code)))
        else:
            entries.append(Action(whose, "No code yet. If it stays so, the log says why"))
    return entries
