"""Root's side of the Wi-Fi requests, from the JSON that the service sends."""

import json
import subprocess

import msgspec
import pytest

from tenzi_pi.install import admin as root
from tenzi_pi.install import hotspot, wifi
from tenzi_pi.install.wifi_profile import write_private
from tenzi_pi.runtime import network
from tenzi_pi.runtime.admin import JoinNetwork, Network, OfferHotspot, SetCountry, ShowWifi
from tenzi_pi.ui.words import say, speaking
from tests.install.network_manager import NetworkManager, Router

PASSWORD = "our-own-secret"
IMAGERS = """[connection]\nuuid=imagers\nautoconnect-priority=5\n[wifi]\nssid=home
[wifi-security]\nkey-mgmt=wpa-psk\npsk=our-own-secret\n"""


@pytest.fixture
def manager(tmp_path, monkeypatch):
    for name in ("PERMANENT", "UNTIL_BOOT", "LOCK", "OUTCOME"):
        monkeypatch.setattr(wifi, name, tmp_path / name)
    for module in (wifi, network):
        monkeypatch.setattr(module, "HOTSPOT_FILE", tmp_path / "hotspot")
    for module in (wifi, network, hotspot):
        monkeypatch.setattr(module, "TEMPORARY_HOTSPOT_FILE", tmp_path / "temporary")
    fake = NetworkManager(wifi.PERMANENT, wifi.UNTIL_BOOT)
    fake.routers = [Router(b"home", PASSWORD)]
    monkeypatch.setattr(subprocess, "run", fake.run)
    monkeypatch.setattr(wifi, "sleep", lambda seconds: None)
    monkeypatch.setattr(root, "USER", tmp_path.group())
    monkeypatch.setattr(root, "afterwards", [])
    return fake


@pytest.fixture
def at_home(manager):
    write_private(wifi.PERMANENT / "imagers", IMAGERS)
    manager.boot()
    return manager


def send(request, language="en"):
    return root.answer(msgspec.json.encode({"language": language, "request": request}))


def ask(request):
    answer = send(request)
    assert not answer.status, answer.error
    while root.afterwards:
        root.afterwards.pop()()
    return answer.result


def kept():
    return {file.name: file.read_text() for file in wifi.PERMANENT.glob("*")}


def fetched_the_font(manager):
    return [wifi.INSTALLER, "--font"] in manager.commands


def test_each_name_is_listed_once_and_the_strongest_first(at_home):
    at_home.routers += [
        Router(b"a:b\n\\", security="", signal=20),
        Router(b"shop", signal=30),
        Router(b"shop", signal=90),
        Router(b"secret", hidden=True),
        Router(b"\0\0\0"),
        Router(b"caf\xe9"),
    ]
    shown = ask(ShowWifi())
    assert (shown.has_radio, shown.country, shown.joined, shown.failure) == (True, "GB", "home", "")
    assert shown.nearby == [
        Network("shop", 90, True),
        Network("home", 70, True),
        Network("a:b\n\\", 20, False),
    ]


@pytest.mark.parametrize("remembers", [True, False])
def test_a_hotspot_lists_the_others_and_scans_only_if_it_has_forgotten_them(manager, remembers):
    ask(OfferHotspot())
    manager.remembers = remembers
    shown = ask(ShowWifi())
    assert (shown.joined, shown.nearby) == ("", [Network("home", 70, True)])
    assert any(command[0] == "iw" for command in manager.commands) != remembers


@pytest.mark.parametrize(
    ("name", "password", "more"),
    [
        ("1;2;3;", "", {"security": ""}),
        (" -x'\"\\;$(id) é🎲 ", " a\\s;#='\"{0}\\ ", {}),
        ("a\n[ipv4]\nmethod=shared", "0123456789abcDEF" * 4, {}),
        ("x" * 32, "é" * 31 + "x", {"security": "WPA3"}),
        ("x", "12345678", {"hidden": True}),
        ("x", "12345678", {"hidden": True, "security": "WPA3"}),
    ],
)
def test_a_network_is_joined_for_good_and_named_in_no_command(at_home, name, password, more):
    at_home.routers.append(Router(name.encode(), password, **more))
    ask(JoinNetwork(name, password))
    assert (ask(ShowWifi()).joined, list(wifi.UNTIL_BOOT.iterdir())) == (name, [])
    at_home.boot()
    assert (ask(ShowWifi()).joined, fetched_the_font(at_home)) == (name, True)
    words = [word for command in at_home.commands for word in command]
    assert name not in words
    assert not password or password not in " ".join(words)


@pytest.mark.parametrize(
    ("name", "password", "why"),
    [
        ("", PASSWORD, "bad_name"),
        ("é" * 17, PASSWORD, "bad_name"),
        ("home", "seven77", "bad_password"),
        ("home", "g" * 64, "bad_password"),
        ("home", "é" * 32, "bad_password"),
        ("home", "12345678\n", "bad_password"),
        ("home", "", "needs_password"),
        ("cafe", PASSWORD, "is_open"),
        ("office", PASSWORD, "unsupported"),
        ("old", PASSWORD, "unsupported"),
    ],
)
def test_what_cannot_work_is_refused_at_once(at_home, name, password, why):
    kinds = {b"cafe": "", b"office": "WPA2 802.1X", b"old": "WEP"}
    at_home.routers += [Router(name, security=kind) for name, kind in kinds.items()]
    answer = send(JoinNetwork(name, password))
    assert (answer.status, answer.error, root.afterwards) == (2, say(f"radio.{why}"), [])


@pytest.mark.parametrize("start", ["home", "hotspot"])
@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("home", "wrong_password"),
        ("nowhere", "not_found"),
        ("mute", "no_address"),
        ("new", "turned_away"),
    ],
)
def test_a_failure_brings_the_last_network_back_and_says_why(at_home, start, name, why):
    at_home.routers.append(Router(b"mute", "another one", gives_addresses=False))
    at_home.routers.append(Router(b"new", PASSWORD, "WPA3", hidden=True))
    if start == "hotspot":
        at_home.active = None
        ask(OfferHotspot())
    before = at_home.active.uuid, kept(), set(at_home.profiles)
    ask(JoinNetwork(name, "another one"))
    assert (at_home.active.uuid, kept(), set(at_home.profiles)) == before
    with speaking("de"):
        german = say(f"radio.{why}")
    assert send(ShowWifi(), "de").result.failure == german != ask(ShowWifi()).failure
    assert not fetched_the_font(at_home)
    ask(JoinNetwork("home", PASSWORD))
    assert ask(ShowWifi()).failure == ""


def test_a_new_password_wins_after_a_reboot_and_imagers_file_is_untouched(at_home):
    for password in ("the second one", "the third one"):
        at_home.routers[0].password = password
        ask(JoinNetwork("home", password))
        at_home.boot()
        assert at_home.active.password == password
    assert (len(kept()), kept()["imagers"]) == (2, IMAGERS)


def test_the_answer_comes_first_and_nothing_is_kept_until_the_network_is_joined(at_home):
    assert send(JoinNetwork("home", PASSWORD)).status == 0
    assert (at_home.active.uuid, send(ShowWifi()).result.joined) == ("imagers", "")
    during = []
    others = (JoinNetwork("other", ""), OfferHotspot())
    at_home.while_connecting = lambda: during.extend([kept(), *(send(r).error for r in others)])
    root.afterwards.pop()()
    assert during == [{"imagers": IMAGERS}, say("radio.busy"), say("radio.busy")]


def test_a_profile_that_cannot_be_saved_is_a_failure(at_home, monkeypatch):
    monkeypatch.setattr(wifi, "PERMANENT", wifi.PERMANENT / "imagers")  # which is no folder
    with pytest.raises(FileExistsError):
        ask(JoinNetwork("home", PASSWORD))
    assert (at_home.active.uuid, ask(ShowWifi()).failure) == ("imagers", say("radio.failed"))


def test_a_box_that_knows_no_network_gets_its_own_with_its_country(manager):
    manager.country, manager.is_on = "", False
    assert send(SetCountry("XX")).error == say("radio.bad_country", code="XX")
    assert kept() == {}
    ask(SetCountry("DE"))
    manager.boot()
    assert ask(ShowWifi()).country == "DE"
    assert manager.active.password == json.loads(wifi.HOTSPOT_FILE.read_text())["password"]


def test_a_box_that_is_on_a_network_stays_there_and_gets_no_hotspot(at_home):
    ask(SetCountry("DE"))
    ask(OfferHotspot())
    assert (at_home.active.uuid, len(at_home.profiles)) == ("imagers", 1)


def test_a_hotspot_that_was_not_installed_lasts_until_the_next_boot(manager, monkeypatch):
    monkeypatch.setattr(hotspot, "ADDRESS", "127.0.0.1")  # one that this machine has
    manager.is_on = False
    ask(OfferHotspot())
    own = network.hotspot()
    assert (own.name.encode(), own.password) == (manager.active.name, manager.active.password)
    manager.boot()
    assert (manager.active, wifi.HOTSPOT_FILE.exists()) == (None, False)


def test_a_hotspot_that_becomes_permanent_keeps_its_password(manager):
    ask(OfferHotspot())
    password = manager.active.password
    ask(SetCountry("DE"))
    manager.boot()
    assert manager.active.password == password


@pytest.mark.parametrize("request_", [OfferHotspot(), JoinNetwork("home", PASSWORD)])
@pytest.mark.parametrize(
    ("lack", "why"), [("country", "no_country"), ("has_radio", "missing"), ("runs", "missing")]
)
def test_it_says_what_the_box_lacks(manager, request_, lack, why):
    manager.is_on = False
    setattr(manager, lack, "")
    answer = send(request_)
    assert (answer.status, answer.error, manager.is_on) == (1, say(f"radio.{why}"), False)
    assert ask(ShowWifi()).has_radio == (lack == "country")
