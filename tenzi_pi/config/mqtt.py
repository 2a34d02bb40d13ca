"""Reads the `[mqtt]` table, and the password, which is kept in a file of its own."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from tenzi_pi.config import reader, toml
from tenzi_pi.errors import InputError
from tenzi_pi.text import printable

PASSWORD_FILE = "mqtt-password"
MAX_PASSWORD_BYTES = 4096
PLAIN_PORT, TLS_PORT = 1883, 8883

_host = reader.matching(
    r"(?a)([\w-]{1,63}\.){0,20}[\w-]{1,63}\.?|[0-9a-fA-F]{0,4}(:[\w.%]{0,30}){2,7}",
    'a name or an address, like "homeassistant.local", with no mqtt:// or port',
)
# What Home Assistant allows in an id. It also keeps MQTT's wildcards out.
_topic = reader.matching(
    r"(?a)[\w-]{1,40}(/[\w-]{1,40}){0,4}",
    'up to 5 short words of a-z, A-Z, 0-9, _ and -, like "games/tenzi"',
)
# A key for a password, however it is spelled, or a URL with one in it.
_PASSWORD = r"(?i)(?<![a-z])(pass|pas+w\w{0,9}|pwd?|secret)(?<!file)[\"']?\s*[=:]|:[^\s:]{1,200}@"
_STRING_OR_COMMENT = (
    r"""(?s)"{3}(?:\\.|[^\\])*?"{3,5}|'{3}.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|#[^\n]*"""
)


class MqttConfig(Struct, frozen=True, kw_only=True):
    host: str
    port: Annotated[int, Meta(ge=1, le=65535)] = 0
    user: str | None = None
    password_file: str | None = None
    tls: bool = False
    ca_file: str | None = None
    topic: str = "tenzi"
    discovery: str | None = "homeassistant"

    def quote(self, key: str) -> str:
        """Quote a setting for a message, in a form whose value `doctor --report` leaves out."""
        return f"mqtt.{key} = {json.dumps(getattr(self, key) or False, ensure_ascii=False)}"


def read_mqtt(table: Any, folder: Path) -> MqttConfig:
    """Read the `[mqtt]` table. The files that it names are found from `folder`, but not opened."""
    file = reader.or_false(lambda value, key: str(folder.absolute() / _text(value, key)))
    mqtt = reader.build(
        MqttConfig,
        table,
        "mqtt.",
        host=_host,
        user=reader.or_false(_text),
        password_file=file,
        ca_file=file,
        topic=_topic,
        discovery=reader.or_false(_topic),
    )
    if mqtt.password_file and not mqtt.user:
        raise InputError(f"{mqtt.quote('password_file')}: a password needs a user; add mqtt.user")
    if mqtt.ca_file and not mqtt.tls:
        raise InputError(f"{mqtt.quote('ca_file')}: only TLS uses it; add tls = true")
    if mqtt.user and "password_file" not in reader.keys(table):
        mqtt = replace(mqtt, password_file=file(PASSWORD_FILE, ""))
    return replace(mqtt, port=mqtt.port or (TLS_PORT if mqtt.tls else PLAIN_PORT))


def read_password(mqtt: MqttConfig) -> str | None:
    """Return the password from its file, if there is one. No error quotes the file's text."""
    if mqtt.password_file is None:
        return None
    path = Path(mqtt.password_file)
    try:
        if not os.path.isfile(path):  # noqa: PTH113, since Path's raises in a closed folder
            raise InputError("there is no such file; write the password in it, and `chmod 600` it")
        if os.name == "posix" and path.stat().st_mode & 0o004:
            raise InputError("every user may read it; run `chmod o-r` on it")
        text = toml.read_text(path, MAX_PASSWORD_BYTES)
        lines = [line for line in text.split("\n") if line.strip()]
        if len(lines) != 1:
            raise InputError(f"it has {len(lines)} lines; write the password alone, on one")
    except InputError as error:
        raise InputError(f"{mqtt.quote('password_file')}: {error}") from None
    return lines[0]


def password_is_closed(mqtt: MqttConfig) -> bool:
    """Say whether the password file exists but is closed to this user, as on an installed box."""
    path = mqtt.password_file
    return path is not None and os.access(path, os.F_OK) and not os.access(path, os.R_OK)


@contextmanager
def quoting_no_password(text: str) -> Iterator[None]:
    """If a faulty config seems to hold a password, report that, so that no error quotes it."""
    try:
        yield
    except InputError:
        for number, line in enumerate(text.split("\n"), 1):
            if not line.lstrip().startswith("#") and re.search(_PASSWORD, line):
                raise InputError(
                    f"line {number} seems to hold a password, and every user may read a config; "
                    f"remove it, and put the password in a file named {PASSWORD_FILE} beside this"
                ) from None
        raise


def without_passwords(text: str) -> str:
    """Return valid TOML without the comments that seem to hold a password."""

    def kept(found: re.Match[str]) -> str:
        return "" if found[0].startswith("#") and re.search(_PASSWORD, found[0]) else found[0]

    return re.sub(_STRING_OR_COMMENT, kept, text)


def _text(value: Any, key: str) -> str:
    if not (isinstance(value, str) and 0 < len(value) <= 1000 and printable(value) == value):
        raise reader.wrong(key, value, "must be printable text in quotes, or false for none")
    return value
