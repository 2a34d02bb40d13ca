"""What the owner's routes ask of root, and what they refuse."""

import json

import pytest

from tenzi_pi.config.files import check_files, read_files
from tenzi_pi.errors import BoxError, InputError
from tenzi_pi.runtime import admin
from tenzi_pi.storage import backup
from tenzi_pi.storage.folder import PENDING
from tenzi_pi.storage.good_config import keep_good
from tenzi_pi.web.owner import box
from tenzi_pi.web.owner.seats import SeatLabel, labels_in, relabelled
from tests.web.helpers import CLOSE_ROUND, record
from tests.web.owner.owned import CHECKS, CONFIG
from tests.web.tour import begin

FILES = {"config.toml": CONFIG}
ANN, BLUE, GREEN = ("Ann", "red"), ("", "blue"), ("", "green")


def labelled(*labels, text=CONFIG):
    return relabelled({"config.toml": text}, [SeatLabel(*label) for label in labels])


def test_only_the_keys_that_changed_are_written_and_a_name_stays_text(owned):
    seats = owned.open().get("config")["seats"]
    seats[2]["name"] = '"\\ <b> [x] #'
    assert owned.save("seats", seats=seats).status == 200
    assert owned.config.read_text() == CONFIG + 'name = "\\"\\\\ <b> [x] #"\n'
    assert owned.get("config")["seats"] == seats


@pytest.mark.parametrize(
    "labels",
    [
        [("Ann", "blue"), BLUE, GREEN],  # seat 2 would give its colour up
        [("", "blue"), ("", "red"), ("Ann", "#00c8c8")],
    ],
)
@pytest.mark.parametrize("text", [CONFIG, 'SEAT = [{ Name = "Ann" }, {}, {}]'])
def test_seats_come_out_as_the_page_showed_them(labels, text):
    assert labels_in(labelled(*labels, text=text)) == [SeatLabel(*label) for label in labels]


def test_a_config_that_lists_no_seats_keeps_its_four():
    seats = check_files(labelled(ANN, BLUE, GREEN, ("", "yellow"), text="")).seats
    assert [seat.name for seat in seats.values()] == ["Ann", "Blue", "Green", "Yellow"]


@pytest.mark.parametrize(
    ("labels", "why"),
    [
        ([ANN, (" ann ", "blue"), GREEN], "Seats 1 and 2 would have the same name"),
        ([ANN, BLUE, BLUE], "Seats 2 and 3 would have the same name"),
        ([ANN, ("x" * 21, "blue"), GREEN], "seat 2 must be 20 characters or fewer"),
        ([ANN, BLUE, ("\x1b[2J", "green")], "seat 3 must be"),
        ([ANN, BLUE, ("", "plaid")], "not a colour"),
        ([ANN, BLUE], "has changed"),
    ],
)
def test_bad_labels_are_refused_with_their_cause(labels, why):
    with pytest.raises(InputError, match=why):
        labelled(*labels)


def test_a_text_is_checked_and_never_saved_over_a_newer_file(owned, monkeypatch):
    version = owned.open().get("config")["version"]
    refused = owned.save("config", files={"config.toml": "[box]\ntv = 3"})
    assert (refused.status, "box.tv = 3" in refused.text) == (400, True)
    assert owned.save("config", files={"../other.toml": ""}).status == 400
    assert owned.call("config", b"\xff[").status == 400
    owned.config.write_text(CONFIG + "# by hand\n")
    stale = owned.call("config", {"version": version, "files": FILES})
    assert (stale.status, "has changed" in stale.text) == (409, True)
    with monkeypatch.context() as patch:
        patch.setattr(box, "MAX_BODY_BYTES", 2048)
        assert "2 KiB" in owned.save("config", files={"config.toml": "#" * 3000}).text
    assert owned.root.asked == []
    assert owned.save("config", files=FILES).status == 200
    assert owned.root.asked == [admin.SaveConfig(FILES)]


@pytest.mark.parametrize(("text", "why"), [(b"[box]\ntv = 3", "box.tv"), (b"# caf\xe9", "UTF-8")])
def test_a_broken_config_is_shown_and_the_last_good_one_offered(owned, text, why):
    keep_good(owned.state_dir, owned.config)
    owned.config.write_bytes(text)
    config = owned.open(problem="it is broken").get("config")
    assert why in config["problem"]
    assert config["files"] == {"config.toml": text.decode(errors="replace")}
    assert (config["has_last_good"], owned.get("state")["language"]) == (True, None)
    assert owned.save("last-good").status == 200
    assert read_files(owned.config) == FILES


def test_wifi_and_the_checks_are_roots_and_text_stays_text(owned):
    network = {"name": "$(a) 'b' \"ü\"", "password": "-- ;\\ pass"}
    assert owned.open().call("wifi", network).status == 200
    assert owned.call("country", {"code": "de; x"}).status == 400
    assert owned.call("country", {"code": "DE"}).status == 200
    assert owned.root.asked == [admin.JoinNetwork(**network), admin.SetCountry("DE")]
    assert owned.get("wifi")["nearby"][1]["name"] == "<b>Cäfé</b>"
    assert owned.get("checks") == [list(check) for check in CHECKS]
    owned.root.answers[admin.JoinNetwork] = BoxError("<b>busy</b>")
    refused = owned.call("wifi", network)
    assert (refused.status, refused.text) == (503, "<b>busy</b>")
    assert refused.headers.get_content_type() == "text/plain"
    countries = owned.get("countries")
    assert (countries["DE"], countries.keys() & {"EU", "ZZ", "001"}) == ("Germany", set())


def test_a_backup_is_restored_only_if_it_is_whole_and_root_agrees(owned, monkeypatch):
    record(owned.state_dir, CLOSE_ROUND)
    made = owned.open().call("backup")
    assert json.loads(made.headers["X-Left-Out"]) == []
    assert owned.call("backup", made.data[:-30]).status == 400
    with monkeypatch.context() as patch:
        patch.setattr(backup, "MAX_BACKUP_BYTES", 100)
        assert owned.call("backup", b"", Content_Length="101").status == 413
        chunk = b"65\r\n" + b"x" * 101 + b"\r\n0\r\n\r\n"
        assert owned.call("backup", chunk, Transfer_Encoding="chunked").status == 413
    assert owned.root.asked == []

    owned.root.answers[admin.SaveConfig] = BoxError("the overlay is on")
    assert owned.call("backup", made.data).text == "the overlay is on"
    assert not (owned.state_dir / PENDING).exists()
    del owned.root.answers[admin.SaveConfig]
    assert owned.call("backup", made.data).status == 200
    assert owned.root.asked[-1] == admin.SaveConfig(FILES)
    assert (owned.state_dir / PENDING).exists()


def test_a_backup_with_no_config_says_so_and_restores_without_one(owned):
    record(owned.state_dir, CLOSE_ROUND)
    owned.config.write_text("[box")
    made = owned.open().call("backup")
    assert "config.toml" in made.headers["X-Left-Out"]
    assert owned.call("backup", made.data).status == 200
    assert owned.root.asked == [admin.KeepConfig()]


def test_nothing_restarts_the_game_in_a_round_but_a_backup_can_be_taken(owned, open_box):
    game = open_box()
    seats = owned.open(game=game).get("config")["seats"]
    begin(game, [1, 2])
    made = owned.call("backup")
    assert (made.status, owned.get("state")["in_round"]) == (200, True)
    for refused in (
        owned.save("seats", seats=seats),
        owned.save("config", files=FILES),
        owned.save("last-good"),
        owned.call("find-parts", {}),
        owned.call("backup", made.data),
    ):
        assert (refused.status, "a round is being played" in refused.text) == (409, True)
    assert owned.root.asked == []


def test_the_language_is_the_menus_setting(owned, open_box):
    game = open_box()
    assert owned.open(game=game).call("language", {"code": "xx"}).status == 400
    assert json.loads(owned.call("language", {"code": "de"}).text)["language"] == "de"
    assert (game.state.settings.language, owned.root.asked) == ("de", [])
