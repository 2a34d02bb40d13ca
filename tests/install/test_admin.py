"""Root's side of the service's requests, on a folder that stands in for /etc/tenzi-pi."""

import json
import socket
import subprocess
import threading

import pytest

from tenzi_pi.config.files import read_files
from tenzi_pi.errors import BoxError, InputError
from tenzi_pi.install import admin as root
from tenzi_pi.runtime import admin

OLD = {"config.toml": "# mine\n[[seat]]\n", "challenges/old.toml": ""}


@pytest.fixture
def etc(tmp_path, monkeypatch):
    folder = tmp_path / "etc"
    (folder / "challenges").mkdir(parents=True)
    for name, text in OLD.items():
        (folder / name).write_text(text)
    for name in ("SYSTEM_CONFIG", "FIND_PARTS", "UNAPPLIED"):
        monkeypatch.setattr(root, name, folder / getattr(root, name).name)
    monkeypatch.setattr(root, "_root_is_an_overlay", lambda: False)
    return folder


@pytest.fixture
def commands(monkeypatch):
    ran = []
    monkeypatch.setattr(subprocess, "run", lambda command, **_: ran.append(command[1]))
    return ran


def send(**request):
    return root.answer(json.dumps({"language": "en", "request": request}).encode())


def names(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*"))


def test_a_saved_config_replaces_the_old_files_which_are_kept(etc, commands):
    new = {"config.toml": '[[seat]]\nname = "$(reboot)"\n', "challenges/é 1.toml": ""}
    root.FIND_PARTS.touch()
    assert send(type="SaveConfig", files=new).status == 0
    assert (read_files(etc / "config.toml"), read_files(etc / "earlier-1/config.toml")) == (
        new,
        OLD,
    )
    assert (root.FIND_PARTS.exists(), root.UNAPPLIED.exists()) == (False, True)
    assert commands == ["stop", "start"]
    send(type="SaveConfig", files=new)
    assert not (etc / "earlier-2").exists()


def test_looking_for_parts_and_giving_up_leave_the_config(etc, commands):
    for kind, finding in (("FindParts", True), ("KeepConfig", False)):
        assert send(type=kind).status == 0
        assert (root.FIND_PARTS.exists(), read_files(etc / "config.toml")) == (finding, OLD)


def test_a_box_with_no_config_to_keep_goes_on_looking(etc, commands):
    root.SYSTEM_CONFIG.unlink()
    assert (send(type="FindParts").status, send(type="KeepConfig").status) == (0, 0)
    assert root.FIND_PARTS.exists()


@pytest.mark.parametrize(
    ("request_", "said"),
    [
        ({"type": "Run", "command": "id"}, "refused"),
        ({"type": "FindParts", "path": "/"}, "refused"),
        ({"type": "SaveConfig", "files": {}}, "no config.toml"),
        ({"type": "SaveConfig", "files": {"config.toml": "[box]\npeizo = 1"}}, "config.toml: box"),
        ({"type": "SaveConfig", "files": {"config.toml": "#" * 300_000}}, "limit of 256 KiB"),
        *(
            ({"type": "SaveConfig", "files": {"config.toml": "", name: ""}}, "neither a config")
            for name in ("owners", "/a.toml", "challenges/../a.toml", "challenges/a\n.toml")
        ),
    ],
)
def test_a_bad_request_changes_nothing(etc, commands, request_, said):
    before, answer = names(etc), send(**request_)
    assert (answer.status, said in answer.error) == (2, True), answer.error
    assert (names(etc), read_files(etc / "config.toml"), commands) == (before, OLD, [])


def test_nothing_is_saved_where_it_would_vanish(etc, commands, monkeypatch):
    monkeypatch.setattr(root, "_root_is_an_overlay", lambda: True)
    answer = send(type="SaveConfig", files={"config.toml": ""})
    assert ("would vanish" in answer.error, read_files(etc / "config.toml")) == (True, OLD)


@pytest.mark.skipif(not hasattr(socket, "AF_UNIX"), reason="the service runs on Linux")
def test_the_service_gets_roots_refusal_as_an_error(etc, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(admin, "ADMIN_SOCKET", "admin")
    with pytest.raises(BoxError, match="does not answer"):
        admin.ask(admin.FindParts())
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("admin")
        listener.listen()

        def serve():
            with listener.accept()[0] as channel, channel.makefile("rb") as request:
                channel.sendall(root.msgspec.json.encode(root.answer(request.read())))

        threading.Thread(target=serve, daemon=True).start()
        with pytest.raises(InputError, match="is not valid TOML"):
            admin.ask(admin.SaveConfig({"config.toml": "["}))
