import errno
import math
import threading
from pathlib import Path

import pytest

from tenzi_pi.outputs import piezo
from tenzi_pi.outputs.piezo import Piezo, find_channel, tone
from tenzi_pi.outputs.sound import AMPLITUDES, Cue
from tenzi_pi.units import SECOND


@pytest.fixture
def pwm_class(tmp_path):
    return tmp_path / "sys/class/pwm"


@pytest.fixture
def sounded(monkeypatch):
    """The notes that were switched on. Writes that the kernel would refuse are refused."""
    notes, write = [], Path.write_text

    def store(path, text):
        if path.name in ("period", "duty_cycle", "enable") and path.exists():
            state = {file.name: int(file.read_text()) for file in path.parent.iterdir()}
            state[path.name] = int(text)
            if not state["period"] or state["duty_cycle"] > state["period"]:
                raise OSError(errno.EINVAL, "Invalid argument")
            if (path.name, text) == ("enable", "1"):
                assert state["duty_cycle"] == state["period"] // 2
                notes.append(round(SECOND / state["period"]))
        return write(path, text)

    monkeypatch.setattr(Path, "write_text", store)
    return notes


def test_a_pi_5_has_another_channel_and_a_fan_to_leave_alone(add_pwm_chip, pwm_class):
    add_pwm_chip("1f0009c000.pwm", chip=0)
    add_pwm_chip("1f00098000.pwm", chip=2)
    assert find_channel(18, pwm_class) == (pwm_class / "pwmchip2", 2)


@pytest.mark.parametrize("device", ["3f20c000.pwm", "fe20c000.pwm"])
def test_older_pis_have_two_channels(add_pwm_chip, pwm_class, device):
    add_pwm_chip(device)
    assert [find_channel(pin, pwm_class)[1] for pin in (12, 13, 18, 19)] == [0, 1, 0, 1]


def test_a_high_note_can_follow_a_low_one(add_pwm_chip, sounded):
    channel = add_pwm_chip()
    for hertz in (0, 220, 2093, 0):
        tone(channel, hertz)
    assert sounded == [220, 2093]
    assert (channel / "enable").read_text() == "0"


@pytest.mark.parametrize(("volume", "decibels"), [("high", 0), ("medium", -9.5), ("low", -19.1)])
def test_the_duty_cycle_sets_the_loudness(add_pwm_chip, pwm_class, mocker, volume, decibels):
    channel, write = add_pwm_chip(), mocker.spy(Path, "write_text")
    speaker = Piezo(18, pwm_class)
    speaker.play(((1000, 80),), AMPLITUDES[volume])
    speaker.close()
    writes = (call.args for call in write.call_args_list)
    duty = max(int(text) for path, text in writes if path == channel / "duty_cycle") / 1e6
    assert 20 * math.log10(math.sin(math.pi * duty)) == pytest.approx(decibels, abs=0.1)


def test_a_new_cue_cuts_the_last_short_and_closing_is_silent(add_pwm_chip, pwm_class, sounded):
    channel = add_pwm_chip()
    speaker = Piezo(18, pwm_class)
    for cue in (Cue.WIN, Cue.FALSE_CALL):
        speaker.play(cue.value, 1)
    speaker.close()
    assert sounded == [1568, 330]
    assert (channel / "enable").read_text() == "0"


def test_a_note_that_a_killed_daemon_left_sounding_is_stopped(add_pwm_chip, pwm_class):
    channel = add_pwm_chip()
    tone(channel, 440)
    Piezo(18, pwm_class).close()
    assert (channel / "enable").read_text() == "0"


def test_missing_pwm_is_logged_once(pwm_class, caplog):
    speaker = Piezo(18, pwm_class)
    for _ in range(20):
        speaker.play(Cue.TICK.value, 1)
    speaker.close()
    (message,) = caplog.messages
    assert message.startswith("no sound: hardware PWM is not switched on")


def test_pwm_that_comes_after_the_start_is_used(add_pwm_chip, pwm_class, sounded, mocker):
    missed = threading.Event()
    mocker.patch.object(piezo.log, "warning", lambda *_: missed.set())
    speaker = Piezo(18, pwm_class)
    assert missed.wait(10)
    add_pwm_chip()
    speaker.play(Cue.GO.value, 1)
    speaker.close()
    assert sounded == [2093]
