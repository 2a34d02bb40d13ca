"""What the seats and the room see between rounds."""

from collections import Counter
from functools import cached_property

from msgspec.structs import replace

from tenzi_pi.game.rules import PLAIN, Level
from tenzi_pi.game.twist import twists_of
from tenzi_pi.party.tournament import Heat
from tenzi_pi.table.lobby import Lobby, PoweringOff
from tenzi_pi.ui.after_round import after_round
from tenzi_pi.ui.display import PhaseDisplay
from tenzi_pi.ui.invitation import joining_card, with_data_hint
from tenzi_pi.ui.lessons import game_name, level_lesson, twist_lesson
from tenzi_pi.ui.menu import menu_card, news_lines
from tenzi_pi.ui.outcome import (
    round_snapshot,
)
from tenzi_pi.ui.owner import owner_card
from tenzi_pi.ui.records import journey_lines
from tenzi_pi.ui.scores import heat_title, match_score
from tenzi_pi.ui.snapshot import Snapshot, waiting_lanes
from tenzi_pi.ui.view import Card, Look
from tenzi_pi.ui.words import say, say_lines, shown_name, worded
from tenzi_pi.units import NEVER


class LobbyDisplay(PhaseDisplay[Lobby]):
    """The last result, the menu, the call to a heat, or else the welcome."""

    def look(self, seat: int, now: int) -> Look:
        lobby, state, joined = self.phase, self.state, seat in self.party.joined
        led, until = joined, NEVER
        if lobby.menu and lobby.menu.seat == seat:
            if lobby.menu.shows_owner_code:
                card, until = owner_card(state.owner_access, now, roll=say("menu.next"))
                return Look(card, led, until)
            card = menu_card(lobby.menu, state)
            if card.qr and state.invitation and state.invitation.wifi:
                card, until = with_data_hint(card, now)
            return Look(card, led, until)
        if lobby.outcome and (played := lobby.result_at(seat)):
            card, led, until = after_round(lobby, lobby.outcome, played, seat, now)
        elif self.party.heat:
            card = self._calling(self.party.heat, seat)
        elif state.invitation and seat in self.party.own_seats and not joined:
            card, until = joining_card(state.invitation, now)
            card = replace(card, roll=say("button.sit"))
        else:
            card = self._welcome(seat)
        if news := self._news(seat):
            card = Card(title=self.name(seat), lines=news, roll=card.roll, tenzi=card.tenzi)
        if lobby.menu and joined:  # so TENZI starts nothing
            lines = say_lines("menu.in_use", name=state.name(lobby.menu.seat))
            card = Card(title=card.title, badge=card.badge, lines=lines)
        return Look(card, led and lobby.brightness != "off", until)

    def snapshot(self) -> Snapshot:
        lobby = self.phase
        # A result stays up until somebody joins or changes the game.
        if lobby.outcome and self.party.joined <= lobby.joined_before:
            snapshot = round_snapshot(self.state, lobby.outcome, "result")
        else:
            snapshot = self._gathering()
        if lobby.brightness != "bright":
            return replace(snapshot, asleep=True)
        return replace(snapshot, menu=lobby.menu.seat if lobby.menu else None)

    def _gathering(self) -> Snapshot:
        state, party, title = self.state, self.party, game_name(self.state.settings.rules)
        headline, detail = say("lobby.join"), " ".join(self._summary())
        invites = False
        if heat := party.heat:
            names = party.names(heat.people)
            headline = say(
                "party.calling", heat=heat_title(party.tournaments[-1], heat), names=names
            )
            detail = self._obstacle() or say("lobby.start")
        elif party.joined and (obstacle := self._obstacle()):
            headline, detail = say("lobby.not_ready"), obstacle
        elif party.joined:
            headline, detail = say("lobby.start"), self._extra_bot()
            invites = not (detail or party.joined >= state.seats.keys())
        if news := self._news(None):
            detail, invites = " ".join(news), False
        elif invites:
            detail = say("lobby.room_for_friends")
        people = party.called or party.joined
        players = state.line_up(people) if people else {}
        lanes = waiting_lanes(state, players, state.rules_for(players))
        return Snapshot(
            phase="lobby",
            title=title,
            headline=headline,
            detail=detail,
            invites=invites,
            lanes=lanes,
        )

    def _news(self, seat: int | None) -> tuple[str, ...]:
        """What the menu has just changed. All who have joined, and the room, hear of a new game."""
        if not (news := self.phase.news):
            return ()
        change = news.taken.change
        is_new_game = change and (change.added or change.replaced)
        is_told = seat == news.seat or (is_new_game and seat in (None, *self.party.joined))
        return news_lines(news.taken) if is_told else ()

    def _calling(self, heat: Heat, seat: int) -> Card:
        party, title = self.party, heat_title(self.party.tournaments[-1], heat)
        if seat not in party.called:
            status = "party.sits_out"
            if person := party.seated.get(seat):
                is_next = any(person in one.people for one in party.progress[-1].to_play[1:2])
                status = "party.next" if is_next else "party.not_yet"
            now = say("party.now", names=party.names(heat.people))
            return Card(title=title, lines=(say(status), now))
        card = Card(title=title, big=self.name(seat))
        if seat not in party.joined:
            return replace(card, lines=(say("party.your_turn"),), roll=say("button.here"))
        if obstacle := self._obstacle():
            return replace(card, lines=(obstacle,))
        return replace(card, lines=(say("party.all_here"),), tenzi=say("button.go"))

    def _welcome(self, seat: int) -> Card:
        state, party, wired = self.state, self.party, seat in self.party.own_seats
        name, rules = self.name(seat), state.rules
        if self.phase.offers.choices(seat):
            return self._offer(seat)
        if seat not in party.joined:
            return Card(
                title=name, big="TENZI", lines=(game_name(rules),), roll=say("button.to_join")
            )
        playing = len(party.joined) + len(state.bots(party.joined, rules))
        level = say(f"level.{rules.level_of(seat)}")
        card = Card(title=name, badge=say("lobby.badge", level=level, n=playing))
        if obstacle := self._obstacle():
            return replace(
                card, lines=(obstacle,), roll=say("button.hold_for_menu") if wired else ""
            )
        start, match = rules.head_start.get(seat), match_score(state)
        news = [self._extra_bot(), say("lobby.head_start", dice=start) if start else ""]
        if match and match.played < match.length:
            news.append(say("lobby.next_round", round=match.played + 1, length=match.length))
        was_asked = not (party.has_guests or state.invitation)  # by the offer, before they joined
        if seat not in party.seated and party.free_people(seat) and not was_asked:
            news.append(say("lobby.choose_name"))
        news = [*filter(None, news)][:2]
        lines = (game_name(rules), *news) if news else self._summary(rules.level_of(seat), seat)
        menu = say("button.menu") if wired else ""
        return replace(card, lines=lines, roll=menu, tenzi=say("button.go"))

    def _offer(self, seat: int) -> Card:
        """The welcome on a box with regulars, which asks whether this is who sits there."""
        party, person = self.party, self.phase.offers.offered(seat)
        name = shown_name(party.name(person) if person else party.wired[seat])
        return Card(
            title=name,
            big=say("lobby.offer", name=name) if person else "TENZI",
            lines=(game_name(self.state.settings.rules),),
            roll=say("button.me" if person else "button.join"),
            tenzi=say("button.not_me" if person else "button.my_name"),
        )

    def _summary(self, level: Level = "easy", seat: int = 0) -> tuple[str, ...]:
        """The game's lesson, or the title of a mix that has several. Classic's goes by level."""
        if self._is_journey:
            stars = [*self._stars.values()]
            return (*journey_lines(self.state.deck, stars, self._stars.get(seat)),)
        rules = self.state.deck.certain(self.state.settings.rules)
        first, *more = twists_of(rules)
        if first.name == PLAIN and level != "easy":
            return level_lesson(level)
        return (game_name(rules),) if more else twist_lesson(first, rules)

    @property
    def _is_journey(self) -> bool:
        return bool(self.party.joined) and self.state.deck.is_journey(self.state.settings.rules)

    @cached_property
    def _stars(self) -> dict[int, Counter[str]]:
        return {seat: own for seat in self.party.joined for own in self.state.stars_at([seat])}

    def _extra_bot(self) -> str:
        state, people = self.state, self.party.joined
        extra = len(state.bots(people, state.settings.rules)) > state.bots_asked_for(people)
        return say("lobby.extra_bot") if extra else ""

    def _obstacle(self) -> str:
        return worded(self.phase.obstacle() or "")


class GoodbyeDisplay(PhaseDisplay[PoweringOff]):
    """When it is safe to pull the plug."""

    def look(self, seat: int, now: int) -> Look:
        return Look(Card(title=say("lobby.goodbye"), lines=say_lines("lobby.unplug")))

    def snapshot(self) -> Snapshot:
        title, headline = say("lobby.switching_off"), say("lobby.goodbye")
        return Snapshot(phase="goodbye", title=title, headline=headline)
