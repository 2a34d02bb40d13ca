"""Best times, stars and the journey, in words."""

from collections import Counter
from collections.abc import Iterable, Sequence

from tenzi_pi.game.deck import Deck
from tenzi_pi.game.stars import MOST_STARS
from tenzi_pi.game.twist import TWISTS
from tenzi_pi.game.variant import Variant
from tenzi_pi.table.feats import Feat
from tenzi_pi.ui.words import decimal, game_title, say
from tenzi_pi.units import MS, SECOND


def seconds(time_ns: int) -> str:
    return decimal(f"{time_ns / SECOND:.2f} s")


def to_beat(best: int | None) -> str:
    return say("feat.to_beat", best=seconds(best)) if best else ""


def star_row(stars: int) -> str:
    return "★" * stars + "☆" * (MOST_STARS - stars)


def feat_line(feat: Feat | None, otherwise: str = "") -> str:
    """Show any stars that a regular has earned, and tell of a new best if there is one."""
    if not feat:
        return otherwise
    kind = "record" if feat.is_record else "best" if feat.best_before else "first"
    news = say(f"feat.{kind}") if feat.is_best else otherwise
    return " ".join(filter(None, [star_row(feat.stars) if feat.stars else "", news]))


def journey_lines(deck: Deck, stars: Sequence[Counter[str]], own: Counter[str] | None) -> list[str]:
    """Say where regulars with these `stars` have got to, and how many are one's `own`."""
    names, coming = [one.name for one in deck.journey], deck.next_stop(stars)
    lines = [say("journey.stop", number=names.index(coming) + 1, of=len(names)), game_title(coming)]
    if own is not None:
        got = sum(own[name] for name in names)
        lines.append(say("journey.stars", got=got, of=MOST_STARS * len(names)))
    return lines


def variant_name(variant: Variant) -> str:
    """Return a game's title, with whatever sets this variant apart from the usual one."""
    usual, partners = Variant(variant.title), variant.partners
    twists = (twist for twist in TWISTS.values() if twist.title in variant.title.split("+"))
    if any(variant.settle_ms * MS in twist.timing.values() for twist in twists):  # as in Timed
        usual = Variant(variant.title, settle_ms=variant.settle_ms)
    theirs = (say(f"level.{level}") + (f" +{dice}" if dice else "") for level, dice in partners)
    is_even = set(partners) <= {(variant.level, 0)}
    parts = {
        "pattern": "+".join(map(str, variant.pattern)),
        "level": say(f"level.{variant.level}"),
        "head_start": say("countdown.head_start", dice=variant.head_start),
        "partners": say("variant.team", size=1 + len(partners))
        + ("" if is_even else f" ({', '.join(theirs)})"),
        "sides": say("variant.sides", n=variant.sides),
        "settle_ms": say("variant.settle", ms=variant.settle_ms),
        "lockout_ms": say("variant.lockout", ms=variant.lockout_ms),
    }
    own = (text for key, text in parts.items() if getattr(variant, key) != getattr(usual, key))
    return ", ".join([game_title(variant.title), *own])


def variant_names(variants: Iterable[Variant]) -> dict[Variant, str]:
    """Name each variant. A challenge that was edited and kept its name gets a version number."""
    names, seen = {}, Counter[str]()
    for variant in dict.fromkeys(variants):
        seen[name := variant_name(variant)] += 1
        is_first = seen[name] == 1
        names[variant] = name if is_first else say("variant.version", game=name, number=seen[name])
    return names
