"""Plain clients for a party's routes."""

import json
from contextlib import asynccontextmanager
from time import monotonic_ns
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from tests.web.helpers import PATIENCE_S, state_where


def state_of(box):
    return box.state


def guests_url(box, home=None):
    return (home or box.url) + state_of(box).invitation.code


def hosts_url(box):
    return box.url + state_of(box).invitation.host_code


def post(url, body):
    """The status and the text."""
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    try:
        with build_opener(ProxyHandler({})).open(url, data, PATIENCE_S) as response:
            return response.status, response.read().decode()
    except HTTPError as error:
        with error:
            return error.code, error.read().decode()


def command(box, do, **details):
    return post(hosts_url(box) + "/party", {"do": do, **details})


@asynccontextmanager
async def phone(session, box, **hello):
    """Its socket, with the box's first answer as `answer`."""
    async with session.ws_connect(box.url + "phone") as socket:
        await socket.send_json({"code": state_of(box).invitation.code, **hello})
        socket.answer = await socket.receive_json()
        yield socket


async def tap(socket, button):
    for down in (True, False):
        await socket.send_json({"at": monotonic_ns() / 1e6, "button": button, "down": down})


async def screen(socket, wanted=lambda _: True):
    return await state_where(socket, lambda message: "frames" in message and wanted(message))


async def refusal(socket):
    return (await state_where(socket, lambda message: "refused" in message))["refused"]
