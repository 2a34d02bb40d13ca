"""Best times, stars and the journey, in words."""

from tenzi_pi.game.stars import MOST_STARS
from tenzi_pi.game.variant import Variant
from tenzi_pi.table.feats import Feat
from tenzi_pi.ui.words import decimal, game_title, say
from tenzi_pi.units import SECOND


def seconds(time_ns: int) -> str:
    return decimal(f"{time_ns / SECOND:.2f} s")


def star_row(stars: int) -> str:
    return "★" * stars + "☆" * (MOST_STARS - stars)


def feat_line(feat: Feat | None) -> str:
    """Say what is new in a regular's records, if anything is, and show a challenge's stars."""
    if not feat:
        return ""
    news = say("feat.record" if feat.is_record else "feat.best") if feat.is_best else ""
    return " ".join(filter(None, [star_row(feat.stars) if feat.stars else "", news]))


def variant_name(variant: Variant) -> str:
    """Return a game's title, with whatever sets this variant apart from the usual one."""
    usual, partners = Variant(variant.title), variant.partners
    theirs = (say(f"level.{level}") + (f" +{dice}" if dice else "") for level, dice in partners)
    is_even = set(partners) <= {(variant.level, 0)}
    parts = {
        "pattern": "+".join(map(str, variant.pattern)),
        "level": say(f"level.{variant.level}"),
        "head_start": say("countdown.head_start", dice=variant.head_start),
        "partners": say("variant.team", n=1 + len(partners))
        + ("" if is_even else f" ({', '.join(theirs)})"),
        "sides": say("variant.sides", n=variant.sides),
        "settle_ms": say("variant.settle", ms=variant.settle_ms),
        "lockout_ms": say("variant.lockout", ms=variant.lockout_ms),
    }
    own = (text for key, text in parts.items() if getattr(variant, key) != getattr(usual, key))
    return ", ".join([game_title(variant.title), *own])
