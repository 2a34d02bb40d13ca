"""The screens that no golden scene and no obedient round passes through."""

from tempfile import TemporaryDirectory

from tenzi_pi.message import message
from tenzi_pi.table.menu_tree import Group
from tenzi_pi.table.selftest import SelfTest
from tenzi_pi.table.state import Invitation, OwnerAccess
from tenzi_pi.testing import VirtualTable
from tenzi_pi.virtual.usb import Encoder
from tests.driving import box_of, choose, go_to, invite, play, spell
from tests.helpers import FIVES, ONE_SHORT, THREES
from tests.party.family import family, race
from tests.ui.obedient import obey

DETOURS = []
USB = {"box": {"tv": True}, "seat": [{"buttons": "usb", "panel": False}] * 2}


def detour(function):
    DETOURS.append(function)
    return function


def table_of(config=None, **rules):
    return VirtualTable({"seat": [{}] * 4, "rules": rules} | (config or {}), pictures=False)


def look(table, seconds=0.0):
    """Read every panel now, and again each second for a while."""
    for _ in range(int(seconds) + 1):
        assert all(table.seat(seat).text for seat in box_of(table).config.seats)
        table.wait(min(1, seconds))


def join(table, *seats):
    for seat in seats:
        table.seat(seat).roll()
    look(table)
    return table.seat(seats[0])


def walk(table, player):
    """Show every entry of the list that is open, and of the lists inside it."""
    menu = box_of(table).table.phase.menu
    for _ in menu.path[-1].entries:
        assert player.text
        if isinstance(menu.entry, Group):
            player.tenzi()
            walk(table, player)
            player.roll(hold=1.1)
        player.roll()


@detour
def whole_menu():
    ours = {"name": "Ours", "family": "Home", "lesson": "Get a six.", "goal": {"faces": [6]}}
    games = (
        {},
        {"modes": ["stealzi", "mega"]},
        {"modes": ["target"], "target_number": 3},
        {"challenge": "Squares and cubes", "levels": {2: "pick"}},
    )
    for rules in games:
        table = table_of({"challenge": [ours], "table": {"phones": True}}, **rules)
        box_of(table).state.scoreboard = "tenzi.local:8710"
        table.host.add("Ann")
        join(table, 4).roll(hold=1.1)
        walk(table, table.seat(4))


@detour
def choices_taken():
    table = table_of(modes=["mega"], pattern=[12, 8])
    player = join(table, 4, 1)
    for titles in (
        ["Mega"], ["Tower"], ["Timed"], ["Stealzi"], ["Surprise me"], ["Back to Classic"],
        ["Bot speed", "Ordinary"], ["New match"], ["Clear seats"], ["Leave the table"],
    ):  # fmt: skip
        go_to(player, *titles)
        look(table)
        choose(player, *titles)
        look(table)
    go_to(player, "Games")
    player.tenzi()
    look(table)
    choose(player, "New party")
    player.tenzi()
    look(table)


@detour
def keys_that_give_way():
    for rules, title in (
        ({"modes": ["reverse"], "target_number": 9}, "Target"),
        ({"coop_pattern": [10, 5, 0, 0, 0, 0]}, "Co-op"),
        ({"modes": ["mega", "tower"], "pattern": [12, 8]}, "Mega"),
        ({"teams": [[1], [2, 3]]}, "Team"),
    ):
        table = table_of(**rules)
        go_to(player := join(table, 1), title)
        look(table)
        player.tenzi()
        look(table)


@detour
def obstacles():
    join(table_of(modes=["team"], teams=[[1, 2], [3, 4]]), 1)
    join(table_of(modes=["team"], teams=[[1], [2]]), 1, 2, 3)
    join(table_of({"table": {"bots": 7}}, modes=["team"], teams=[[1], [2]]), 1)
    join(table_of(modes=["coop"], coop_pattern=[10, 10, 10, 0, 0, 0]), 1)
    for phones in (False, True):
        folder = TemporaryDirectory()
        table = VirtualTable(pictures=False, state_dir=folder.name)
        table.host.add("Ann", "Bo", "Cy")
        table.host.tournament(3, 1)
        table.restart({"seat": [{}, {}], "table": {"phones": phones}})
        go_to(player := join(table, 1, 2), "Team")
        look(table)
        go_to(player, "End tournament")
        for _ in range(3):
            look(table)
            player.tenzi()
        folder.cleanup()


@detour
def lessons():
    join(table_of(challenge="Vanishing"), 1)
    for rules in (
        {"pattern": [6, 4]},
        {"modes": ["twisted"]},
        {"challenge": "Sums"},
        {"challenge": "any"},
        {"modes": ["mega"], "challenge": "Twin ladders"},
        {"modes": ["target"], "level": "pick", "head_start": {1: 6}},
        {"modes": ["coop", "tower", "timed"]},
        {"modes": ["timed"], "challenge": "Grin", "level": "sharp"},
        {"modes": ["timed"], "challenge": "Prime time"},
        {"modes": ["mirror"], "level": "pick", "head_start": {1: 6}, "sides": 10},
        {"modes": ["team"], "level": "sharp", "sides": 10},
    ):
        obey(rules | {"settle_ms": 50}, people=4, bots=2 * ("team" in rules.get("modes", ())))


@detour
def finishes():
    for at in (1, 15, 25, 35, 45):
        table = table_of(modes=["timed"], catch_up=True, head_start={1: 1})
        table.start(dice={1: [6] * 10, 2: ONE_SHORT})[0].tenzi(at=at)
        table.run_until(at - 0.5)
        look(table, 30)
    table = table_of(rounds_played=3)
    red, blue, _ = table.start(dice={1: THREES, 2: FIVES, 3: ONE_SHORT})
    red.tenzi(at=1)
    blue.tenzi(at=1)
    table.menu(at=4)
    look(table, 28)
    join(table, 1)
    red, blue = table.start(dice={1: THREES, 2: FIVES})
    blue.tenzi(at=1, late=0.2)
    red.tenzi(at=1.03)
    look(table, 3)
    table.start(dice={1: THREES, 2: THREES}, modes=["coop"], coop_pattern=[0, 0, 20, 0, 0, 0])
    table.seat(1).tenzi(at=1)
    look(table, 3)
    table.start(challenge="Dozens", modes=["timed"], head_start={1: 9}, dice={1: [5, 5, 4] * 4})
    table.seat(1).tenzi(at=1)
    join(table, 4)
    look(table, 30)
    table = table_of({"table": {"bots": 1, "bot_speed": "slow"}}, head_start={1: 9})
    (red := join(table, 1)).tenzi()
    while "Hit TENZI" not in red.text:
        red.roll(hold=0.3)
    red.tenzi()
    look(table, 2)


@detour
def tournament():
    table = table_of()
    table.host.add("Ann", "Bo", "Cy", "Di", "Ed", "Flo")
    join(table, 1)
    table.host.seat("Ann", 3)
    table.host.seat("Bo", 4)
    table.host.tournament(2, 1)
    while table.host.called:
        join(table, *table.host.called)
        play(table)
        look(table)


@detour
def invitations():
    for wifi in (None, ("tenzi-482", "wqzkmhbtxe")):
        table = table_of()
        invite(table, Invitation("192.168.1.23:8710", "BCDFG", "HJKLMNPQ", wifi))
        look(table, 16)


@detour
def faulty_buttons():
    table = table_of()
    for button in ("roll", "tenzi"):
        box_of(table).daemon.presenter.faults.note(1, button, box_of(table).now)
        join(table, 1)
        table.start(dice={1: THREES})
        look(table, 1)


@detour
def self_test():
    table = table_of({"seat": [{"led": False}] * 2})
    choose(red := table.seat(1), "Self-test")
    look(table)
    for press in (lambda: red.roll(bounce=0.001), lambda: red.tenzi(bounce=0.02), table.menu):
        press()
        look(table)
    look(table, 45)


@detour
def owners_page():
    table = table_of()
    box_of(table).state.has_owner_page = True
    go_to(table.seat(1), "Owner's page")
    look(table)
    table.seat(1).tenzi()
    look(table)
    for access in (
        message("owner.no_network"),
        message("owner.closed"),
        OwnerAccess("192.168.208.200:48808", "BCDFGHJK"),
        OwnerAccess("10.42.0.1:8711", "BCDFGHJK", ("tenzi-123", "abcdefghkm")),
    ):
        box_of(table).state.owner_access = access
        look(table, 16)


@detour
def usb_buttons():
    table = table_of(USB)
    box_of(table).table.enter(SelfTest(box_of(table).state, 0), 0)
    table.seat(2).roll()
    look(table, 80)
    table = table_of(USB)
    for seat in (1, 2):
        table.seat(seat).unplug()
    box_of(table).ports.encoders.append(moved := Encoder("usb-1.4/input0"))
    for code in (5, 5, 5, 6, 7):
        table.wait(1)
        for down in (True, False):
            moved.report(box_of(table).now, code, down)
            table.wait(0.05)
        look(table)


@detour
def family_box():
    table = family(None, "Maximiliana", "Al", rules={"settle_ms": 50, "catch_up": True})
    choose(green := table.seat(3), "New regular")
    spell(green, "Red")
    look(table)
    for _ in "Red":
        green.roll(hold=1.1)
    spell(green, "Ñu")
    look(table)
    green.roll(hold=1.1)
    walk(table, green)
    choose(green, "Forget Ñu")
    green.tenzi()
    look(table)
    for calls in ({3: 9}, {1: 9, 2: 10}, {1: 7, 2: 6, 3: 8}, {1: 49.5}):
        race(table, calls, rest=0, challenge="Ark", head_start={})
        look(table, 4)
    choose(table.seat(1), "Ark")
    choose(table.seat(1), "My head start", "None")
    table.seat(1).tenzi()
    look(table, 8)
