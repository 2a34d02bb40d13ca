"""The tab of the host's page that chooses the game."""

from playwright.sync_api import expect

from tests.helpers import only_in_ci
from tests.web.party import hosts_url


@only_in_ci
def test_the_host_replaces_a_game_undoes_that_and_goes_back_to_classic(open_box, visit):
    box = open_box(table={"phones": True}, rules={"modes": ["stealzi"]})
    page = visit(hosts_url(box) + "#game", viewport={"width": 360, "height": 640}, has_touch=True)

    def tap(*labels):
        for label in labels:
            page.get_by_role("button", name=label).first.tap()

    tap("Extra rules")
    expect(page.get_by_role("button", name="Tower")).to_contain_text("It replaces Stealzi.")
    tap("Tower")
    expect(page.locator("#message")).to_have_text("Tower replaces Stealzi.")
    tap("Undo")
    expect(page.locator("#game")).to_have_text("Stealzi")
    tap("Maths", "Sums", "Back", "Scales", "Feather")
    expect(page.locator("#game")).to_have_text("Feather")
    tap("Back to Classic")
    expect(page.locator("#game")).to_have_text("Classic")
