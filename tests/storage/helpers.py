import os

import pytest

from tenzi_pi.game.rules import Rules
from tenzi_pi.storage.history import History
from tenzi_pi.storage.rounds import to_entry
from tenzi_pi.testing import VirtualTable
from tenzi_pi.units import SECOND
from tenzi_pi.virtual.simulation import simulate_rounds
from tests.helpers import THREES

RECORDED = next(simulate_rounds(Rules(), ["quick"] * 4, 1, 0)).recorded
ENTRY = to_entry(RECORDED)


def forks(test):
    test = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")(test)
    return pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")(test)


def box(state_dir, config=None):
    return VirtualTable(config, pictures=False, state_dir=state_dir)


def win(table, at):
    table.start(dice={1: THREES})[0].tenzi(at=at)
    assert table.finish().places == {1: 1}


def times(state_dir):
    return [past.seats[0].time_ns // SECOND for past in History(state_dir).rounds()]


def numbers(state_dir):
    return [past.number for past in History(state_dir).rounds()]
