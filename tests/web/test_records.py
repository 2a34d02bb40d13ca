"""The records: who may see them, what they hold, and what the host does about regulars."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from tenzi_pi.errors import BoxError
from tenzi_pi.party.commands import Remove, Rename
from tenzi_pi.party.contests import NewParty
from tenzi_pi.party.forgetting import Forget
from tenzi_pi.storage.history import History
from tenzi_pi.testing import VirtualTable
from tenzi_pi.web.access.codes import WRONG_CODES
from tenzi_pi.web.records import route
from tests.helpers import only_in_ci
from tests.party.family import race
from tests.web import tour
from tests.web.evenings import host_does
from tests.web.helpers import AFAR, eventually, get, get_json
from tests.web.party import command, hosts_url, post

SEATS = [{"name": "Mum"}, {"name": "<b>Dad"}]
MUM = 1  # as a person


@pytest.fixture(scope="module")
def evenings(tmp_path_factory):
    """A family with no party. Mum takes the record in round 2, and plays Ark alone in round 3."""
    folder = tmp_path_factory.mktemp("family")
    table = VirtualTable({"seat": SEATS}, pictures=False, state_dir=folder)
    race(table, {1: 12, 2: 11})
    race(table, {1: 10, 2: 13})
    race(table, {1: 7}, challenge="Ark")
    return folder


@pytest.fixture
def open_family(open_box, evenings, tmp_path):
    shutil.copytree(evenings, tmp_path, dirs_exist_ok=True)
    return lambda phones=True, **more: open_box(table={"phones": phones}, seat=SEATS, **more)


def ask(box, code="", **headers):
    return get(f"{box.url}records.json?code={code}", **AFAR, **headers)


def records(box):
    found = get_json(box.url + "records.json")["records"]
    return [(one["game"].split(",")[0], one["time"], one["holders"]) for one in found]


def warning(box, do, **details):
    answer = post(hosts_url(box) + "/party?ask", {"do": do, **details})[1]
    return " ".join(json.loads(answer)["warning"])


def test_the_records_follow_the_rounds_and_a_strike_of_an_old_one(open_family):
    box = open_family()
    answer = get(box.url + "records.json")
    page = json.loads(answer.text)
    mum, dad = page["regulars"]
    assert records(box) == [("Classic", "10.00 s", [1]), ("Ark", "7.00 s", [1])]
    assert [(one["time"], one["round"]) for one in mum["bests"][0]["times"]] == [
        ("12.00 s", 1),
        ("10.00 s", 2),
    ]
    ark = page["journey"].index("Ark")
    assert (mum["stars"][ark] > 0, any(dad["stars"])) == (True, False)
    assert (page["next"], dad["next"], mum["next"] == ark) == (0, 0, False)
    assert get(box.url + "records.json", If_None_Match=answer.headers["ETag"]).status == 304
    assert (box.state.party.has_begun, command(box, "Strike", round=2)[0]) == (False, 200)
    eventually(lambda: records(box)[0] == ("Classic", "11.00 s", [2]))
    assert get(box.url + "records.json", If_None_Match=answer.headers["ETag"]).status == 200
    command(box, "Undo")
    eventually(lambda: records(box)[0] == ("Classic", "10.00 s", [1]))

    past = get_json(box.url + "rounds")
    assert past["rounds"][0]["title"] == "Ark, played alone"
    assert get_json(box.url + "rounds/3")["verdict"] == "Mum: 7.00 s"
    assert [row["wins"] for row in past["standings"]] == [1, 1]


def test_from_the_network_only_the_host_sees_them_even_at_an_open_scoreboard(open_family):
    box = open_family(where={"host": "0.0.0.0"})
    _, code, host_code, _ = box.state.invitation
    assert get(box.url + "rounds", **AFAR).status == 200
    assert get(box.url + "records.json").headers["X-Host-Code"] == ""
    for given in ("", code) * WRONG_CODES:  # neither is a guess
        refused = ask(box, given, X_Host_Key="wrong")
        assert (refused.status, "need the host's code" in refused.text) == (403, True)
    assert "Mum" in ask(box, host_code.lower()).text

    key = get_json(hosts_url(box) + "/party")["key"]
    host_does(box, NewParty())
    kept_in = ask(box, host_code, X_Host_Key=key)
    new_code = box.state.invitation.host_code
    assert (kept_in.status, kept_in.headers["X-Host-Code"]) == (200, new_code)
    assert {ask(box, host_code).status for _ in range(WRONG_CODES)} == {403}
    assert "Too many" in ask(box, new_code).text


def test_with_phones_off_the_network_is_told_how_to_get_a_code(open_family):
    box = open_family(phones=False)
    refused = ask(box, "BBBBBBBB")
    assert (refused.status, "Switch Phones on" in refused.text) == (403, True)
    assert len(records(box)) == 2


def test_a_name_leaves_the_records_at_once_though_the_disk_takes_nothing(open_family, mocker):
    box = open_family()
    url = box.url + "records.json"
    assert "Mum" in get(url).text
    mocker.patch.object(History, "add", side_effect=BoxError("the disk is full"))
    host_does(box, Remove(2))
    assert "Dad" not in get(url).text
    host_does(box, Rename(MUM, "Mother"))
    describe = route.describe_records

    def forget_meanwhile(*given):
        host_does(box, Forget("Mother"))
        return describe(*given)

    mocker.patch.object(route, "describe_records", forget_meanwhile)
    assert {get(url).text for _ in range(2)} == {"A name is being erased from past rounds."}
    mocker.stopall()
    host_does(box, NewParty())
    eventually(lambda: get(url).status == 200)
    assert records(box) == [("Classic", "11.00 s", [2])]


def test_the_host_makes_regulars_and_is_told_what_becomes_of_them(open_family):
    def regulars():
        return [one["name"] for one in get_json(box.url + "records.json")["regulars"]][2:]

    box = open_family()
    assert regulars() == []
    command(box, "Add", names=["Gran"], regular=True)
    command(box, "AddList", names=["Ann"])
    assert "regular" not in warning(box, "Forget", name="Ann")
    state = json.loads(command(box, "MakeRegular", person=4)[1])
    assert (state["undo"], regulars()) == ("make Ann a regular", ["Gran", "Ann"])
    state = json.loads(command(box, "Undo")[1])
    assert [one["regular"] for one in state["people"]] == [True, True, True, False]

    told = warning(box, "Forget", name="gran")
    assert ("stars are erased too" in told, "config" in told) == (True, False)
    command(box, "Rename", person=MUM, name="Mother")
    assert "gives seat 1 the name Mum" in warning(box, "Forget", name="Mother")
    assert "Regulars stay" in warning(box, "NewParty")
    assert "They keep their names" in warning(box, "ForgetParty", party=1)
    child, _ = json.loads(post(hosts_url(box) + "/people", b"gran\nBo")[1])["rows"]
    assert (child["name"], child["note"][:23]) == ("gran 2", "A regular has this name")


def test_the_host_is_offered_the_journey_once_there_is_a_regular(open_box):
    def offers(state):
        return "journey" in [one.get("setting") for one in state["menu"]]

    box = open_box(table={"phones": True}, seat=[{}])
    assert not offers(get_json(hosts_url(box) + "/party"))
    assert offers(json.loads(command(box, "Add", names=["Mum"], regular=True)[1]))


@only_in_ci
def test_a_host_adds_a_regular_and_keeps_the_records_through_a_new_party(open_family, visit):
    box = open_family()
    page = visit(hosts_url(box) + "#people", extra_http_headers=AFAR)
    page.fill("#names", "Gran")
    page.check("#as-regulars")
    page.click("#add button")
    expect(page.locator("#people li").last).to_contain_text("Regular · No seat")
    expect(page.locator("#as-regulars")).not_to_be_checked()
    page.click("#records")
    expect(page.locator(".regular h2")).to_have_text(["Mum", "<b>Dad", "Gran"])
    for step in (NewParty(), Forget("<b>Dad")):
        host_does(box, step)
    expect(page.locator(".regular h2")).to_have_text(["Mum", "Gran"])
    assert "Dad" not in page.content()
    page.locator("svg a").first.click()
    expect(page.locator("#kicker")).to_contain_text("Round 1")


@only_in_ci
def test_the_records_ask_for_the_code_and_then_show(open_family, visit):
    box = open_family()
    page = visit(f"{box.url}scoreboard?code={box.state.invitation.code}", extra_http_headers=AFAR)
    page.click("#to-records")
    expect(page.locator("#why")).to_contain_text("need the host's code")
    page.fill("#typed", box.state.invitation.host_code)
    page.click("#locked button")
    expect(page.locator("#records")).to_contain_text("10.00 s")


@only_in_ci
def test_the_scoreboard_celebrates_only_regulars(open_table, visit):
    box = open_table(phones=True)
    table, scoreboard = visit(box.url), visit(box.url + "scoreboard")
    expect(table.locator("[data-phase=lobby]")).to_be_attached()
    tour.roll_out(box, table, "as", "kl")
    expect(scoreboard.locator("#photo")).to_be_visible()
    expect(scoreboard.locator("#feats:visible, #to-records:visible")).to_have_count(0)
    expect(table.locator("#records")).to_be_hidden()
    command(box, "Add", names=["Mum"], regular=True)
    command(box, "SeatPerson", person=MUM, seat=2)
    tour.roll_out(box, table, "as", "kl")
    expect(scoreboard.locator(".feat.new")).to_have_text("First best!2Mum")
    expect(table.locator("#records")).to_be_visible()
