"""A visit that brings up every state of the owner's page. It works in any language."""

from msgspec.structs import replace
from playwright.sync_api import expect

from tenzi_pi.runtime import admin
from tenzi_pi.storage.good_config import keep_good
from tenzi_pi.table.commands import StopRound
from tests.web.evenings import host_does
from tests.web.helpers import eventually
from tests.web.tour import begin

NAME = "<i>Zöé</i>"
CONFIRM = "#sheet-buttons .gold"


def tour(owned, game, visit):
    """Yields a name and the page for each sight."""
    keep_good(owned.state_dir, owned.config)
    page = visit(owned.open(game=game).access.url)

    def sight(name, shows):
        expect(page.locator(shows).first).to_be_visible()
        return name, page

    def restart(**options):
        expect(page.locator("#offline")).to_be_visible()
        owned.start(**options).resume()
        expect(page.locator("#offline")).to_be_hidden()

    yield sight("box", "#seats input")
    page.locator("#seats input").nth(1).fill("Ann")
    page.click("#seats .gold")
    yield sight("same name", "#message:has-text('2')")
    page.locator("#seats input").nth(1).fill(NAME)
    page.locator("#seats select").nth(1).select_option("pink")
    begin(game, [1, 2])
    expect(page.locator("#in-round")).to_be_visible()
    page.click("#seats .gold")
    yield sight("in a round", "#message:not(:has-text('…')):not(:has-text('2'))")
    host_does(game, StopRound())
    page.click("#seats .gold")
    yield sight("restarting", "#offline")
    restart(game=game)
    expect(page.locator("#seats input").nth(1)).to_have_value(NAME)
    page.click("summary")
    page.fill("#text", "[box]\ntv = 3\n")
    page.locator("#seats input").first.fill("Bo")
    for form in ("#seats", "#editor"):
        page.click(f"{form} .gold")
        yield sight(f"would lose the other of {form[1:]}", "#sheet")
        page.click(CONFIRM if form == "#editor" else "#sheet-buttons button")
    yield sight("editor", "#message:has-text('box.tv')")
    page.click("#find-parts")
    yield sight("find parts", "#sheet")
    page.click(CONFIRM)
    yield sight("finding parts", "#offline")
    restart(game=game)

    yield from _wifi(owned, page, sight)
    page.click("[href='#checks']")
    yield sight("checks", "#checks li:first-child.FAIL:has-text('<0x3C>')")
    page.click("[href='#backup']")
    with page.expect_download() as download:
        page.click("#download")
    download.value.save_as(made := owned.state_dir / download.value.suggested_filename)
    yield sight("backup", "#made")
    page.set_input_files("#file", made)
    yield sight("restore", "#sheet")
    page.click(CONFIRM)
    expect(page.locator("#offline")).to_be_visible()

    owned.config.write_text("[[seat]]\nrol = 17\n")
    restart(problem="the config is broken")
    page.click("[href='#box']")
    yield sight("broken", "#problem:has-text('rol')")
    page.click("#last-good")
    restart(game=game)
    expect(page.locator("#broken")).to_be_hidden()
    page.click("#close")
    yield sight("closed", "#locked")


def _wifi(owned, page, sight):
    answers = owned.root.answers
    usual, answers[admin.ShowWifi] = answers[admin.ShowWifi], admin.Wifi(True, "", "", [], "")
    page.click("[href='#wifi']")
    yield sight("no country", "#country")
    answers[admin.ShowWifi] = usual
    page.select_option("#countries", "DE")
    page.click("#country button")
    yield sight("wifi", "#nearby button:has-text('<b>Cäfé</b>')")
    page.click("#hidden-network")
    page.fill("#network", "Ättïc")
    page.fill("#password", "not the one")
    yield sight("join", "#sheet")
    page.click(CONFIRM)
    eventually(lambda: isinstance(owned.root.asked[-1], admin.JoinNetwork))
    yield sight("joining", "#joined:has-text('Ättïc')")
    owned.stop()
    yield sight("away", "#offline .address")
    answers[admin.ShowWifi] = replace(usual, failure="Nö.")
    owned.page.resume()
    expect(page.locator("#offline")).to_be_hidden()
    yield sight("failed", "#failure")
