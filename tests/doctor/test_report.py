import pytest

from tenzi_pi.config.schema import read_config
from tenzi_pi.doctor.examine import examine
from tenzi_pi.doctor.report import bug_report

TIME = "2026-01-02T03:04:05+0000"
LOG = [
    "tenzi-pi[7]: INFO: ready, with 4 seats",
    "tenzi-pi[7]: WARNING: seat 2's panel does not answer ([Errno 5] Zoë); it plays on",
    "tenzi-pi[7]: INFO: round over: 1. Zoë, 2. Quentin",
    "tenzi-pi[7]: INFO: the scoreboard is at http://zoes-pi:8710/?key=hunter2",
    'tenzi-pi[7]: tenzi-pi: /home/quentin/box.toml: password = "hunter2": unknown key',
    'tenzi-pi[7]:   File "/home/quentin/tenzi_pi/loop.py", line 12, in run',
    "tenzi-pi[7]: KeyError: 'Quentin'",
    "systemd[1]: tenzi-pi.service: Watchdog timeout (limit 10s)!",
]


def put_journal(bench, log):
    lines = "".join(f"{TIME} zoes-pi {line}\n" for line in log)
    bench.put("usr/bin/journalctl", f"#!/bin/sh\ncat <<'END'\n{lines}END\n").chmod(0o755)


@pytest.fixture
def report(bench):
    put_journal(bench, LOG)
    bench.config = read_config({"seat": [{"name": "Zoë"}], "scoreboard": {"host": "zoes-pi"}})
    bench.install("dtoverlay=gpio-fan,gpiopin=17 # for Quentin\n")
    bench.pi.state_dir = bench.pi.state_dir.rename(bench.root / "quentin")
    return bug_report(bench.config, list(examine(bench.config, bench.pi)), bench.pi)


def test_the_report_has_versions_model_checks_and_log(report):
    for part in (
        *("tenzi-pi ", "Python 3.", "Model: Raspberry Pi 4 Model B Rev 1.4\n", "seat 1's ROLL 17"),
        *("ok    Seat 1's panel", '"dtoverlay=gpio-fan,gpiopin=17", a fan', "-> remove that line"),
        "2026-01-02T03:04:05+0000 INFO: ready, with 4 seats",
        "seat 2's panel does not answer ([Errno 5] Input/output error); it plays on",
        *("loop.py line 12, in run", "KeyError", "Watchdog timeout"),
    ):
        assert part in report


def test_the_report_has_no_name_or_password(report):
    assert [word for word in ("zoë", "zoes", "quentin", "hunter2") if word in report.lower()] == []


@pytest.mark.parametrize(
    ("logged", "shown"),
    [
        ("round over: 1. Zoë (Q), 2. O'Neil", "round over: ?"),
        ("seat 1's LED failed: [Errno 5] Zoë", "seat 1's LED failed: [Errno 5] Input/output error"),
        ('no MQTT broker: mqtt.user = "zoe": refused. The game goes on', "no MQTT broker: ?"),
        ("""USB device "Zoë's AC/DC" is ready, on 'usb-1'""", "USB device ? is ready, on ?"),
        (r"""USB device 'a\' "Zoë"' has gone (Zoë); so""", "USB device ? has gone (?); so"),
        ("/home/zoe/x: party 3 is damaged (f(x) Zoë); so", "? party 3 is damaged (?); so"),
        ("dropped the menu's mode (Zoë and Quen", "dropped the menu's mode (?"),
        ("zoes-pi is not yet an address", "? is not yet an address"),
        ("ROLL on GPIO17 is down at start-up", "ROLL on GPIO17 is down at start-up"),
    ],
)
def test_a_log_line_of_any_release_keeps_its_words_and_loses_its_details(bench, logged, shown):
    put_journal(bench, [f"tenzi-pi[7]: WARNING: {logged}"])
    last_line = bug_report(None, [], bench.pi).splitlines()[-1]
    assert last_line == f"{TIME} WARNING: {shown.replace('?', '[left out]')}"


def test_a_broken_config_still_gets_a_report_which_does_not_quote_it(tenzi_pi, tmp_path):
    (tmp_path / "box.toml").write_text('[box]\npassword = "hunter2"\n')
    status, printed, _ = tenzi_pi("doctor", "--report", "--config", tmp_path / "box.toml")
    assert (status, "does not load" in printed, "hunter2" in printed) == (2, True, False)
