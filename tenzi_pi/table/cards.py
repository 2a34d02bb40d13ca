"""The words that teach each mode."""

from tenzi_pi.game.plan import Plan
from tenzi_pi.game.rules import Mode, Rules
from tenzi_pi.table.view import die_symbol

_LESSONS: dict[Mode, tuple[str, ...]] = {
    "classic": ("Tap ROLL until all", "ten dice match,", "then hit TENZI!"),
    "target": ("One number for all.", "Roll every die to it,", "then hit TENZI!"),
    "splitzi": ("Half of one number,", "half of another,", "then hit TENZI!"),
    "mega": ("Twenty dice each.", "Match them all,", "then hit TENZI!"),
    "tower": ("TENZI stacks a match.", "A spare tap topples one.", "All stacked? TENZI!"),
    "stealzi": ("When it says STEAL,", "TENZI takes your number", "from a rival's dice."),
    "team": ("One number per team.", "When all its dice match,", "anyone hits TENZI!"),
    "timed": ("Race the clock!", "Finish under 10 seconds", "to be a TENZI Master."),
    "reverse": ("All different: get", "one of every face,", "then hit TENZI!"),
    "coop": ("All fill one pattern", "before time runs out,", "then anyone hits TENZI!"),
    "mirror": ("Everybody gets the", "very same throws.", "Only speed decides!"),
    "twisted": ("The box mixes modes", "for every round.", "Expect anything!"),
}


def title(mode: Mode) -> str:
    return "Co-op" if mode == "coop" else mode.capitalize()


def mix_title(rules: Rules) -> str:
    house = ["House"] if _is_house(rules) else []
    twists = [title(mode) for mode in rules.modes if mode != "classic"]
    return "+".join(house + twists) or title("classic")


def lessons(rules: Rules) -> list[tuple[str, tuple[str, ...]]]:
    """A title and three lines for each thing that is special about these rules."""
    cards = [(title(mode), _LESSONS[mode]) for mode in rules.modes if mode != "classic"]
    if _is_house(rules):
        groups = "+".join(map(str, rules.groups))
        cards.insert(0, ("House rule", ("Make sets of", groups, "then hit TENZI!")))
    return cards


def lobby_lines(rules: Rules) -> tuple[str, ...]:
    cards = lessons(rules)
    if len(cards) > 1:
        return (mix_title(rules),)
    return cards[0][1] if cards else _LESSONS["classic"]


def announcement(plan: Plan, seat: int, names: dict[int, str]) -> str:
    """What was drawn for this round, for the countdown."""
    rules = plan.rules
    if plan.pooled and rules.coop_pattern:
        wanted = enumerate(rules.coop_pattern, 1)
        pattern = " ".join(f"{die_symbol(face, plan.faces)}{n}" for face, n in wanted if n)
        return f"{pattern} in {rules.time_limit_s:g} s"
    parts = []
    if "target" in rules.modes and rules.target_number:
        parts.append(f"go for {rules.target_number}s")
    if partners := [names[other] for other in plan.team_of[seat] if other != seat]:
        parts.append("with " + ", ".join(partners))
    if seat in rules.head_start:
        parts.append(f"head start {rules.head_start[seat]}")
    return ", ".join(parts) or "Get ready!"


def _is_house(rules: Rules) -> bool:
    return len(rules.pattern or ()) > 1
