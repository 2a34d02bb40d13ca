"""Whether the network decides a race, and what a full table costs the game loop."""

import random
import sys
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median
from subprocess import DEVNULL, PIPE, Popen
from typing import Any, get_args

from msgspec.structs import replace

from benchmarks import cheats
from benchmarks.crowd import crowd
from benchmarks.figures import in_parallel, judged, table
from benchmarks.hall import Hall, Method, Page, play_along
from tenzi_pi.config.schema import standard_config
from tenzi_pi.game.mix import plan_round
from tenzi_pi.game.press import Press
from tenzi_pi.game.round import Round
from tenzi_pi.game.rules import Rules
from tenzi_pi.storage.history import History
from tenzi_pi.table.playing import Playing
from tenzi_pi.table.settings import Settings
from tenzi_pi.units import MS, SECOND, US

DELAYS_MS = (0, 50, 150)
JITTER = 30 * MS
MASH, LATEST = SECOND // 15, 150 * MS
MASHED_FOR = 4 * SECOND  # so that few hands are ever complete
SEAT = 2  # a seat's throws follow from its number and the seed


def judged_time(seed: int, delay_ms: int | None, method: Method = "tenzi-pi") -> int:
    """Of one scripted player, from the lobby on. With no delay, they are wired."""
    config = standard_config(SEAT if delay_ms is None else 1)
    hall = Hall(replace(config, settings=Settings(rules=Rules(finish="first"))), seed)

    def reaction(rolls: int) -> int:
        return random.Random(f"{seed} {rolls}").randrange(150 * MS, 400 * MS)

    def play_wired(*_: object) -> None:
        if isinstance(phase := hall.table.phase, Playing):
            hand = phase.round.hands[SEAT]
            if not hand.flying and hand.rolls not in answered:
                answered.add(hand.rolls)
                at = phase.go + hand.lands_at + reaction(hand.rolls)
                hall.tap(SEAT, "tenzi" if hand.complete else "roll", at)

    answered: set[int] = set()
    if delay_ms is None:
        hall.tap(SEAT, "roll", SECOND)
        hall.box.daemon.watchers.append(play_wired)
    else:
        play_along(Page(hall, SEAT, delay_ms * MS, JITTER, method), reaction)
    hall.tap(1, "roll", SECOND)
    hall.tap(1, "tenzi", 2 * SECOND)
    return hall.finish().times[SEAT]


def _lost_ms(method: Method, rounds: int) -> list[list[float]]:
    """For each delay, how much later than on the wire each round was judged."""
    wired = [judged_time(seed, None) for seed in range(rounds)]
    return [
        [(judged_time(seed, delay, method) - wired[seed]) / MS for seed in range(rounds)]
        for delay in DELAYS_MS
    ]


def wrong_winners(method: Method, finishes: int, seed: int = 0) -> int:
    """Each player rolls once and calls. The quickest, counted from the Go they saw, should win."""
    hall = Hall(standard_config(1), seed)
    pages = {n: Page(hall, n, ms * MS, JITTER, method) for n, ms in enumerate(DELAYS_MS, 2)}
    chance, rules, wrong = hall.chance, Rules(), 0
    hall.wait(2 * SECOND)
    for _ in range(finishes):
        seats = chance.sample([1, *pages], chance.randint(2, 4))
        go = hall.start(rules, seats, {seat: [4] * 9 + [1, 4] for seat in seats})
        hall.wait(200 * MS)  # until each phone has frozen its clock, as a countdown would ensure
        calls_at = go + 1400 * MS
        for seat in seats:
            tap = pages[seat].tap_at if seat in pages else partial(hall.tap, seat)
            tap("roll", go + 750 * MS)
            tap("tenzi", calls_at)
            calls_at += 20 * MS + chance.randrange(chance.choice((US, 10 * MS, 60 * MS)))
        places = hall.finish().places
        wrong += [seat for seat in places if places[seat] == 1] != seats[:1]
        hall.wait(300 * MS)
    return wrong


def _engine_share(seats: int, rules: Rules, seed: int) -> float:
    """Of one core, with every press played the moment that it arrives."""
    chance, round_ = random.Random(seed), Round(plan_round(rules, range(1, seats + 1), seed))
    presses = sorted(
        (at + chance.randrange(LATEST), Press(at, seat, "roll", True))
        for seat in round_.hands
        for at in range(chance.randrange(MASH), MASHED_FOR, MASH)
    )
    start = time.thread_time_ns()
    for now, press in presses:
        round_.add(press, now)
        round_.advance(now)
    return (time.thread_time_ns() - start) / MASHED_FOR


def _loop_share(seats: int, rules: Rules, seed: int) -> float:
    """The whole of each step, with every seat but one on a phone."""
    hall, spent = Hall(standard_config(1), seed), 0
    pages = [Page(hall, seat, 0, LATEST) for seat in range(2, seats + 1)]
    hall.wait(SECOND)
    step, go = hall.box.daemon.step, hall.start(rules, range(1, seats + 1), {}, seed)

    def timed_step(now: int) -> int:
        nonlocal spent
        start = time.thread_time_ns()
        wake = step(now)
        spent += time.thread_time_ns() - start
        return wake

    hall.box.daemon.step = timed_step  # type: ignore[method-assign]
    for at in range(go, go + MASHED_FOR, MASH):
        hall.tap(1, "roll", at)
        for page in pages:
            hall.later(at + hall.chance.randrange(MASH), partial(page.tap, "roll"))
    hall.wait(MASHED_FOR)
    return spent / MASHED_FOR


def _resident_mb(seconds: int) -> float:
    """The most that `play --party` holds, with 32 seats mashing and 10 scoreboards."""
    with tempfile.TemporaryDirectory() as folder:
        options = ["--party", "--no-browser", "--port", "0", "--state-dir", folder]
        command = [sys.executable, "-m", "tenzi_pi", "play", *options]
        with Popen(command, stdout=PIPE, stderr=DEVNULL, text=True) as box, ExitStack() as stack:
            stack.callback(box.terminate)
            assert box.stdout
            url, _, guests = (box.stdout.readline().split()[-1] for _ in range(3))
            stack.enter_context(crowd(url, 10, 24, guests.rpartition("/")[2], table_seats=8))
            time.sleep(seconds)
            status = Path(f"/proc/{box.pid}/status").read_text()
        assert len(next(History(Path(folder)).stream(print)).players) == 32
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def measure(quick: bool) -> dict[str, Any]:
    rounds, finishes = (5, 200) if quick else (100, 10_000)
    shares = {}
    for part, share in (("The game loop", _loop_share), ("The rules alone", _engine_share)):
        for mode in ("classic", "stealzi"):
            rules, seeds = Rules(modes=(mode,)), range(5 if quick else 25)
            by_turns = [(share(8, rules, seed), share(32, rules, seed)) for seed in seeds]
            shares[f"{part}, {mode.capitalize()}"] = [*map(median, zip(*by_turns, strict=True))]
    jobs: dict[str, Any] = {
        **cheats.jobs(quick),
        "wrong tenzi-pi": partial(wrong_winners, "tenzi-pi", finishes),
        "wrong arrival": partial(wrong_winners, "arrival", finishes // 10),
        **{f"lost {method}": partial(_lost_ms, method, rounds) for method in get_args(Method)},
    }
    jobs["memory"] = partial(_resident_mb, 25)
    return {"rounds": rounds, "finishes": finishes, "shares": shares, **in_parallel(jobs)}


def report(figures: dict[str, Any]) -> str:
    titles = {"tenzi-pi": "tenzi-pi", "stamps": "The phone's stamps alone", "arrival": "Arrival"}
    rows = []
    for method, title in titles.items():
        lost = figures[f"lost {method}"]
        apart = max(max(0, *times) - min(0, *times) for times in zip(*lost, strict=True))
        worst = judged(f"{apart:,.1f} ms", apart <= 2 or method != "tenzi-pi")
        rows.append([title, *(f"{sum(times) / len(times):+,.1f} ms" for times in lost), worst])
    headings = [f"{delay} ms away" for delay in DELAYS_MS]
    first = f"Mean time lost in {figures['rounds']} rounds, judging by"
    finishes, wrong = figures["finishes"], figures["wrong tenzi-pi"]
    winners = [
        ["tenzi-pi", f"{finishes:,}", judged(str(wrong), wrong == 0)],
        ["Arrival", f"{finishes // 10:,}", f"{figures['wrong arrival']:,}"],
    ]
    costs = [
        [part, f"{few:.2%}", f"{many:.2%}", judged(f"{many / few:.1f}", many <= 5 * few)]
        for part, (few, many) in figures["shares"].items()
    ]
    memory = judged(f"{figures['memory']:.1f} MB", figures["memory"] <= 80)
    return "\n".join(
        [
            table([first, *headings, "Widest gap in a round (target 2 ms)"], rows),
            table(["Judging by", "Finishes", "Wrong winners (target 0)"], winners),
            cheats.report(figures),
            table(["Share of a core", "8 seats", "32", "Times (target 5)"], costs),
            f"With 32 seats, at most {memory} was resident, against a target of 80 MB.",
        ]
    )
