"""Applies the twists that a set of rules switches on, to lay out a table or to plan a round."""

from collections.abc import Mapping, Sequence
from itertools import permutations

from tenzi_pi.errors import InputError
from tenzi_pi.game.plan import TIMING, VERSION, Layout, Plan
from tenzi_pi.game.rules import Rules
from tenzi_pi.game.twist import TWISTS, Claim, twists_of


class Mix(Layout):
    """A mix is the layout that the rules' twists make, before anything is left to chance."""

    def __init__(self, rules: Rules, seats: Sequence[int] = ()) -> None:
        super().__init__(rules, seats)
        self.twists = twists_of(rules)
        for twist in self.twists:
            twist.lay_out(self)


def plan_round(
    rules: Rules,
    seats: Sequence[int],
    seed: int,
    loaded: Mapping[int, Sequence[int]] | None = None,
    timing: Mapping[str, int] | None = None,
    resolutions: Mapping[int, int] | None = None,
    version: int = VERSION,
) -> Plan:
    """Draw what the rules leave to chance, or raise InputError if these seats cannot play them.

    `loaded` are each seat's first faces, and `resolutions` how finely its input tells the time.
    """
    if reason := why_unplayable(rules, seats):
        raise InputError(reason)
    for twist in twists_of(rules):
        rules = twist.deal(rules, seats, seed)
    mix = Mix(rules, seats)
    todays = TIMING | {name: ns for twist in mix.twists for name, ns in twist.timing.items()}
    return Plan(
        mix,
        [twist.set_up for twist in sorted(mix.twists, key=lambda twist: twist.order)],
        next((twist for twist in mix.twists if Claim.TAP in twist.claims), None),
        seed=seed,
        version=version,
        loaded=loaded or {},
        timing={name: (timing or {}).get(name, ns) for name, ns in todays.items()},
        resolutions=resolutions or {},
    )


def why_unplayable(rules: Rules, seats: Sequence[int]) -> str | None:
    """Say why these seats cannot play these rules, briefly enough for a panel, or return None."""
    mix = Mix(rules, seats)
    for one, other in permutations(sorted(mix.twists, key=lambda twist: twist.order), 2):
        for claim in other.claims:
            reason = f"both {claim.value}" if claim in one.claims else one.needs.get(claim)
            if reason:
                return f"{one.name} and {other.name} cannot mix: {reason}"
    faults = [twist.bad_key(mix) for twist in TWISTS.values()]
    faults += [twist.obstacle(mix) for twist in mix.twists]
    return next(filter(None, faults), None)
