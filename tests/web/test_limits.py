"""The rate limit that guesses, connections and messages all go through."""

from tenzi_pi.units import SECOND
from tenzi_pi.web.access.limits import RateLimit, limit_by_address


def test_a_burst_passes_and_then_one_action_in_each_period():
    limit = RateLimit(2, SECOND)
    times = [5, 5, 5, 6, 6]
    assert [limit.spend(at * SECOND) for at in times] == [True, True, False, True, False]


def test_each_address_has_its_own_limit_and_only_the_longest_unseen_is_forgotten():
    limit_of = limit_by_address(1, SECOND)
    assert [limit_of(address).spend(0) for address in ("busy", "idle")] == [True, True]
    for number in range(2000):
        assert limit_of(str(number)).has_room(0)
        assert not limit_of("busy").has_room(0)
    assert limit_of("idle").has_room(0)
