"""What the records page shows, as JSON values."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tenzi_pi.game.deck import Deck
from tenzi_pi.game.stars import MOST_STARS
from tenzi_pi.party.record_book import Series, Time, box_records, series_of
from tenzi_pi.party.records import Attempt, most_stars
from tenzi_pi.ui.records import seconds, star_row, variant_names
from tenzi_pi.ui.words import game_title, shown_name, spoken
from tenzi_pi.web.scoreboard.state import Json


class Regular(NamedTuple):
    """A regular, under the name that the room may see."""

    name: str
    present: bool


def describe_records(
    regulars: Mapping[int, Regular], attempts: Sequence[Attempt], deck: Deck
) -> Json:
    """Describe the box's records, each regular's bests and the journey."""
    series = series_of(attempts)
    games, records = variant_names(one.variant for one in series), box_records(series)
    # Challenges are many, so they come after the other games. Then the latest news is first.
    latest = {one.mark.variant: one.round for one in attempts}
    series.sort(key=lambda one: (bool(one.variant.goal), -latest[one.variant]))
    stars = {n: most_stars(one.mark for one in attempts if one.person == n) for n in regulars}
    stops = [one.name for one in deck.journey]

    def best(one: Series) -> Json:
        return {
            "game": games[one.variant],
            "times": [*map(_time, one.times)],
            "stars": star_row(one.stars) if one.stars else "",
            "is_record": bool(one.best) and one.person in records[one.variant][1],
        }

    def next_stop(earned: list[Counter[str]]) -> int | None:
        """The place in the journey of the next challenge, unless every star is won."""
        name = deck.next_stop(earned)
        return stops.index(name) if any(own[name] < MOST_STARS for own in earned) else None

    return {
        "language": spoken(),
        "records": [
            {"game": games[game], "holders": records[game][1], **_time(records[game][0])}
            for game in dict.fromkeys(one.variant for one in series if one.best)
        ],
        "regulars": [
            {
                "person": person,
                "name": shown_name(regular.name),
                "bests": [best(one) for one in series if one.person == person],
                "stars": [stars[person][name] for name in stops],
                "next": next_stop([stars[person]]),
            }
            for person, regular in regulars.items()
        ],
        "journey": [*map(game_title, stops)],
        "next": next_stop([stars[n] for n, one in regulars.items() if one.present]),
        "star_rows": [*map(star_row, range(MOST_STARS + 1))],
    }


def _time(time: Time) -> Json:
    return {"ns": time.time_ns, "time": seconds(time.time_ns), "round": time.round}
