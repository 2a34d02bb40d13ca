"""A party's codes, and the limits on guessing them."""

import hmac
import logging
import secrets
from contextlib import suppress
from pathlib import Path

from tenzi_pi.disk import put_in_place
from tenzi_pi.errors import InputError
from tenzi_pi.units import SECOND
from tenzi_pi.web.access.limits import limit_by_address

log = logging.getLogger(__name__)

FILE_NAME = "party.key"
LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # no vowels, so no words
GUEST_LETTERS, HOST_LETTERS = 5, 8
WRONG_CODES = 10  # from one address, and then one each:
WRONG_CODE_EVERY = 10 * SECOND

_KEY_BYTES = 32


class Codes:
    """All of them follow from one key and the party's number, so they outlast a power cut."""

    def __init__(self, state_dir: Path | None) -> None:
        self._key = (
            _kept_key(state_dir / FILE_NAME) if state_dir else secrets.token_bytes(_KEY_BYTES)
        )
        self._guesses = limit_by_address(WRONG_CODES, WRONG_CODE_EVERY)

    def guest(self, party: int) -> str:
        return self._letters(f"guest {party}", GUEST_LETTERS)

    def host(self, party: int) -> str:
        return self._letters(f"host {party}", HOST_LETTERS)

    def token(self, party: int, ticket: int) -> str:
        """What one phone shows to get its own seat back."""
        return f"{ticket}-{self._letters(f'phone {party} {ticket}', 24)}"

    def ticket(self, party: int, token: str) -> int | None:
        number = token.partition("-")[0]
        ticket = int(number) if number.isdecimal() else 0
        return ticket if _same(token, self.token(party, ticket)) else None

    def require(self, given: str, right: str, address: str, now: int) -> None:
        guesses = self._guesses(address)
        if not guesses.has_room(now):
            raise InputError("Too many wrong codes. Wait a minute, and try again.")
        if not _same(given.upper(), right):
            guesses.spend(now)
            raise InputError("That is not this party's code. Scan the code again.")

    def _letters(self, purpose: str, count: int) -> str:
        number = int.from_bytes(hmac.digest(self._key, purpose.encode(), "sha256"))
        return "".join(LETTERS[number // len(LETTERS) ** n % len(LETTERS)] for n in range(count))


def _same(given: str, right: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), right.encode())


def _kept_key(path: Path) -> bytes:
    with suppress(OSError):
        if len(key := path.read_bytes()) == _KEY_BYTES:
            return key
    key, draft = secrets.token_bytes(_KEY_BYTES), path.with_suffix(".new")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.unlink(missing_ok=True)
        draft.touch(0o600)  # the rest of this folder is for anybody to read
        draft.write_bytes(key)
        put_in_place(draft, path)
    except OSError as error:
        log.warning("the party's codes will change at the next start: %s", error)
    return key
