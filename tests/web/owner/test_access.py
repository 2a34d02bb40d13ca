"""Only the code on the panel opens the owner's page, and only for a while."""

import logging
import socket
import sys

import pytest

from tenzi_pi.errors import BoxError
from tenzi_pi.runtime import admin, network
from tenzi_pi.units import SECOND
from tenzi_pi.web import address
from tenzi_pi.web.access.codes import WRONG_CODES
from tenzi_pi.web.owner.box import OwnedBox
from tenzi_pi.web.owner.opening import opening_file
from tenzi_pi.web.owner.page import OPEN_FOR
from tenzi_pi.web.owner.routes import owner_routes
from tests.web.helpers import PATIENCE_S, get

OWN_NETWORK = network.Hotspot("tenzi-123", "abcdefghkm", "10.42.0.1")


def test_every_route_needs_the_code_and_no_other_site_may_use_it(owned):
    owned.open()
    routes = owner_routes(OwnedBox(owned.config, owned.state_dir, owned.root, None, ""))
    for method, path in [("POST", "/close"), *((one.method, one.path) for one in routes)]:
        owned.now += 10 * SECOND  # so that it is not the limit on guesses that refuses
        body = {} if method == "POST" else None
        assert "not the code" in owned.call(path[1:], body, code="AAAAAAAA").text
        assert owned.call(path[1:], body, Origin="http://other.example").status == 403
    assert owned.call("state", Host="other.example").status == 403
    assert owned.call("state", code=owned.access.code.lower()).status == 200
    assert owned.root.asked == []


def test_guesses_are_limited(owned):
    owned.open()
    for _ in range(WRONG_CODES):
        owned.call("state", code="AAAAAAAA")
    assert "Too many" in owned.call("state").text
    owned.now += 10 * SECOND
    assert owned.call("state").status == 200


def test_the_page_is_the_same_for_any_code_and_there_is_nothing_of_the_party(owned):
    home = f"http://{owned.open().access.address}/"
    right, wrong, none = (get(home + code) for code in (owned.access.code, "AAAAAAAA", ""))
    assert right.text == wrong.text == none.text == get(home + "events").text
    assert "default-src 'self'" in right.headers["Content-Security-Policy"]
    assert get(home + "rounds/1").status == owned.call("party").status == 404


def test_closing_it_ends_its_code_which_is_never_logged(owned, caplog):
    caplog.set_level(logging.DEBUG)
    first = owned.open().access
    assert owned.page.open() == first
    assert owned.call("close", {}).status == 200
    assert [owned.shown.get(timeout=PATIENCE_S) for _ in range(3)] == [first, first, None]
    assert not opening_file().exists()
    owned.access = owned.page.open()
    assert owned.call("state", code=first.code).status == 403
    assert "is closed" in caplog.text
    assert first.code not in caplog.text


def test_use_keeps_it_open_and_polling_does_not(owned, monkeypatch):
    monkeypatch.setattr(address, "ADDRESS_CHECK_S", 0.005)
    owned.open().shown.get()
    for path in ("state", "config", "state?idle"):
        owned.now += OPEN_FOR - 1
        assert owned.call(path).status == 200
    owned.now += 1
    assert owned.shown.get(timeout=PATIENCE_S) is None
    assert not opening_file().exists()


def test_a_restart_keeps_the_code_and_the_port_but_adds_no_time(owned):
    run = owned.open().get("state")["run"]
    assert sys.platform == "win32" or opening_file().stat().st_mode & 0o777 == 0o600
    owned.now += OPEN_FOR - 1
    owned.start().resume()
    assert owned.get("state?idle")["run"] != run
    owned.now += 1
    assert owned.call("state").status == 403
    owned.start().resume()
    assert not opening_file().exists()
    assert owned.page.open().code != owned.access.code


def test_its_port_is_the_one_after_the_scoreboards_unless_that_is_taken(owned):
    with socket.create_server(("0.0.0.0", 0)) as taken:
        port = taken.getsockname()[1]
        assert not owned.open(port=port - 1).access.address.endswith(f":{port}")
        assert owned.call("state").status == 200
    owned.page.close()
    assert owned.page.open().address == f"127.0.0.1:{port}"


def test_a_box_on_no_network_offers_its_own_and_its_address_follows(owned, monkeypatch):
    monkeypatch.setattr(address, "ADDRESS_CHECK_S", 0.005)
    monkeypatch.setattr(network, "own_address", network.local_name)
    owned.root.answers[admin.OfferHotspot] = BoxError("no country")
    with pytest.raises(BoxError, match=r"(?s)cable.*--country"):
        owned.open()
    assert not opening_file().exists()

    del owned.root.answers[admin.OfferHotspot]
    first = owned.open().shown.get()
    assert owned.root.asked == [admin.OfferHotspot()] * 2
    monkeypatch.setattr(network, "hotspot", lambda: OWN_NETWORK)
    moved = owned.shown.get(timeout=PATIENCE_S)
    assert moved.url == first.url.replace(network.local_name(), "10.42.0.1")
    assert moved.wifi == ("tenzi-123", "abcdefghkm")


def test_an_address_with_a_last_slash_leads_to_the_page(owned):
    assert owned.open().call("").headers["Location"] == f"../{owned.access.code}"
