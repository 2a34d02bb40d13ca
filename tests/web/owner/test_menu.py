"""The way in: an entry of the menu on an installed box, whose code only that seat is shown."""

import subprocess
import sys
from time import monotonic_ns

import pytest

from tenzi_pi.errors import BoxError
from tenzi_pi.game.press import Press
from tenzi_pi.runtime import admin, network, paths
from tenzi_pi.table.menu import Menu
from tenzi_pi.table.state import OwnerAccess
from tenzi_pi.testing import VirtualTable
from tenzi_pi.web.owner.launcher import offer_owner_page
from tests.driving import box_of, choose, go_to, scoreboard
from tests.helpers import only_in_ci
from tests.web.helpers import eventually, get
from tests.web.owner.owned import CHECKS, call
from tests.web.party import hosts_url
from tests.web.tour import on_loop

ACCESS = OwnerAccess("10.42.0.1:8711", "BCDFGHJK")


@pytest.fixture
def installed(owned, tmp_path, monkeypatch):
    monkeypatch.setattr(paths, "ADMIN_SOCKET", tmp_path / "admin")
    paths.ADMIN_SOCKET.touch()
    return owned


def showing(access):
    table = VirtualTable(pictures=False)
    box_of(table).state.has_owner_page = True
    choose(table.seat(2), "Owner's page")
    assert "One moment" in table.seat(2).text
    box_of(table).state.owner_access = access
    return table


def take_the_entry(game):
    def take():
        lobby = game.table.phase
        lobby.menu = menu = Menu(game.state, 1)
        for id_ in ("box", "owner"):
            while menu.entry.id != id_:
                menu.next_entry()
            lobby.press(Press(monotonic_ns(), 1, "tenzi", True))

    on_loop(game, take)


def access_of(game):
    eventually(lambda: isinstance(game.state.owner_access, OwnerAccess))
    return game.state.owner_access


def test_only_the_seat_that_asked_is_shown_the_code_and_for_five_minutes():
    table = showing(ACCESS)
    table.wait(295)
    assert [seat for seat in range(1, 5) if ACCESS.code in table.seat(seat).text] == [2]
    assert ACCESS.code not in f"{scoreboard(table)} {table.events}"
    table.wait(10)
    assert ACCESS.code not in table.seat(2).text


@pytest.mark.parametrize("button", ["roll", "tenzi"])
def test_either_button_hides_the_code_and_passing_the_entry_does_not_show_it(button):
    table = showing(ACCESS)
    getattr(table.seat(2), button)()
    assert ACCESS.code not in table.seat(2).text
    go_to(table.seat(2), "Owner's page")
    assert ACCESS.code not in table.seat(2).text


def test_on_the_boxs_own_network_the_code_takes_turns_with_the_wifis():
    table, codes = showing(ACCESS._replace(wifi=("tenzi-123", "abcdefghkm"))), set()
    for _ in range(4):
        table.wait(4)
        codes.add(table.seat(2)._view.qr)
    assert codes == {"WIFI:T:WPA;S:tenzi-123;P:abcdefghkm;;", "HTTP://10.42.0.1:8711/BCDFGHJK"}


def test_only_the_installed_service_offers_it(installed, open_box, monkeypatch):
    game = open_box()
    with monkeypatch.context() as patch:
        patch.delenv("RUNTIME_DIRECTORY")
        offer_owner_page(game, installed.config, ask=installed.root)
    paths.ADMIN_SOCKET.unlink()
    offer_owner_page(game, installed.config, ask=installed.root)
    assert not game.state.has_owner_page
    with pytest.raises(AssertionError, match="the menu has no"):
        go_to(VirtualTable(pictures=False).seat(1), "Owner's page")


def test_the_entry_opens_a_page_that_a_partys_codes_do_not(installed, open_box):
    game = open_box(table={"phones": True})
    offer_owner_page(game, installed.config, ask=installed.root)
    take_the_entry(game)
    access, invitation = access_of(game), game.state.invitation
    eventually(lambda: game.daemon.looks[1].view.qr == access.url.upper())
    codes = (access.code, invitation.host_code, invitation.code)
    assert [call(access, "state", code=code).status for code in codes] == [200, 403, 403]
    assert access.code not in get(hosts_url(game) + "/party").text
    call(access, "close", {})
    eventually(lambda: game.daemon.looks[1].view.lines == ("The page is closed.",))


def test_a_page_that_was_open_is_back_after_a_restart(installed, open_box):
    installed.now = monotonic_ns()
    installed.open().stop()
    offer_owner_page(game := open_box(), installed.config, ask=installed.root)
    assert access_of(game) == installed.access
    assert installed.get("state")["language"] == "en"


def test_the_panel_says_what_to_do_with_no_network(installed, open_box, monkeypatch):
    monkeypatch.setattr(network, "own_address", network.local_name)
    installed.root.answers[admin.OfferHotspot] = BoxError("no radio")
    offer_owner_page(game := open_box(), installed.config, ask=installed.root)
    take_the_entry(game)
    eventually(lambda: "cable" in str(game.daemon.looks.get(1)))


@only_in_ci
def test_offering_it_imports_no_server():
    program = "import sys, tenzi_pi.web.owner.launcher; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {"aiohttp", "asyncio", "tomlkit", "tenzi_pi.runtime.admin"}.isdisjoint(loaded)


def test_the_checks_name_a_panel_that_does_not_answer_the_game(open_box, owned):
    game = open_box()
    game.schedulers[0].wire._panels[1][1].unplug()
    eventually(lambda: game.schedulers[0].panels[1].present)
    game.schedulers[0].panels[2].distrust()
    game.schedulers[0].posted.set()
    eventually(lambda: not game.schedulers[0].panels[2].present)
    first, second, *_ = owned.open(game=game).get("checks")[len(CHECKS) :]
    assert (first[0], second[0], second[1][:6]) == ("ok", "FAIL", "Seat 2")
    assert "four wires" in second[2]
