"""Measures how lucky a player's dice were, in a way that their hands have no part in.

A throw's luck is the throws that were expected before it, less itself, less those that are expected
after it if every match is kept. So its mean is zero, whatever the player does.
"""

from collections.abc import Sequence

from tenzi_pi.game.goal import NO_AIM, Aim, Goal, Groups, Picture, Runs, Slots
from tenzi_pi.game.hand import Hand
from tenzi_pi.game.odds import (
    GroupOdds,
    Needs,
    best_kept,
    count_states,
    group_odds,
    needs_of,
    throws_in_team,
    throws_to_fill,
)
from tenzi_pi.game.plan import Plan
from tenzi_pi.game.quickness import changes, history
from tenzi_pi.game.round import Round

# Luck is worked out on the game loop, so these keep it to a few milliseconds for any challenge.
_MOST_STATES = 260
_STATES_OF_GROUPS = 140  # the ways to split up to ten dice
_MOST_DICE_IN_GROUPS = 10
_MOST_DICE_IN_A_TEAM = 40


def luck(round_: Round, seat: int) -> float | None:
    """Return the throws that a seat's dice saved, or None if the exact odds are not known."""
    if not (stages := _stages(round_, seat)):
        return None
    saved = 0.0
    for _, _, old, new in changes(round_, seat):
        if old.flying and not new.flying:
            stage = stages[-1 - old.stages_left]
            saved += stage.before(old) - 1 - stage.after(old, new)
    return saved


def expected_throws(round_: Round, seat: int) -> float | None:
    """Return the throws that attentive play takes on average, or None if that is not known."""
    if not (stages := _stages(round_, seat)):
        return None
    hand = history(round_, seat)[0].hands[seat]
    first, *later = stages[-1 - hand.stages_left :]
    return first.before(hand) + sum(stage.from_nothing() for stage in later)


class _FixedStage:
    """This is a stage whose faces are set before it begins."""

    def __init__(self, aim: Aim, dice: int, sides: int) -> None:
        self.aim, self.dice, self.sides = aim, dice, sides
        self.states = count_states(_needs(aim, (), ()))

    def from_nothing(self) -> float:
        return self._left(self.aim, (), ())

    def before(self, hand: Hand) -> float:
        """Return the throws that remain, counting the one that this hand has in the air."""
        return self._left(self._aim(hand), hand.faces, hand.kept[hand.gone :])

    def after(self, old: Hand, new: Hand) -> float:
        """Return the throws that remain after a landing, if all its matches are kept."""
        aim = self._aim(new)
        return self._left(aim, new.faces, aim.match(new.faces, old.kept[old.gone :], old.loose))

    def _aim(self, hand: Hand) -> Aim:
        return self.aim if hand.aim == NO_AIM else hand.aim

    def _left(self, aim: Aim, faces: Sequence[int], kept: Sequence[int]) -> float:
        spare = 0 if isinstance(aim, Picture) else self.dice - aim.size
        return throws_to_fill(_needs(aim, faces, kept), spare, self.sides)


class _OpenStage(_FixedStage):
    """This is a stage of groups, whose faces are chosen by its first throw or by every one."""

    def __init__(self, round_: Round, seat: int, goal: Groups, dice: int) -> None:
        plan, self._dealt = round_.plan, history(round_, seat)[0].hands
        super().__init__(goal.aim((), NO_AIM, plan.sides), dice, plan.sides)
        self._plan, self._sizes, level = plan, goal.sizes, plan.levels[seat]
        self._picks = plan.one_number and level != "easy"
        self._switches = not (plan.stacks or self._picks or level == "sharp")
        self.states += _STATES_OF_GROUPS if goal.sizes[1:] else dice

    def from_nothing(self) -> float:
        return self._odds(self._switches).before(())

    def before(self, hand: Hand) -> float:
        plan, kept = self._plan, hand.kept[hand.gone :]
        if plan.shares_aim and hand.is_first_throw:
            together = sum(partner.drawn for partner in self._dealt.values())
            return throws_in_team(hand.drawn, together, self.sides)
        if self._chooses(hand):
            held = [hand.faces[die] for die in kept]
            return self._odds(self._switches).before(best_kept(self._sizes, held))
        if hand.aim == NO_AIM:  # the first die sets the number, and so is a match for nothing
            return self._odds(False).after((1,))
        return super().before(hand)

    def after(self, old: Hand, new: Hand) -> float:
        if not self._chooses(old):
            return super().after(old, new)
        gone = old.kept[: old.gone]
        showing = [face for die, face in enumerate(new.faces) if die not in gone]
        return self._odds(self._switches).after(best_kept(self._sizes, showing))

    def _chooses(self, hand: Hand) -> bool:
        """Say whether attentive play takes the best faces of the throw that is in the air."""
        if hand.aim_is_fixed or (self._picks and self._plan.stacks):
            return False
        return self._switches or self._plan.stacks or hand.is_first_throw or hand.aim == NO_AIM

    def _odds(self, switches: bool) -> GroupOdds:
        return group_odds(self._sizes, self.dice, self.sides, switches)


def _stages(round_: Round, seat: int) -> list[_FixedStage]:
    """Return a seat's stages, or none if its odds cannot be worked out exactly and quickly."""
    plan, team = round_.plan, round_.plan.team_of[seat]
    if plan.pooled or plan.circles != plan.teams or any(map(plan.loaded.get, team)):
        return []
    stages, states, dice = [], {}, plan.dice
    for (goal, leave), size in zip(plan.steps, plan.sizes, strict=True):
        stage: _FixedStage
        if aim := _only_aim(goal, plan.sides):
            stage = _FixedStage(aim, dice, plan.sides)
        elif isinstance(goal, Groups) and _knows_groups(plan, seat, goal, dice):
            stage = _OpenStage(round_, seat, goal, dice)
        else:
            return []
        stages.append(stage)
        states[goal, dice] = stage.states
        dice -= size * leave
    return stages if sum(states.values()) <= _MOST_STATES else []


def _only_aim(goal: Goal, sides: int) -> Aim | None:
    """Return the slots or the picture that a goal comes to, if it leaves no choice of faces."""
    if isinstance(goal, Slots | Picture):
        return goal
    if isinstance(goal, Groups) and goal.sizes == goal.sizes[:1] * sides:
        return goal.aim((), NO_AIM, sides)
    if isinstance(goal, Runs) and set(goal.lengths) == {sides}:
        return goal.aim((), NO_AIM, sides)
    return None


def _knows_groups(plan: Plan, seat: int, goal: Groups, dice: int) -> bool:
    if plan.shares_aim:
        together = plan.dice * len(plan.team_of[seat])
        return plan.one_number and not plan.stream and together <= _MOST_DICE_IN_A_TEAM
    # At Sharp, a head start can leave the larger group with the rarer face for good.
    if len(set(goal.sizes)) > 1 and plan.levels[seat] == "sharp" and seat in plan.rules.head_start:
        return False
    return len(goal.sizes) == 1 or dice <= _MOST_DICE_IN_GROUPS


def _needs(aim: Aim, faces: Sequence[int], kept: Sequence[int]) -> Needs:
    if not isinstance(aim, Slots):  # each die of a picture has one face in so many, as in Target
        return needs_of([(1, aim.size - len(kept))])
    held = [faces[die] for die in kept]
    return needs_of([(len(one), n - sum(map(held.count, one))) for one, n in aim.wanted])
