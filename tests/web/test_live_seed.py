"""A round's seed gives every throw, so nobody may have it while the round is on."""

import asyncio

from aiohttp import test_utils, web

from tenzi_pi.testing import VirtualTable
from tests.driving import begin, play, scoreboard
from tests.web.helpers import history_routes


def test_a_round_that_has_a_winner_cannot_be_downloaded_until_its_last_place(tmp_path):
    table = VirtualTable(pictures=False, state_dir=tmp_path)
    play(table, 1, 2)
    begin(table, 1, 2)
    table.run_until(1.5)

    async def statuses(*paths):
        routes = history_routes(tmp_path, lambda: scoreboard(table).phase == "round")
        (app := web.Application()).add_routes(routes.routes())
        async with test_utils.TestClient(test_utils.TestServer(app)) as client:
            return [(await client.get(path)).status for path in paths]

    assert asyncio.run(statuses("/rounds/2.toml", "/rounds/1.toml")) == [409, 200]
    table.finish()
    assert asyncio.run(statuses("/rounds/2.toml")) == [200]
