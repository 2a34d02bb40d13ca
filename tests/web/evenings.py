"""Things that happen at a box that runs in real time, and a history for it to start from."""

import threading
from time import monotonic_ns

from tenzi_pi.game.mix import plan_round
from tenzi_pi.game.rules import Rules
from tenzi_pi.testing import VirtualTable
from tenzi_pi.units import SECOND
from tests.driving import play
from tests.web.helpers import PATIENCE_S

CY = 2  # as a person


def two_parties(state_dir):
    """Round 1 is of no party, Ann wins round 2, and in the party that is on Cy wins 3 and 4."""
    table = VirtualTable(pictures=False, state_dir=state_dir)
    play(table, 1, 2)
    table.host.add("Ann")
    table.host.seat("Ann", 1)
    play(table, 1, 2)
    table.host.new_party()
    table.host.add("Cy")
    table.host.seat("Cy", 1)
    for _ in range(2):
        play(table, 1, 2)


def host_does(box, command):
    """Gives a command, and waits for the game loop's next step."""
    stepped = threading.Event()

    def once(*_):
        box.daemon.watchers.remove(once)
        stepped.set()

    def give():
        box.daemon.command(command, monotonic_ns(), by_host=True)
        box.daemon.watchers.append(once)

    box.loop.call(give)
    assert stepped.wait(PATIENCE_S)


def red_wins(box):
    """A whole round, begun on the game loop so long ago that it is over at once."""

    def once(table, now):
        box.daemon.watchers.remove(once)
        plan = plan_round(Rules(), [1], 0, {1: [3] * 10})
        table.skip_to_go(plan, now - 9 * SECOND)
        for down, ago in ((True, 2), (False, 1)):
            box.factory.pin(27).edge(now - ago * SECOND, down)
        box.loop._poke()

    box.daemon.watchers.append(once)
    box.loop.wake()
