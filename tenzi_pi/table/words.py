"""Sentences that more than one screen, page or command says."""

from collections.abc import Iterable, Mapping

from tenzi_pi.game.plan import Plan
from tenzi_pi.game.round import Round
from tenzi_pi.game.rules import PLAIN, Rules
from tenzi_pi.game.twist import title_of, twists_of
from tenzi_pi.units import span

SHARP_LESSON = ("Match? TENZI keeps it.", "No match? Just ROLL.", "A fumble costs a die.")


def listing(names: Iterable[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


def short(name: str, most: int) -> str:
    return name if len(name) <= most else name[: most - 1].rstrip() + "…"


def lessons(rules: Rules) -> list[tuple[str, tuple[str, ...]]]:
    """A title and three lines for each thing that is special about these rules."""
    return [(one.entitle(rules), one.teach(rules)) for one in twists_of(rules) if one.name != PLAIN]


def summary(rules: Rules) -> tuple[str, ...]:
    """The lesson, or the title of a mix that has several."""
    first, *more = twists_of(rules)
    return (title_of(rules),) if more else first.teach(rules)


def announcement(plan: Plan, seat: int, names: Mapping[int, str]) -> str:
    """What was drawn for this round, for the countdown."""
    parts = [twist.announce(plan, seat, names) for twist in twists_of(plan.rules)]
    if seat in plan.rules.head_start:
        parts.append(f"head start {plan.rules.head_start[seat]}")
    plain = SHARP_LESSON[0] if plan.levels[seat] == "sharp" else "Get ready!"
    return ", ".join(filter(None, parts)) or plain


def head_start(dice: int) -> str:
    return f"Head start: {dice}" if dice else "No head start"


def winners(round_: Round) -> list[str]:
    return [round_.names[seat] for seat, place in round_.places.items() if place == 1]


def verdict(round_: Round) -> str:
    names = winners(round_)
    if not names:
        return "Nobody finished" if round_.result and round_.result.abandoned else "Out of time"
    if round_.plan.pooled and len(names) > 1:
        return "Everyone wins"
    if round_.is_dead_heat(1):
        return f"Dead heat: {listing(names)}"
    won = f"{listing(names)} {'wins' if len(names) == 1 else 'win'}"
    return f"{won} by {span(margin)}" if (margin := round_.margin) else won
