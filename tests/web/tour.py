"""An evening that brings up every page, tab and sheet. It works in any language."""

from concurrent.futures import Future
from time import monotonic_ns

from playwright.sync_api import expect

from tenzi_pi.game.mix import plan_round
from tenzi_pi.party.commands import Add, AddList, Remove, SeatPerson, SetHeadStart
from tenzi_pi.party.contests import NewParty, StartTournament
from tenzi_pi.table.commands import EndMatch, StartMatch, StopRound
from tenzi_pi.table.playing import Playing
from tests.web.evenings import host_does
from tests.web.helpers import AFAR, PATIENCE_S, eventually
from tests.web.party import guests_url, hosts_url

NAMES = ("Zöé", "Mäxïmïlïän Bärthöld", "Cy")
GAMES = (None, "Triathlon", "Slice of pi", "Grin", "Prime time", "Make ten", "Bullseye")
CLASS_LIST = "1;Ädä;Mr Ölm\n2;Cy;Mr Ölm\n3;Ädä;Mr Ölm\n4;;Mr Ölm".encode()


def on_loop(box, job):
    done = Future()
    box.loop.call(lambda: done.set_result(job()))
    return done.result(PATIENCE_S)


def choose(box, **settings):
    on_loop(box, lambda: box.state.choose(settings))


def begin(box, seats, dice=None):
    """Starts a round with no countdown."""
    plan = plan_round(box.state.deck.certain(box.state.settings.rules), seats, 7, dice)
    on_loop(box, lambda: box.table.skip_to_go(plan, monotonic_ns()))


def finish(box, table, *keys):
    """Plays a round of seats 1 and 2 on the table's page. They call in the order of these keys."""
    begin(box, [1, 2], {1: [3] * 10, 2: [5] * 10})
    eventually(lambda: all(hand.complete for hand in box.table.phase.round.hands.values()))
    for key in keys:
        table.keyboard.press(key, delay=30)
    eventually(lambda: not isinstance(box.table.phase, Playing))


def red_is_champion_but_second(box, table):
    host_does(box, StartMatch(3))
    for keys in ("sl", "sl", "ls"):
        finish(box, table, *keys)


def tour(box, visit):
    """Yields a name and a page for each sight, at a box of `play` that has phones on."""
    table, scoreboard = visit(box.url), visit(box.url + "scoreboard")
    phone = visit(guests_url(box))

    def room(name, table_shows, scoreboard_shows):
        expect(table.locator(table_shows).first).to_be_attached()
        yield f"table {name}", table
        expect(scoreboard.locator(scoreboard_shows).first).to_be_visible()
        yield f"scoreboard {name}", scoreboard

    yield from room("empty", "[data-phase=lobby]", "#steps figure")
    table.keyboard.press("a")
    yield from room("joined", "#coach strong .tenzi", "#race .lane")
    table.keyboard.press("k")
    expect(table.locator("#stage .seat")).to_have_count(2)
    yield "table two", table
    red_is_champion_but_second(box, table)
    yield from room("champion", "#seat-1.winner", "#photo .champion")
    scoreboard.locator("#scrub").fill("60")
    yield "scoreboard replay", scoreboard
    scoreboard.goto(box.url + "scoreboard#99")
    expect(scoreboard.locator("[data-shows=problem]")).to_be_visible()
    yield "scoreboard problem", scoreboard
    scoreboard.goto(box.url + "scoreboard#")

    for command in (EndMatch(), AddList(NAMES[:1]), NewParty(), AddList(NAMES)):
        host_does(box, command)
    host_does(box, SetHeadStart(box.state.party.find(NAMES[1]), 3))
    host_does(box, Remove(box.state.party.find(NAMES[2])))
    yield from _joining(box, phone)
    phone_seat = next(iter(box.state.party.phones))
    for game in GAMES:
        choose(box, challenge=game)
        begin(box, [1, 2, phone_seat])
        expect(phone.locator("[data-shows=landed]")).to_be_visible()
        expect(phone.locator("body.go")).to_have_count(0)
        yield f"phone {game or 'round'}", phone
        if game == "Triathlon":
            table.keyboard.press("s")
            yield from room(game, "[data-phase=round]", "[data-shows=round]")
            phone.click("#tenzi")
            expect(phone.locator("#big")).not_to_be_empty()
            yield "phone false call", phone
        host_does(box, StopRound())
    choose(box, challenge="Hopscotch")
    eventually(lambda: phone.click("#tenzi") or box.table.phase.in_round)
    expect(phone.locator("[data-shows=card] #goal")).to_be_visible()
    yield "phone lesson", phone
    yield from room("lesson", "[data-phase=countdown]", "[data-shows=countdown]")
    host_does(box, StopRound())
    choose(box, challenge=None)
    finish(box, table, *"ls")
    phone.click("#to-photo")
    expect(phone.locator("#photo .lane").first).to_be_visible()
    yield "phone photo", phone
    phone.click("#from-photo")

    for count in (4, 8):
        begin(box, range(1, count + 1))
        yield from room(f"of {count}", f"#stage[data-count='{count}']", "[data-shows=round]")
        host_does(box, StopRound())

    yield from _hosting(box, visit(hosts_url(box)))
    yield from room("heat", "[data-phase]", "#coming")
    yield "phone heat", phone
    locked = visit(box.url + "BCDFGHJK")
    expect(locked.locator("#locked")).to_be_visible()
    yield "host locked", locked
    yield from _family(box, table, scoreboard, visit)


def roll_out(box, table, *keys):
    """Plays a round with real dice on the table's page. Each seat has its ROLL and TENZI keys."""
    begin(box, range(1, len(keys) + 1))
    for seat, (roll, tenzi) in enumerate(keys, 1):
        while not box.table.phase.round.hands[seat].complete:
            table.keyboard.press(roll, delay=30)
        table.keyboard.press(tenzi, delay=30)
    eventually(lambda: not isinstance(box.table.phase, Playing))


def _family(box, table, scoreboard, visit):
    host_does(box, NewParty())
    records = visit(box.url + "records")
    expect(records.locator("#empty")).to_be_visible()
    yield "records empty", records
    host_does(box, Add(NAMES, regular=True))
    for seat, name in enumerate(NAMES[:2], 1):
        host_does(box, SeatPerson(box.state.party.find(name), seat))
    choose(box, challenge="Ark")
    roll_out(box, table, "as", "kl")
    expect(scoreboard.locator(".feat.new").first).to_be_visible()
    yield "scoreboard bests", scoreboard
    yield "table bests", table
    expect(records.locator(".regular .best")).to_have_count(2)
    yield "records", records
    records.set_extra_http_headers(AFAR)
    expect(records.locator("#locked")).to_be_visible()
    yield "records locked", records
    host = visit(hosts_url(box) + "#people")
    host.locator("#people button:last-child").first.click()
    host.locator("#sheet-body button").last.click()
    expect(host.locator("#sheet-body p")).to_have_count(3)
    yield "host forget a regular", host


def _joining(box, phone):
    phone.reload()
    expect(phone.locator("#other-code")).to_be_visible()
    yield "phone wrong code", phone
    phone.goto(guests_url(box))
    expect(phone.locator("#listed button")).to_have_count(2)
    yield "phone names", phone
    phone.locator("#listed button").first.click()
    expect(phone.locator("#seat")).to_be_visible()
    yield "phone lobby", phone
    phone.click("#me")
    expect(phone.locator("#notice")).to_be_visible()
    yield "phone notice", phone


def _hosting(box, host):
    def sheet(name):
        expect(host.locator("#sheet")).to_be_visible()
        yield f"host {name}", host
        host.locator("#sheet-buttons button").first.click()

    for tab, opener in {
        "now": "#seats button",
        "people": "#people button:last-child",
        "game": "#menu button:not([aria-current])",
        "mend": "#rounds .pill",
        "party": "#parties button",
    }.items():
        host.click(f"#tabs [href='#{tab}']")
        expect(host.locator(opener).first).to_be_visible()
        yield f"host {tab}", host
        host.locator(opener).first.click()
        yield from sheet(f"{tab} sheet")
    host.set_input_files("#file", {"name": "a.csv", "mimeType": "text/csv", "buffer": CLASS_LIST})
    yield from sheet("class list")
    host.set_input_files("#file", {"name": "a.csv", "mimeType": "text/csv", "buffer": b"%PDF"})
    expect(host.locator("#message")).to_be_visible()
    yield "host bad list", host
    host_does(box, StartTournament(2, 2))
    host.click("#tabs [href='#now']")
    expect(host.locator("#called li").first).to_be_visible()
    yield "host heat", host


# Each piece of text that an edge cuts off or that pokes out of its button, and any sideways scroll.
CUT = """() => {
  const cut = document.documentElement.scrollWidth > innerWidth ? ["the page"] : [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode()); ) {
    const range = new Range();
    range.selectNode(text);
    const own = range.getBoundingClientRect();
    if (!own.width || !text.data.trim()) continue;
    let isCut = own.left < -1 || own.right > innerWidth + 1;
    let scrolls = false;
    for (let box = text.parentElement; box; box = box.parentElement) {
      const { overflowX, overflowY } = getComputedStyle(box);
      const { left, right, top, bottom } = box.getBoundingClientRect();
      const holds = box.matches("button, .pill, .case, .lane, .card, #tabs a, #big, .titles");
      const slack = parseFloat(getComputedStyle(text.parentElement).fontSize) / 4;
      scrolls ||= overflowY === "auto";
      if (holds || overflowX !== "visible") {
        isCut ||= own.left < left - 1 || own.right > right + 1;
        isCut ||= !scrolls && (own.top < top - slack || own.bottom > bottom + slack);
      }
    }
    if (isCut) cut.push(text.data);
  }
  return cut;
}"""
