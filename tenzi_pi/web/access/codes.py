"""A party's codes, and the limits on guessing them."""

import hmac
import logging
import secrets
from contextlib import suppress
from pathlib import Path

from tenzi_pi.disk import make_private_folder, put_in_place
from tenzi_pi.errors import InputError
from tenzi_pi.storage.folder import KEY_FILE
from tenzi_pi.ui.words import say
from tenzi_pi.units import SECOND
from tenzi_pi.web.access.limits import limit_by_address

log = logging.getLogger(__name__)

LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # no vowels, so no words
GUEST_LETTERS, HOST_LETTERS = 5, 8
KEY_HEADER = "X-Host-Key"
WRONG_CODES = 10  # from one address, and then one each:
WRONG_CODE_EVERY = 10 * SECOND

_KEY_BYTES = 32


class Guesses:
    """The limit on wrong codes from each address. `wrong` is the id of the words for one."""

    def __init__(self, wrong: str) -> None:
        self._wrong, self._limits = wrong, limit_by_address(WRONG_CODES, WRONG_CODE_EVERY)

    def require(self, given: str, right: str, address: str, now: int) -> None:
        """Raise InputError for a wrong code, or for any code after too many wrong ones."""
        limit = self._limits(address)
        if not limit.has_room(now):
            raise InputError(say("access.too_many_codes"))
        if not _same(given.upper(), right):
            limit.spend(now)
            raise InputError(say(self._wrong))


class Codes:
    """Every party's codes. They follow from its number and a stored key, so they outlast a boot."""

    def __init__(self, state_dir: Path | None) -> None:
        fresh = secrets.token_bytes(_KEY_BYTES)
        self._key = _stored_key(state_dir / KEY_FILE, fresh) if state_dir else fresh
        self.require = Guesses("access.wrong_code").require
        # A page that has given the host's code gets this, which outlasts that code's party.
        self.host_key = secrets.token_urlsafe()

    def is_host_key(self, given: str) -> bool:
        return _same(given, self.host_key)

    def guest(self, party: int) -> str:
        return self._letters(f"guest {party}", GUEST_LETTERS)

    def host(self, party: int) -> str:
        return self._letters(f"host {party}", HOST_LETTERS)

    def token(self, party: int, ticket: int) -> str:
        """Make the token that a phone shows to get its own seat back."""
        return f"{ticket}-{self._letters(f'phone {party} {ticket}', 24)}"

    def ticket(self, party: int, token: str) -> int | None:
        """Return the ticket in a token, or None unless this box made the token for this party."""
        number = token.partition("-")[0]
        ticket = int(number) if number.isdecimal() else 0
        return ticket if _same(token, self.token(party, ticket)) else None

    def require_either(self, given: str, party: int, address: str, now: int) -> bool:
        """Require one of a party's two codes, and return whether it is the host's."""
        is_hosts = len(given) == HOST_LETTERS
        self.require(given, self.host(party) if is_hosts else self.guest(party), address, now)
        return is_hosts

    def _letters(self, purpose: str, count: int) -> str:
        number = int.from_bytes(hmac.digest(self._key, purpose.encode(), "sha256"))
        return "".join(LETTERS[number // len(LETTERS) ** n % len(LETTERS)] for n in range(count))


def _same(given: str, right: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), right.encode())


def _stored_key(path: Path, fresh: bytes) -> bytes:
    """Return the key in the file. If it has none, store `fresh` there and return that."""
    with suppress(OSError):
        if len(key := path.read_bytes()) == _KEY_BYTES:
            return key
    draft = path.with_suffix(".new")
    try:
        make_private_folder(path.parent)
        draft.unlink(missing_ok=True)
        draft.touch(0o600)  # the rest of this folder is for the box's owners to read
        draft.write_bytes(fresh)
        put_in_place(draft, path)
    except OSError as error:
        log.warning("the party's codes will change at the next start: %s", error)
    return fresh
