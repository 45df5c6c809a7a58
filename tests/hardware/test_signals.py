import threading
from contextlib import closing

import pytest
from support.pins import pretend_pi

from hardware.pins import pin_factory
from hardware.signals import IDLE_HERTZ, TUNES, Cue, Signals

LIGHTS = {Cue.READY: 17, Cue.COUNTED: 27, Cue.ROLL_AGAIN: 22, Cue.CHECK: 23}
BUZZER = 12


@pytest.fixture
def lgpio(tmp_path):
    with pretend_pi(tmp_path) as boot:
        yield boot({0: "pinctrl-rp1"})


def signals(passive=True, sleep=lambda seconds: None):
    return closing(Signals(LIGHTS, BUZZER, pin_factory(), passive, sleep))


def test_only_the_latest_cue_is_lit(lgpio):
    with signals() as cues:
        for cue, lit in [(Cue.CHECK, None), (Cue.READY, {17}), (Cue.COUNTED, {27}), (None, set())]:
            cues.show(cue, sound=False)
            assert lit is None or {pin for pin in LIGHTS.values() if lgpio.levels[pin]} == lit


def test_a_passive_buzzer_plays_the_notes_and_falls_silent(lgpio):
    with signals() as cues:
        cues.show(Cue.COUNTED)
        assert cues.wait()
        assert [hertz for _, hertz, duty in lgpio.pwm if duty == 50] == [1568, 2093]
        assert lgpio.pwm[-1] == (BUZZER, IDLE_HERTZ, 0)


def test_an_active_buzzer_tells_the_cues_apart_by_rhythm(lgpio):
    rhythms = []
    with signals(passive=False, sleep=lambda seconds: rhythms[-1].append((lgpio.levels[BUZZER], seconds))) as cues:
        for cue in Cue:
            rhythms.append([])
            cues.show(cue)
            assert cues.wait()
    assert len(set(map(tuple, rhythms))) == len(TUNES)
    assert all(rhythm[0][0] == 1 and rhythm[-1][0] == 0 for rhythm in rhythms)
    assert not lgpio.pwm


def test_muting_keeps_the_lights(lgpio):
    with signals() as cues:
        cues.muted = True
        cues.show(Cue.READY)
        assert cues.wait() and lgpio.levels[17]
    assert not any(duty for _, _, duty in lgpio.pwm)


def test_a_tune_never_makes_play_wait(lgpio):
    may_end = threading.Event()
    with signals(sleep=lambda seconds: may_end.wait(5)) as cues:
        cues.show(Cue.CHECK)
        cues.show(Cue.READY)
        assert lgpio.levels[17] and not cues.wait(0)
        may_end.set()
