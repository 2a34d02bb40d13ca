"""The menu's entries that choose the game. Their order keeps each one within 16 presses."""

from collections.abc import Iterator, Mapping, Sequence

from tenzi_pi.game.challenge import Challenge
from tenzi_pi.game.deck import ANY
from tenzi_pi.game.journey import JOURNEY
from tenzi_pi.game.mix import Mix
from tenzi_pi.game.rules import PLAIN, Rules
from tenzi_pi.game.twist import TWISTS, Claim, Twist, modes, title_of, twists_of
from tenzi_pi.message import Phrase, Wording, message, phrase
from tenzi_pi.table.menu_tree import Choice, Entry, Group, choices_for, group
from tenzi_pi.table.settings import CLASSIC, Settings, is_classic
from tenzi_pi.table.state import TableState

RECENT = "recent"
_ANY = message("choice.any")

# The built-in families. Any other is the user's own.
_FAMILIES = {
    "challenges": ("Pictures", "Groups", "Relays", "Vanishing", "Recipes"),
    "maths": ("Sums", "Numbers", "Runs", "Scales"),
}


def games(state: TableState) -> Group:
    """Return the recent games, the groups of modes, and the challenges by family."""
    rules, families = state.settings.rules, dict(state.deck.families)
    decks = {
        id_: {name: families.pop(name) for name in names if name in families}
        for id_, names in _FAMILIES.items()
    }
    decks["our_challenges"] = families
    entries: list[Entry] = [
        *(_recent(state, game) for game in state.recent_games),
        *_mode_groups(rules),
        *(_families(id_, deck, rules) for id_, deck in decks.items() if deck),
    ]
    return group("games", entries, message("menu.games.note", game=title_of(rules)))


def shortcuts(state: TableState) -> list[Choice]:
    """Return Surprise me, the journey if there are regulars, and the way back to Classic."""
    rules = state.settings.rules
    title, note = message("menu.surprise.title"), message("menu.surprise.note")
    surprise = Choice(("surprise", ANY), title, {"challenge": ANY}, rules.challenge == ANY, note)
    choices = [surprise]
    if state.party.regulars:
        effect, note = {**CLASSIC, "challenge": JOURNEY}, message("menu.journey")
        holds = rules.challenge == JOURNEY and rules.is_one_challenge
        choices.append(Choice(("journey", "on"), phrase(JOURNEY), effect, holds, note))
    title, lesson = message("menu.classic.title"), TWISTS[PLAIN].teach(rules)
    classic = Choice(("game", PLAIN), title, CLASSIC, note=lesson)
    return choices if is_classic(rules) else [*choices, classic]


def _recent(state: TableState, game: Rules) -> Choice:
    title, values = title_of(game), Settings(rules=game).flat()
    first, *more = twists_of(game)
    note = message("menu.mix", game=title) if more else first.teach(state.deck.certain(game))
    effect = {key: values[key] for key in CLASSIC}
    return Choice((RECENT, title), Phrase("{game}", {"game": title}), effect, note=note)


def _mode_groups(rules: Rules) -> Iterator[Group]:
    twists = [TWISTS[mode] for mode in modes() if mode != PLAIN]
    for id_ in ("goals", "extras", "together"):
        own = [twist for twist in twists if _group_of(twist) == id_]
        entries: list[Entry] = [_switch(twist, rules) for twist in own]
        entries += (one for t in own if t.name in rules.modes for one in _options(t, rules))
        yield group(id_, entries)


def _group_of(twist: Twist) -> str:
    if Claim.TEAMS in twist.claims:
        return "together"
    return "goals" if {Claim.GOAL, Claim.DICE} & set(twist.claims) else "extras"


def _switch(twist: Twist, rules: Rules) -> Choice:
    is_on = twist.name in rules.modes
    others = [mode for mode in rules.modes if mode not in (PLAIN, twist.name)]
    effect = {"modes": (others or [PLAIN]) if is_on else [*others, twist.name]}
    id_ = (f"mode:{twist.name}", "off" if is_on else "on")
    return Choice(id_, phrase(twist.title), effect, is_on, twist.teach(rules), is_switch=True)


def _options(twist: Twist, rules: Rules) -> Iterator[Group]:
    """Yield a setting for each of a twist's own keys, such as Target's number."""
    for key, labels in twist.options(Mix(rules)).items():
        titles = ((_ANY if value is None else label, value) for label, value in labels)
        choices = choices_for(key, getattr(rules, key), titles)
        now = next((choice.title for choice in choices if choice.holds), "")
        title = message("menu.option.title", game=twist.title)
        yield Group(key, title, choices, message("menu.option.note"), now)


def _families(id_: str, families: Mapping[str, Sequence[Challenge]], rules: Rules) -> Group:
    largest_first = sorted(families, key=lambda name: -len(families[name]))
    return group(id_, [_family(name, families[name], rules) for name in largest_first])


def _family(family: str, challenges: Sequence[Challenge], rules: Rules) -> Group:
    id_ = f"family:{family}"

    def choice(value: str, title: Wording, name: str, note: Wording) -> Choice:
        return Choice((id_, value), title, {"challenge": name}, rules.challenge == name, note)

    named = [choice(f"is:{c.name}", phrase(c.name), c.name, phrase(c.lesson)) for c in challenges]
    any_one = choice(ANY, _ANY, family, message("choice.any_note", game=family))
    return Group(id_, phrase(family), [*named, any_one])
