"""A model of what switches and their wires do, in microseconds from the finger's first contact."""

from itertools import accumulate

HELD = 300_000


def clean(chance):
    return [0]


def bouncing(chance):
    steps = [chance.randint(10, 1500) for _ in range(2 * chance.randint(1, 4))]
    return [0, *accumulate(steps)]


def pausing(chance):
    touch = [0, *accumulate(chance.randint(100, 1500) for _ in range(chance.choice([1, 3])))]
    again = touch[-1] + chance.randint(1500, 40_000)
    return touch + [again + at for at in bouncing(chance)]


def worn(chance):
    steps = [chance.randint(1500, 4500) for _ in range(2 * chance.randint(5, 20))]
    return [0, *accumulate(steps)]


def spiked(chance):
    """A spike some while before the press. Any closer, and a wide one looks just like bounce."""
    width = chance.choice([chance.randint(1, 9), chance.randint(10, 99)])
    lead = width + chance.randint(1501 if width >= 10 else 1, 20_000)
    return [-lead, width - lead, *bouncing(chance)]


def beside_a_masher(chance):
    """Each edge of a neighbour's ROLL, at 15 Hz, crosses over as a spike, right up to the press."""
    last = chance.randint(100, 8000)
    spikes = [-last - beat * 33_000 for beat in reversed(range(8))]
    edges = [at + late for at in spikes for late in (0, chance.randint(1, 99))]
    return edges + bouncing(chance)


ORDINARY = (clean, bouncing)
EVERY = (*ORDINARY, pausing, worn, spiked, beside_a_masher)


def play(player, edges, at, late=0):
    """Line up a seat's TENZI edges around the time `at`. They start with a press."""
    for number, edge in enumerate(edges):
        player.edge("tenzi", "up" if number % 2 else "down", at + edge / 1e6, late=late)
