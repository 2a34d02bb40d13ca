"""How soon presses and landings reach the glass. Computed from the byte stream, in virtual time."""

import random
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import count, product, takewhile
from statistics import fmean
from typing import Any

from msgspec.structs import replace

from benchmarks.figures import in_parallel, judged, percentile_ms, table
from benchmarks.probe import Change, Probe, keep_everyone_rolling, mashing
from benchmarks.stock import StockPanel, stock_timing
from tenzi_pi.config.challenges import deck_with
from tenzi_pi.config.schema import standard_config
from tenzi_pi.game.mix import Mix, plan_round
from tenzi_pi.game.rules import Rules
from tenzi_pi.units import MS, SECOND
from tenzi_pi.virtual.box import VirtualBox

MODES = ("classic", "mega")

# Each row: its label, the seats, the figure, and the most that it may be.
_TARGETS = (
    ("Press to first pixel, p99", 4, "press_p99", 20),
    ("Press to first pixel, p99", 8, "press_p99", 25),
    ("Re-roll's landing to last pixel, median", 4, "landing_median", 7),
    ("Re-roll's landing to last pixel, p99", 4, "landing_p99", 45),
    ("First throw all landed, worst", 4, "first_throw", 80),
    ("First throw all landed, worst", 8, "first_throw", 160),
    ("First throw, first seat to last, worst", 4, "first_spread", 15),
    ("First throw, first seat to last, worst", 8, "first_spread", 15),
    ("Simultaneous finishes, first seat to last, p99", 4, "finish_spread", 10),
    ("Simultaneous finishes, first seat to last, p99", 8, "finish_spread", 20),
    ("Simultaneous finishes, gap between seats' means", 4, "finish_bias", 0.5),
    ("Simultaneous finishes, gap between seats' means", 8, "finish_bias", 0.5),
)


def _probed(seats: int) -> tuple[VirtualBox, Probe]:
    box = VirtualBox(standard_config(seats))
    box.run(SECOND)
    wire = box.wires[1]
    return box, Probe(box.daemon, box.panels, wire, lambda: box.now + wire.busy_for)


def _mash(seats: int, rules: Rules, seconds: int) -> list[Change]:
    box, probe = _probed(seats)
    if rules.level == "sharp":  # where a masher's dice would never land
        for seed in takewhile(lambda _: box.now < seconds * SECOND, count()):
            plan = plan_round(replace(rules, finish="first"), list(box.panels), seed)
            box.start(plan, dict.fromkeys(box.panels, "quick"))
            box.finish()
            box.run(box.now + SECOND)
        return [change for change in probe.changes if change.shown_at]
    keep_everyone_rolling(box.daemon, rules)
    for at, seat, down in mashing(seats, seconds):
        box.edge(seat, "roll", down, box.now + at)
    box.run(box.now + (seconds + 1) * SECOND)
    return probe.changes


def _finish_a_challenge_together(seats: int, rules: Rules, rounds: int) -> list[Change]:
    """With the same throws and the same presses. Only the finishing landings are returned."""
    box, probe = _probed(seats)
    finishes = []
    for seed in range(rounds):
        phase = box.start(plan_round(replace(rules, modes=("mirror",)), list(box.panels), seed))
        box.run(box.now + 800 * MS)
        while not phase.round.hands[1].complete:
            for seat, down in product(box.panels, (True, False)):
                box.edge(seat, "roll", down, box.now + (0 if down else 50 * MS))
            box.run(box.now + 800 * MS)
        finishes += probe.changes[-seats:]
    return finishes


def _finish_together(seats: int, rules: Rules, rounds: int) -> list[Change]:
    box, probe = _probed(seats)
    chance, hand = random.Random(seats), Mix(rules).dice
    for _ in range(rounds):
        dice = {}
        for seat in box.panels:
            # How many dice a finishing throw has, in about the shares of real rounds.
            (last,) = chance.choices((1, 2, 3), (91, 8, 1))
            face = chance.randint(1, 6)
            first = [face] * (hand - last) + [face % 6 + 1] * last
            dice[seat] = chance.sample(first, len(first)) + [face] * last
            box.edge(seat, "roll", True, box.now + SECOND)
            box.edge(seat, "roll", False, box.now + SECOND + 50 * MS)
        box.start(plan_round(rules, list(dice), 0, dice))
        box.run(box.now + 1700 * MS)
    return probe.changes


def _spreads(changes: Sequence[Change]) -> list[int]:
    """From the first seat's last die to the last seat's, for landings due together."""
    together = defaultdict(list)
    for change in changes:
        together[change.at].append(change.dice_shown_at)
    return [max(times) - min(times) for times in together.values()]


def _summary(mashed: Sequence[Change], finished: Sequence[Change]) -> dict[str, Any]:
    presses = [change.delay for change in mashed if not change.landing]
    landings = [change.delay for change in mashed if change.landing and not change.first_throw]
    firsts = [change for change in mashed if change.landing and change.first_throw]
    finishes = [change for change in finished if change.landing and not change.first_throw]
    means = [
        fmean(change.dice_shown_at - change.at for change in finishes if change.seat == seat)
        for seat in {change.seat for change in finishes}
    ]
    return {
        "press_p99": percentile_ms(presses, 0.99),
        "landing_median": percentile_ms(landings, 0.5),
        "landing_p99": percentile_ms(landings, 0.99),
        "first_throw": max(change.delay for change in firsts) / MS,
        "first_spread": max(_spreads(firsts)) / MS,
        "finish_spread": percentile_ms(_spreads(finishes), 0.99),
        "finish_bias": (max(means) - min(means)) / MS,
        "press_curve": [percentile_ms(presses, n / 100) for n in range(1, 100)],
        "landing_curve": [percentile_ms(landings, n / 100) for n in range(1, 100)],
    }


def _bytes_per_landing(rules: Rules, rounds: int) -> tuple[float, float]:
    """One player at an easy pace: the mean landing, and the tumble that goes before it."""
    box = VirtualBox(standard_config(1))
    wire, landing, tumble, throws = box.wires[1], 0, 0, 0
    for seed in range(rounds):
        phase = box.start(plan_round(rules, [1], seed))
        while not phase.round.hands[1].complete:
            thrown, before = box.now, wire.bytes_sent
            box.edge(1, "roll", True, thrown)
            box.edge(1, "roll", False, thrown + 50 * MS)
            box.run(thrown + 500 * MS - 1)
            tumble, before = tumble + wire.bytes_sent - before, wire.bytes_sent
            box.run(thrown + 600 * MS)
            landing, throws = landing + wire.bytes_sent - before, throws + 1
    return landing / throws, tumble / throws


def _timings(seats: int, rules: Rules, quick: bool) -> dict[str, Any]:
    seconds, rounds = (60, 96) if quick else (300, 400)
    beside_stock = not (rules.challenge or rules.level)
    mashed = _mash(seats, rules, seconds if beside_stock else seconds // 3)
    if rules.challenge:
        finished = _finish_a_challenge_together(seats, rules, rounds // 100 * 8 or 8)
    else:
        finished = _finish_together(seats, rules, rounds)
    if unshown := [(c.seat, c.at) for c in mashed + finished if not c.shown_at]:
        raise RuntimeError(f"{rules} never showed the changes at {unshown}")
    stock = _summary(stock_timing(mashed), stock_timing(finished)) if beside_stock else None
    return _summary(mashed, finished) | {"stock": stock}


def measure(quick: bool) -> dict[str, Any]:
    deck = {
        one: partial(_bytes_per_landing, Rules(challenge=one), 3) for one in deck_with().challenges
    }
    busiest, _ = max(in_parallel(deck).items(), key=lambda pair: pair[1][0])
    games = {mode: Rules(modes=(mode,)) for mode in MODES}
    games |= {"sharp": Rules(level="sharp"), "challenge": Rules(challenge=busiest)}
    jobs: dict[str, Any] = {
        f"{name} {seats}": partial(_timings, seats, rules, quick)
        for seats, (name, rules) in product((8, 4), games.items())
    }
    for mode in MODES:
        jobs[f"{mode} bytes"] = partial(_bytes_per_landing, games[mode], 30 if quick else 150)
    stock_bytes = sum(1 + len(transfer) for transfer in StockPanel().display(0))
    return in_parallel(jobs) | {"stock_bytes": stock_bytes, "busiest": busiest.name}


def report(figures: dict[str, Any]) -> str:
    rows: list[list[object]] = []
    for label, seats, key, most in _TARGETS:
        ours = [figures[f"{game} {seats}"][key] for game in (*MODES, "sharp", "challenge")]
        stock = figures[f"classic {seats}"]["stock"][key]
        cells = [judged(f"{ms:.1f} ms", ms <= most) for ms in ours]
        rows.append([label, seats, f"{most} ms", *cells, f"{stock:.1f} ms"])
    headings = ["Measure", "Seats", "Target", "Classic", "Mega", "Sharp", figures["busiest"]]
    speed: list[object] = ["Press to first pixel, four seats", "4 times quicker"]
    size: list[object] = ["Bytes for the mean landing", "4 times fewer"]
    tumble: list[object] = ["Bytes for its tumble, in the wire's spare time", ""]
    for mode in MODES:
        timings = figures[f"{mode} 4"]
        ratio = timings["stock"]["press_p99"] / timings["press_p99"]
        speed.append(judged(f"{ratio:.1f} times", ratio >= 4))
        (landing, animation), frame = figures[f"{mode} bytes"], figures["stock_bytes"]
        size.append(judged(f"{landing:.0f}, {frame / landing:.1f} times", frame >= 4 * landing))
        tumble.append(f"{animation:.0f}")
    against = [f"Against stock luma's {figures['stock_bytes']} bytes a frame", "Target"]
    return "\n".join(
        [
            table([*headings, "Classic on stock luma"], rows),
            table([*against, "Classic", "Mega"], [speed, size, tumble]),
        ]
    )
