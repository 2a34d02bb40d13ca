"""A plain model of an evening, which shares no code with the party. Players are found by name."""

from contextlib import contextmanager
from dataclasses import dataclass, field


@dataclass(eq=False)
class Player:
    """A person, or else the name of a bot or of a seat."""

    name: str
    is_person: bool = True
    bot: bool = False
    present: bool = True
    regular: bool = False
    number: int = 0

    @property
    def neutral(self):
        return f"Someone {self.number}"

    @property
    def shown(self):
        return self.name if self.present else self.neutral

    def forget(self):
        self.name, self.present, self.regular = self.neutral, False, False


@dataclass(eq=False)
class Contest:
    """A match of `length` rounds, or a tournament of `length` heats each."""

    length: int
    is_on: bool = True
    rounds_at_end: int = 0
    there_at_final: list = field(default_factory=list)


@dataclass(eq=False)
class Round:
    places: dict
    party: int | None
    match: Contest | None
    tournament: Contest | None
    title: str  # of its heat, as it was called
    struck: bool = False
    absent: frozenset = frozenset()  # its heat went ahead without them

    @property
    def stage(self):
        return self.title.split(" ")[0]

    @property
    def people(self):
        return {one for one in (*self.places, *self.absent) if one.is_person}


def places_of(rounds, player):
    return [one.places[player] for one in rounds if player in one.places]


def tally(places):
    """A key that sorts the most firsts, then the most seconds, to the front."""
    return [-places.count(place) for place in range(1, 33)]


def ranks(players, key):
    keys = {player: key(player) for player in players}
    return {p: 1 + sum(other < keys[p] for other in keys.values()) for p in players}


class Model:
    def __init__(self):
        self.people, self.labels, self.rounds = [], {}, []
        self.party, self.party_starts = 1, 0
        self.match = self.tournament = None
        self.everybody, self.left_out = [], set()  # of all parties
        self.steps = []  # for each command that can be undone, what it changed

    @property
    def named(self):
        return [one for one in self.people if one.name != one.neutral]

    @property
    def party_players(self):
        return {one for played in self.rounds[self.party_starts :] for one in played.places}

    def add(self, name, regular=False):
        self.everybody.append(Player(name, regular=regular, number=len(self.everybody) + 1))
        self.people.append(self.everybody[-1])

    def forget(self, people):
        for one in people:
            one.forget()
        self.steps = []

    @contextmanager
    def undoable(self):
        """Note whom a command adds, and every other attribute that it changes."""
        things = filter(None, [self, self.tournament, *self.people, *self.rounds])
        before = [(thing, *item) for thing in things for item in vars(thing).items()]
        known = len(self.everybody)
        yield
        changes = [(one, key, was) for one, key, was in before if vars(one)[key] is not was]
        self.steps.append((changes, self.everybody[known:]))

    def undo(self, playing):
        (changes, added), people = self.steps.pop(), self.people
        for thing, key, was in changes:
            setattr(thing, key, was)
        for one in added:
            one.present = False
        for one in {*added, *people} - {*playing, *(p for r in self.rounds for p in r.places)}:
            if one in added or one not in self.people:
                one.forget()

    def find(self, name, bot=False):
        person = next((one for one in self.people if name in (one.name, one.neutral)), None)
        return person or self.labels.setdefault(name, Player(name, is_person=False, bot=bot))

    def counted(self, **belonging):
        rounds = (one for one in self.rounds if not one.struck)
        return [r for r in rounds if all(getattr(r, key) == to for key, to in belonging.items())]

    def count_down(self, length):
        """Begin a round. It is of the same match, unless that is over or of another length."""
        if not self.match or self.match.length != length or self.match_is_over(self.match):
            self.match = Contest(length) if length > 1 else None

    def match_is_over(self, match):
        return len(self.counted(match=match)) >= match.length

    @property
    def begun_party(self):
        return self.party if self.people or self.party > 1 else None

    def add_round(self, places, title, absent, ending, party):
        """`ending` is "played", or "left" by the MENU button, or "restart"."""
        tournament = self.tournament if title else None
        match = self.match if len(places) > 1 else None
        struck = ending != "played" if title else ending == "restart" and bool(match)
        self.rounds.append(Round(places, party, match, tournament, title, struck, absent))
        if title == "Final" and not struck:
            tournament.there_at_final = [one for one in self.people if one.present]

    def strike(self, number):
        self.strike_what_followed(number)
        self.rounds[number - 1].struck = True

    def give_place(self, number, was, person):
        self.strike_what_followed(number)
        mended, swap = self.rounds[number - 1], {was: person, person: was}
        mended.places = {swap.get(one, one): place for one, place in mended.places.items()}
        mended.absent = frozenset(swap.get(one, one) for one in mended.absent)
        self.left_out.update(mended.absent)

    def strike_what_followed(self, number):
        first = self.rounds[number - 1]
        people = first.people
        for later in self.rounds[number:] if first.tournament and first.tournament.is_on else ():
            follows = later.stage == "Final" or first.stage == "Heat" or people & later.people
            if later.stage in ("Play-off", "Final") and follows and not later.struck:
                later.struck, people = True, people | later.people

    def new_party(self):
        self.people = [one for one in self.people if one.regular]
        for one in self.people:
            one.present = True
        self.party, self.party_starts = self.party + 1, len(self.rounds)
        self.end_tournament()
        self.match = self.tournament = None

    def end_tournament(self):
        if self.tournament and self.tournament.is_on:
            self.tournament.is_on, self.tournament.rounds_at_end = False, len(self.rounds)

    @property
    def ranks_by_tournament(self):
        """Whether one is on, or was played and ended with no round since."""
        if not self.tournament or self.tournament.is_on:
            return bool(self.tournament)
        since = self.rounds[self.tournament.rounds_at_end :]
        return self.counted(tournament=self.tournament) and all(one.struck for one in since)

    def party_ranks(self):
        rounds = [one for one in self.counted(party=self.party) if len(one.places) > 1]
        players = {one for played in rounds for one in played.places if not one.bot}
        return ranks(players, lambda one: tally(places_of(rounds, one)))

    def tournament_ranks(self, entrants, tournament):
        def places(person, stage):
            rounds = self.counted(tournament=tournament, stage=stage)
            return [one.places.get(person) or 99 for one in rounds if person in one.people]

        def key(one):
            if places(one, "Final") not in ([], [99]):
                return (places(one, "Final"),)
            return (
                places(one, "Final") or [100],
                tally(places(one, "Heat")),
                [*places(one, "Play-off"), 100],
            )

        return ranks(entrants, key)

    def champions(self):
        """Those who won the last match or tournament of this party to be finished."""
        for one in reversed(self.rounds[self.party_starts :]):
            if not one.struck and one.title == "Final":
                ranked = self.tournament_ranks(one.tournament.there_at_final, one.tournament)
                return [person for person, rank in ranked.items() if rank == 1]
            if not one.struck and one.match and self.match_is_over(one.match):
                rounds = self.counted(match=one.match)
                players = {player for played in rounds for player in played.places}
                ranked = ranks(players, lambda player: tally(places_of(rounds, player)))  # noqa: B023
                return [p for p, rank in ranked.items() if rank == 1 and 1 in places_of(rounds, p)]
        return []
