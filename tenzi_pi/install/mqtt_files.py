"""The installer's step that puts the MQTT password where only the service can read it.

Run it as `python -m tenzi_pi.install.mqtt_files GIVEN_CONFIG INSTALLED_CONFIG GROUP`.
"""

import shutil
import sys
from getpass import getpass
from pathlib import Path

from tenzi_pi.config import reader
from tenzi_pi.config.mqtt import MqttConfig, read_password
from tenzi_pi.config.schema import load_config
from tenzi_pi.errors import InputError


def install_files(given: Path, installed: Path, group: str) -> None:
    source, mqtt = load_config(given).mqtt, load_config(installed).mqtt
    if source is None or mqtt is None:
        return
    with reader.naming(installed):
        if source.ca_file and mqtt.ca_file:
            from tenzi_pi.outputs.broker import tls_context

            path = _beside(installed, mqtt, "ca_file")
            if not path.exists():
                tls_context(source)
                shutil.copyfile(source.ca_file, path)
            tls_context(mqtt)  # first, so that only a certificate is opened to all
            path.chmod(0o644)
        if source.password_file and mqtt.password_file:
            path = _beside(installed, mqtt, "password_file")
            if not path.exists() and (password := _obtain(Path(source.password_file), mqtt)):
                path.touch(0o600)
                path.write_bytes(password)
            if path.is_file():
                shutil.chown(path, installed.stat().st_uid, group)
                path.chmod(0o640)
            read_password(mqtt)


def _beside(config: Path, mqtt: MqttConfig, key: str) -> Path:
    """Return the file that a key names. It must be beside the config, where the service sees it."""
    path = Path(getattr(mqtt, key)).resolve()
    if path.parent != config.parent.resolve() or path == config.resolve():
        fix = f"the service needs a file of its own in {config.parent}; copy it there, and name it"
        raise InputError(f"{mqtt.quote(key)}: {fix}")
    return path


def _obtain(given: Path, mqtt: MqttConfig) -> bytes:
    if given.is_file():
        return given.read_bytes()
    return getpass(f"{mqtt.user}'s MQTT password: ").encode() if sys.stdin.isatty() else b""


if __name__ == "__main__":
    try:
        install_files(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
    except InputError as error:
        print(f"tenzi-pi: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
    except (KeyboardInterrupt, EOFError):
        sys.exit("\ntenzi-pi: no MQTT password was given")
