"""`install.sh --hotspot` with simulated radios, and the real NetworkManager and service."""

import re

import pytest

from tests.kernel.rig import download

pytestmark = [pytest.mark.rig, pytest.mark.slow]

HOTSPOT = "tenzi-pi-hotspot"


@pytest.fixture(scope="module")
def seen(installed_card, tmp_path_factory):
    with installed_card.copy(tmp_path_factory.mktemp("hotspot"), "travels.py") as card:
        download(["zxing-cpp"], card.out / "wheels", "trixie", "x86_64")
        for place in ("at_the_bench", "in_a_park", "at_home"):
            card.boot(place)
    return card.seen


@pytest.mark.parametrize(
    ("attempt", "status", "advice"),
    [("no manager", 1, "needs NetworkManager"), ("no country", 2, "--country GB")],
)
def test_the_installer_says_what_is_missing(seen, attempt, status, advice):
    assert (seen[attempt]["status"], advice in seen[attempt]["output"]) == (status, True)


def test_it_sets_the_country_and_the_network_is_up_with_no_reboot(seen):
    assert seen["hotspot"]["status"] == 0, seen["hotspot"]["output"]
    assert seen["country"] == "GB\n"
    assert seen["bench"]["connection"] == HOTSPOT


def test_away_from_home_it_offers_wpa2_on_channel_6(seen):
    for part in (f"SSID: {seen['bench']['details']['name']}\n", "freq: 2437", "RSN:", "CCMP"):
        assert part in seen["on the air"]
    assert not re.search("WPA:|TKIP|MFP-", seen["on the air"])


def test_a_phone_reaches_the_joining_page_by_the_panels_codes_alone(seen):
    assert re.search(r"lease of 10\.42\.0\.\d+ obtained from 10\.42\.0\.1", seen["lease"]["output"])
    assert "http://10.42.0.1:8710/" in seen["codes"]["output"].lower()
    assert seen["page"]["status"] == 0, seen["page"]["output"]
    assert "<html" in seen["page"]["output"]


def test_the_password_is_in_no_log_or_report_and_other_users_cannot_read_it(seen):
    assert "== Checks" in seen["report"]["output"]
    assert "Permission denied" in seen["read by another user"]["output"]
    logs = [seen[place]["log"] for place in ("bench", "park", "router off")]
    for text in (*logs, seen["hotspot"]["output"], seen["report"]["output"]):
        assert seen["bench"]["details"]["password"] not in text


def test_at_home_it_joins_that_network_and_never_starts_its_own(seen):
    home, started = seen["home"], f"starting connection '{HOTSPOT}'"
    assert (home["connection"], "192.168.7.50/24" in home["addresses"]) == ("home", True)
    assert (started in home["log"], started in seen["park"]["log"]) == (False, True)


def test_an_upgrade_keeps_the_network_which_takes_over_when_the_router_goes(seen):
    assert seen["upgrade"]["status"] == 0, seen["upgrade"]["output"]
    assert seen["upgrade"]["current"] != seen["hotspot"]["current"]
    assert seen["after the upgrade"]["connection"] == "home"
    assert seen["router off"]["details"] == seen["bench"]["details"]
    assert f"ssid {seen['bench']['details']['name']}\n\ttype AP" in seen["router off"]["radio"]


@pytest.mark.parametrize(
    ("step", "after"), [("no hotspot", "after no hotspot"), ("uninstall", "after the uninstall")]
)
def test_it_can_be_taken_away_and_the_home_network_stays(seen, step, after):
    assert seen[step]["status"] == 0, seen[step]["output"]
    assert (seen[after]["profiles"], seen[after]["details"]) == (["home"], None)
    assert "10.42.0.1" not in seen[after]["addresses"]
