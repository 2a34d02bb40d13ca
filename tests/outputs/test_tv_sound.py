"""The television's sound, on files in place of devices. tests/kernel has a real kernel's."""

import errno
import os
import threading
from pathlib import Path
from queue import SimpleQueue
from types import SimpleNamespace

import pytest

pytest.importorskip("fcntl")

from tenzi_pi.doctor.checks import Pi
from tenzi_pi.doctor.tv import check_tv
from tenzi_pi.outputs.sound import Cue
from tenzi_pi.outputs.tv import hdmi, speaker
from tenzi_pi.outputs.tv.subframes import Synthesiser
from tests.outputs.listening import notes_in

AWAKE, ASLEEP = SimpleNamespace(brightness="bright"), SimpleNamespace(brightness="off")


class Ports:
    """A Pi 4's HDMI ports, as files. Its first sound card is a USB one."""

    def __init__(self, root, monkeypatch):
        self.root, self.refusals, self.prepared = root, {}, 0
        for number, card in enumerate(("Device", "vc4hdmi0", "vc4hdmi1")):
            self.put(f"sys/class/sound/card{number}/id", f"{card}\n")
            self.put(f"dev/snd/pcmC{number}D0p", "")
        self.plug()
        self._open = os.open
        monkeypatch.setattr(os, "open", self._open_node)
        monkeypatch.setattr(hdmi.fcntl, "ioctl", self._ioctl)

    def put(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def plug(self, *ports):
        for port in (1, 2):
            folder, no = f"sys/class/drm/card1-HDMI-A-{port}", port not in ports
            self.put(f"{folder}/status", "disconnected\n" if no else "connected\n")
            self.put(f"{folder}/enabled", "disabled\n" if no else "enabled\n")

    def _open_node(self, path, *arguments, **options):
        if code := self.refusals.get(Path(path).name):
            raise OSError(code, os.strerror(code))
        return self._open(path, *arguments, **options)

    def _ioctl(self, file, request, argument=None):
        self.prepared += argument is None


@pytest.fixture
def ports(tmp_path, monkeypatch):
    return Ports(tmp_path, monkeypatch)


def test_the_stream_decodes_to_the_notes_at_their_volume_and_then_to_silence():
    synthesiser = Synthesiser()
    synthesiser.play(((220, 100), (0, 30), (3136, 60), (2637, 40)), 1 / 4)
    stream = b"".join(synthesiser.next_period() for _ in range(20))
    hertz, milliseconds, peaks = zip(*notes_in(stream), strict=True)
    assert hertz == pytest.approx((220, 0, 3136, 2637, 0), rel=0.005)
    assert milliseconds == pytest.approx((100, 30, 60, 40, 90), abs=8)
    assert peaks == pytest.approx((2048, 0, 2048, 2048, 0), abs=2)


def test_new_notes_take_the_place_of_the_old_within_a_period():
    synthesiser = Synthesiser()
    synthesiser.play(Cue.WIN.value, 1)
    stream = synthesiser.next_period()
    synthesiser.play(Cue.TICK.value, 1)
    old, new, _ = notes_in(stream + b"".join(synthesiser.next_period() for _ in range(9)))
    assert (old.milliseconds < 32, new.hertz) == (True, pytest.approx(1047, rel=0.005))


def test_a_monitor_on_the_first_port_is_passed_over_for_a_television_on_the_second(ports):
    ports.plug(1, 2)
    ports.refusals["pcmC1D0p"] = 524
    port = hdmi.open_port(ports.root)
    port.feed(lambda: b"sound")
    port.close()
    assert (port.name, (ports.root / "dev/snd/pcmC2D0p").read_text()) == ("HDMI 1", "sound")


def test_a_buffer_that_ran_dry_is_started_again(ports, mocker):
    ports.plug(1)
    port = hdmi.open_port(ports.root)
    write = mocker.patch.object(os, "write", side_effect=[BrokenPipeError, 5])
    port.feed(lambda: b"sound")
    port.close()
    assert (ports.prepared, write.call_count) == (2, 2)


def test_it_streams_only_while_awake_and_unmuted_and_a_hung_device_holds_nobody_up(monkeypatch):
    calls, freed = SimpleQueue(), threading.Event()

    def open_port(root):
        calls.put("open")
        close = lambda: calls.put("close")  # noqa: E731
        return SimpleNamespace(name="HDMI 0", feed=lambda _: freed.wait(), close=close)

    monkeypatch.setattr(speaker, "open_port", open_port)
    state = SimpleNamespace(settings=SimpleNamespace(sound=True))
    television = speaker.TvSpeaker(state)
    for sound, phase in ((True, ASLEEP), (False, AWAKE)):
        freed.clear()
        state.settings.sound = True
        television.show({}, AWAKE, 0)
        assert calls.get(timeout=10) == "open"
        television.play(Cue.GO.value, 1)
        state.settings.sound = sound
        television.show({}, phase, 0)
        freed.set()
        assert calls.get(timeout=10) == "close"
    television.close()
    assert calls.empty()


@pytest.mark.parametrize(
    ("spoil", "verdict", "said"),
    [
        (lambda ports: None, "ok", "HDMI 0 takes sound"),
        (lambda ports: ports.put("sys/class/sound/card1/id", "vc4hdmi\n"), "ok", "takes sound"),
        (lambda ports: ports.refusals.update(pcmC1D0p=errno.EBUSY), "ok", "in use"),
        (lambda ports: ports.refusals.update(pcmC1D0p=errno.EACCES), "note", "-aG audio"),
        (lambda ports: ports.refusals.update(pcmC1D0p=524), "note", "screen takes no sound"),
        (lambda ports: ports.put("sys/class/sound/card1/id", "Other\n"), "note", "noaudio"),
        (lambda ports: ports.plug(), "note", "plug it in"),
    ],
)
def test_doctor_says_whether_the_television_can_sound(ports, spoil, verdict, said):
    ports.put("dev/fb0", "")
    ports.put("sys/class/graphics/fb0/virtual_size", "1920,1080\n")
    ports.put("sys/class/graphics/fb0/bits_per_pixel", "16\n")
    ports.plug(1)
    spoil(ports)
    *_, check = check_tv(Pi(ports.root, ports.root))
    assert (check.verdict, said in check.text + check.fix) == (verdict, True)
