"""The `[mqtt]` table and its password: `check`, the installer and the harness."""

import grp
import os
import subprocess
import sys

import pytest

from tenzi_pi.config.mqtt import read_password
from tenzi_pi.config.schema import load_config
from tenzi_pi.doctor.checks import Pi
from tenzi_pi.doctor.mqtt import check_mqtt
from tenzi_pi.errors import InputError
from tenzi_pi.install.mqtt_files import install_files
from tenzi_pi.testing import VirtualTable
from tests.helpers import THREES
from tests.outputs.events import write_box
from tests.outputs.mosquitto import make_certificate

LOGIN = {"host": "localhost", "user": "tenzi"}
GROUP = grp.getgrgid(os.getgid()).gr_name


def put_password(folder, data=b"hunter2\n", mode=0o600):
    (folder / "mqtt-password").write_bytes(data)
    (folder / "mqtt-password").chmod(mode)


@pytest.fixture
def etc(tmp_path):
    (tmp_path / "etc/tenzi-pi").mkdir(parents=True)
    return tmp_path / "etc/tenzi-pi"


@pytest.mark.parametrize(("tls", "port"), [(False, 1883), (True, 8883)])
def test_check_spells_the_table_out_without_the_password(tenzi_pi, tmp_path, etc, tls, port):
    put_password(tmp_path)
    config = write_box(tmp_path, LOGIN | {"tls": tls})
    status, printed, errors = tenzi_pi("check", config)
    assert (status, errors, f"port = {port}" in printed) == (0, "", True)
    assert "hunter2" not in printed
    assert "would stay off" not in printed
    (etc / "again.toml").write_text(printed)
    assert load_config(etc / "again.toml") == load_config(config)


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({}, "mqtt.host is missing"),
        ({"host": "mqtt://localhost"}, "with no mqtt:// or port"),
        ({"host": "localhost:1883"}, "with no mqtt:// or port"),
        ({"host": "a..b"}, 'mqtt.host = "a..b"'),
        (LOGIN | {"port": 0}, "mqtt.port = 0: must be a whole number from 1"),
        (LOGIN | {"topic": "tenzi/#"}, 'mqtt.topic = "tenzi/#"'),
        (LOGIN | {"discovery": True}, "mqtt.discovery = true"),
        (LOGIN | {"ca_file": "ca.pem"}, "add tls = true"),
        (LOGIN | {"password_file": "a\0b"}, "must be printable text"),
        ({"host": "localhost", "password_file": "x"}, "add mqtt.user"),
        ({"host": "localhost", "username": "x"}, 'did you mean "user"?'),
    ],
)
def test_a_bad_table_is_refused_with_the_fix(tenzi_pi, tmp_path, keys, said):
    status, _, errors = tenzi_pi("check", write_box(tmp_path, keys))
    assert (status, said in errors, "box.toml" in errors) == (2, True, True)


@pytest.mark.parametrize(
    "text",
    [
        '[mqtt]\npassword = "hunter2"',
        "[mqtt]\nPasword = hunter2",
        "[mqtt]\npass: hunter2",
        '[mqqt]\nmqtt_password = "hunter2"',
        '\nmqtt = [{ pwd = "hunter2" }]',
        '[mqtt]\nhost = "mqtt://tenzi:hunter2@localhost"',
    ],
)
def test_a_password_in_the_config_is_refused_and_not_quoted(tenzi_pi, tmp_path, text):
    (tmp_path / "box.toml").write_text(text)
    status, _, errors = tenzi_pi("check", tmp_path / "box.toml")
    assert (status, "line 2 seems to hold a password" in errors) == (2, True)
    assert "hunter2" not in errors


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["", "\n", "\r\n \r\n"])
def test_the_password_is_read_as_editors_save_it(tmp_path, encoding, ending):
    put_password(tmp_path, f"hun tér#2{ending}".encode(encoding))
    assert read_password(load_config(write_box(tmp_path, LOGIN)).mqtt) == "hun tér#2"


@pytest.mark.parametrize(
    ("data", "mode", "said"),
    [
        (b"hunter2", 0o644, "every user may read it"),
        (b"", 0o600, "it has 0 lines"),
        (b"tenzi\nhunter2", 0o600, "it has 2 lines"),
        (b"hunter2\xe9", 0o600, "is not UTF-8"),
    ],
)
def test_check_warns_of_a_bad_password_file(tenzi_pi, tmp_path, data, mode, said):
    put_password(tmp_path, data, mode)
    status, printed, errors = tenzi_pi("check", write_box(tmp_path, LOGIN))
    assert (status, said in printed, "hunter2" in printed + errors) == (0, True, False)


def test_reading_the_table_loads_no_library(tmp_path):
    script = "import sys, pathlib, tenzi_pi.config.schema as schema\n"
    script += "print(schema.load_config(pathlib.Path(sys.argv[1])).mqtt.port, *sys.modules)"
    command = [sys.executable, "-c", script, write_box(tmp_path, LOGIN | {"tls": True})]
    port, *loaded = subprocess.check_output(command, text=True).split()
    assert (port, {"paho", "ssl", "click"} & set(loaded)) == ("8883", set())


def test_the_harness_takes_the_table_and_connects_to_nothing(mocker):
    publisher = mocker.patch("tenzi_pi.outputs.mqtt.new_client")
    table = VirtualTable({"mqtt": LOGIN}, pictures=False)
    table.start(dice={1: THREES})[0].tenzi(at=1)
    table.finish()
    assert [event["event"] for event in table.events] == ["go", "place", "round_over"]
    publisher.assert_not_called()


def test_the_installer_brings_the_files_along_and_closes_the_password(tmp_path, etc):
    keys = LOGIN | {"tls": True, "ca_file": "ca.pem"}
    put_password(tmp_path, mode=0o644)
    make_certificate(tmp_path, "ca")
    install_files(write_box(tmp_path, keys), write_box(etc, keys), GROUP)
    assert read_password(load_config(etc / "box.toml").mqtt) == "hunter2"
    modes = [(etc / name).stat().st_mode & 0o777 for name in ("mqtt-password", "ca.pem")]
    assert modes == [0o640, 0o644]


def test_the_installer_asks_for_a_missing_password_only_at_a_terminal(etc, mocker):
    config = write_box(etc, LOGIN)
    with pytest.raises(InputError, match="there is no such file"):
        install_files(config, config, GROUP)
    mocker.patch("sys.stdin").isatty.return_value = True
    mocker.patch("tenzi_pi.install.mqtt_files.getpass", return_value="hunter2")
    install_files(config, config, GROUP)
    assert read_password(load_config(config).mqtt) == "hunter2"


def test_the_installer_leaves_a_file_elsewhere_alone(tmp_path, etc):
    put_password(tmp_path)
    (etc / "mqtt-password").symlink_to(tmp_path / "mqtt-password")
    config = write_box(etc, LOGIN)
    with pytest.raises(InputError, match="copy it there"):
        install_files(config, config, GROUP)
    assert (tmp_path / "mqtt-password").stat().st_mode & 0o777 == 0o600


def test_doctor_sees_a_password_that_the_service_could_not_read(tmp_path, etc, mocker):
    mocker.patch("pathlib.Path.group", return_value="tenzi-pi")
    mocker.patch("tenzi_pi.doctor.mqtt.password_is_closed", return_value=True)
    mqtt = load_config(write_box(etc, LOGIN)).mqtt
    for mode, verdicts in ((0o600, ["FAIL", "note"]), (0o640, ["note"])):
        put_password(etc, mode=mode)
        assert [check.verdict for check in check_mqtt(mqtt, Pi(etc, tmp_path))] == verdicts
