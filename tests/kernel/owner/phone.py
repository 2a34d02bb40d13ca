"""The owner's phone, which asks of their page what its scripts would."""

import json
from contextlib import suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from actions import run, wait_for

ADDRESS = "192.168.7.50"


def plug_in_a_cable():
    """The guest has no network card, so its own loopback stands in."""
    run("ip", "address", "add", ADDRESS, "dev", "lo")
    run("ip", "route", "add", "default", "dev", "lo", "src", ADDRESS)


def ports():
    rows = Path("/proc/net/tcp").read_text().splitlines()[1:]
    return [int(row.split()[1][-4:], 16) for row in rows]


def ask(route, body=None):
    opening = json.loads(Path("/run/tenzi-pi/owner-page").read_text())  # as the panel shows it
    data = json.dumps(body).encode() if isinstance(body, dict) else body
    url = f"http://{ADDRESS}:{opening['port']}/{opening['code']}/{route}"
    try:
        with urlopen(Request(url, data)) as answer:
            return answer.read()
    except HTTPError as error:
        raise RuntimeError(error.read().decode()) from None


def wait_for_the_page(other_than=None):
    def answers():
        with suppress(OSError, ValueError):
            return ask("state") != other_than

    wait_for(answers)


def restart_by(route, body):
    before = ask("state")
    ask(route, body)
    wait_for_the_page(other_than=before)
