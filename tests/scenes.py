"""Every screen, reached by pressing buttons. Each scene returns the seats worth looking at."""

from tenzi_pi.game.journey import ORDER
from tenzi_pi.table.state import Invitation
from tests.driving import choose, go_to, invite, play_out
from tests.party.family import race

SCENES = {}

FIRST = [3, 1, 3, 6, 3, 2, 5, 3, 4, 3]
OTHER = [5, 5, 3, 2, 5, 3, 1, 5, 6, 3]


def scene(function):
    SCENES[function.__name__] = function
    return function


@scene
def lobby(table):
    table.seat(1).roll()
    return 1, 2


@scene
def countdown(table):
    table.seat(1).roll()
    table.seat(1).tenzi()
    return 1, 2


@scene
def classic(table):
    table.start(dice={1: FIRST, 2: OTHER})[1].roll(at=0.8)
    table.run_until(0.9)
    return 1, 2


@scene
def settling_and_watching(table):
    table.start(dice={1: FIRST})[0].roll(at=0.6)
    table.run_until(1.05)
    return 1, 2


@scene
def false_call_and_prompt(table):
    table.start(dice={1: FIRST, 2: [5] * 10})[0].tenzi(at=3.4)
    table.run_until(3.6)
    return 1, 2


@scene
def assist_off(table):
    table.start(dice={1: FIRST, 2: OTHER + [1] * 6}, assist=False)[1].roll(at=0.6)
    table.run_until(1.2)
    return 1, 2


@scene
def first_to_finish(table):
    table.start(dice={1: [3] * 10, 2: OTHER})[0].tenzi(at=4)
    table.run_until(4.1)
    return 1, 2


@scene
def result(table):
    red, blue = table.start(dice={1: [3] * 10, 2: [5] * 10})
    red.tenzi(at=7.31)
    blue.tenzi(at=7.31042)
    table.run_until(12)
    return 1, 2


@scene
def dead_heat_and_unplaced(table):
    red, blue, _ = table.start(dice={1: [3] * 10, 2: [5] * 10, 3: FIRST}, finish="first")
    red.tenzi(at=2)
    blue.tenzi(at=2)
    table.run_until(7)
    return 1, 3


@scene
def abandoned(table):
    table.start()[0].roll(at=1)
    table.run_until(64)
    return 1, 2


@scene
def target(table):
    table.start(dice={1: FIRST, 2: OTHER}, modes=["target"], target_number=3, head_start={2: 6})
    table.run_until(0.7)
    return 1, 2


@scene
def splitzi(table):
    table.start(dice={1: FIRST, 2: OTHER}, modes=["splitzi"])
    table.run_until(0.7)
    return 1, 2


@scene
def mega(table):
    table.start(dice={1: FIRST + OTHER, 2: OTHER * 2}, modes=["mega"])[1].roll(at=0.7)
    table.run_until(0.85)
    return 1, 2


@scene
def tower(table):
    red, blue = table.start(dice={1: FIRST, 2: OTHER}, modes=["tower"])
    for tap in range(3):
        red.tenzi(at=1 + tap / 5)
    for tap in range(5):
        blue.tenzi(at=1 + tap / 5)
    table.run_until(2)
    return 1, 2


@scene
def stealzi(table):
    table.start(dice={1: FIRST + [1] * 5, 2: OTHER}, modes=["stealzi"])[0].roll(at=1.2)
    table.run_until(1.8)
    return 1, 2


@scene
def stolen(table):
    stealzi(table)
    table.seat(1).tenzi()
    return 1, 2


@scene
def team(table):
    table.start(dice={1: FIRST, 2: OTHER, 3: OTHER, 4: FIRST[::-1]}, modes=["team"])
    table.run_until(0.7)
    return 1, 3


@scene
def timed(table):
    red, blue = table.start(dice={1: [3] * 10, 2: OTHER}, modes=["timed"])
    red.tenzi(at=12.5)
    blue.roll(at=16)
    table.run_until(17.2)
    return 1, 2


@scene
def reverse(table):
    dice = {1: [10, 2, 2, 7, 9, 7, 4, 1, 10, 6], 2: [1, 2, 3, 4, 5, 6, 7, 8, 9, 9]}
    table.start(dice=dice, modes=["reverse"])
    table.run_until(0.7)
    return 1, 2


@scene
def coop(table):
    pattern = [4, 0, 10, 0, 6, 0]
    table.start(dice={1: FIRST, 2: OTHER}, modes=["coop"], coop_pattern=pattern, time_limit_s=20)
    table.run_until(2.2)
    return 1, 2


@scene
def out_of_time(table):
    coop(table)
    table.run_until(23)
    return 1, 2


@scene
def mirror(table):
    table.start(modes=["mirror"])
    table.run_until(0.7)
    return 1, 2


@scene
def twisted(table):
    for player in table.start(modes=["mega", "tower", "timed"], sides=10):
        player.tenzi(at=1)
    table.run_until(1.2)
    return 1, 2


@scene
def house_pattern(table):
    table.start(dice={1: FIRST, 2: OTHER}, pattern=[2, 2, 2, 2, 2])
    table.run_until(0.7)
    return 1, 2


@scene
def standings(table):
    red, blue = table.start(dice={1: [3] * 10, 2: [5] * 10}, rounds_played=2)
    red.tenzi(at=1)
    blue.tenzi(at=2)
    table.run_until(7)
    return 1, 2


@scene
def champion(table):
    standings(table)
    standings(table)
    table.wait(4)
    return 1, 2


@scene
def menu(table):
    go_to(table.seat(1), "Stealzi")
    return 1, 2


@scene
def lesson(table):
    choose(table.seat(1), "Stealzi")
    table.seat(1).tenzi()
    return 1, 2


@scene
def menu_clash(table):
    choose(table.seat(1), "Reverse")
    go_to(table.seat(1), "Mega")
    return (1,)


@scene
def replaced(table):
    table.seat(2).roll()
    choose(table.seat(1), "Stealzi")
    choose(table.seat(1), "Tower")
    return 1, 2


@scene
def bot_partner(table):
    for seat in (2, 3):
        table.seat(seat).roll()
    choose(table.seat(1), "Team")
    choose(table.seat(1), "My head start", "6 of 10")
    table.wait(4)
    return 1, 2


@scene
def menu_top(table):
    table.seat(2).roll()
    table.seat(1).roll(hold=1.1)
    return 1, 2


@scene
def menu_level(table):
    go_to(table.seat(1), "My level", "Sharp")
    return (1,)


@scene
def menu_challenge(table):
    go_to(table.seat(1), "Chessboard")
    return (1,)


@scene
def sharp_lesson(table):
    choose(table.seat(1), "My level", "Sharp")
    table.seat(1).tenzi()
    return 1, 2


@scene
def sharp(table):
    red, blue = table.start(dice={1: [*FIRST, 2, 3, 6, 1, 4], 2: OTHER + [1] * 6}, level="sharp")
    red.roll(at=0.6)
    blue.roll(at=0.6)
    blue.tenzi(at=1.2)
    table.run_until(1.4)
    return 1, 2


@scene
def catch_up(table):
    red, _ = table.start(dice={1: [3] * 10, 2: OTHER}, catch_up=True, finish="first")
    red.tenzi(at=1)
    table.run_until(6)
    return 1, 2


@scene
def rival_won(table):
    table.start(dice={1: [3] * 10, 2: OTHER})[0].tenzi(at=1)
    table.seat(2).roll(at=5)
    table.run_until(5.2)
    return 1, 2


def challenge(name, title, **rules):
    def play(table):
        table.start(challenge=title, seed=4, **rules)[1].roll(at=0.7)
        table.run_until(0.85)
        return 1, 2

    SCENES[name] = play


@scene
def challenge_lesson(table):
    choose(table.seat(1), "Triathlon")
    table.seat(1).tenzi()
    return 1, 2


challenge("picture", "Staircase")
challenge("picture_tower", "Grin", modes=["tower"])
challenge("total", "Elephant")
challenge("vanishing", "Sevens")
challenge("sets", "Prime time")
challenge("recipe", "Slice of pi")
challenge("runs", "Hopscotch", modes=["mega"])


@scene
def power_off_asks(table):
    table.menu()
    choose(table.seat(1), "Power off")
    return (1,)


@scene
def goodbye(table):
    table.menu(hold=3.1)
    return (1,)


@scene
def self_test(table):
    table.menu()
    go_to(table.seat(1), "Self-test")
    table.seat(1).tenzi()
    table.seat(3).roll()
    return 1, 2


@scene
def self_test_report(table):
    self_test(table)
    table.seat(1).tenzi()
    for seat in range(2, 9):
        table.seat(seat).roll()
        table.seat(seat).tenzi()
    table.menu()
    return 1, 2


@scene
def invitations(table):
    invitation = Invitation("192.168.1.23:8710", "BCDFG", "HJKLMNPQ", ("tenzi-482", "wqzkmhbtxe"))
    invite(table, invitation)
    choose(table.seat(2), "Phones", "On")
    table.seat(2).roll()
    return 1, 2


@scene
def calling(table):
    table.host.add("Ann", "Bo", "Maximiliana", "Zoë")
    table.host.tournament(2, 1)
    table.seat(2).roll()
    return 1, 2, 3


@scene
def final_won(table):
    calling(table)
    for _ in range(3):
        for seat in (1, 2):
            table.seat(seat).roll()
        table.seat(1).tenzi()
        play_out(table, [table.seat(1), table.seat(2)])
        table.wait(4.5)
    return 1, 2


def regulars(table):
    for seat, name in enumerate(("Mum", "Zoë"), 1):
        table.host.add(name, regular=True)
        table.host.seat(name, seat)


@scene
def spelling(table):
    choose(table.seat(1), "New regular")
    for press in "rrrrtrrrrrtrrt":
        (table.seat(1).tenzi if press == "t" else table.seat(1).roll)()
    return (1,)


@scene
def offers(table):
    regulars(table)
    return 1, 3


@scene
def new_best(table):
    regulars(table)
    race(table, {1: 11, 2: 12})
    race(table, {1: 9.4, 2: 10.2}, seed=2, rest=0.7)
    return 1, 2


@scene
def alone(table):
    regulars(table)
    race(table, {1: 9.12}, challenge="Ark")
    race(table, {1: 10.5}, challenge="Ark", seed=1, rest=2.1)
    return (1,)


@scene
def journey(table):
    regulars(table)
    race(table, {1: 4, 2: 7}, challenge=ORDER[0])
    choose(table.seat(1), "Journey")
    table.wait(4.1)
    return 1, 2
