"""Sound with nothing installed: tunes through SDL, and the system's own voice."""

import sys
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pygame
import pytest

from hardware import speech, tones
from hardware.fault import DeviceFault
from hardware.signals import TUNES, Cue
from station.play.devices import Devices
from station.storage.settings import Settings


def test_a_tune_has_its_pitch():
    sound = np.frombuffer(tones.samples(TUNES[Cue.ROLL_AGAIN]), np.int16)
    assert np.fft.rfftfreq(len(sound), 1 / tones.RATE)[abs(np.fft.rfft(sound)).argmax()] == pytest.approx(587, abs=2)


@pytest.mark.parametrize("beeps", [True, False])
def test_with_no_buzzer_the_speaker_plays_unless_muted(beeps, monkeypatch):
    monkeypatch.setattr("station.play.devices.pin_factory", lambda: None)
    played, samples = [], tones.samples
    monkeypatch.setattr(tones, "samples", lambda tune: played.append(tune) or samples(tune * 20))
    with closing(Devices(Settings().changed({"sound.voice": False, "sound.beeps": beeps}))) as devices:
        devices.show(Cue.CHECK)
        assert played == ([TUNES[Cue.CHECK]] if beeps else [])
        assert not beeps or pygame.mixer.get_busy()


def test_no_sound_output_is_logged_once_and_stops_nothing(monkeypatch, caplog):
    pygame.mixer.quit()
    monkeypatch.setenv("SDL_AUDIODRIVER", "nonesuch")
    with closing(tones.Tones()) as player:
        player.play(TUNES[Cue.READY])
        player.play(TUNES[Cue.READY])
    assert caplog.text.count("The tunes cannot be played") == 1


@pytest.mark.parametrize(("platform", "program"), [("darwin", "say"), ("win32", "powershell")])
def test_without_espeak_the_systems_voice_is_given_the_words(platform, program, monkeypatch, tmp_path):
    monkeypatch.setattr(speech, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(speech.shutil, "which", lambda name: name == program)
    voice = speech.find_voice()
    assert voice._command[0] == program
    copy = "import sys; open(sys.argv[1], 'wb').write(sys.stdin.buffer.read())"
    voice._command = [sys.executable, "-c", copy, str(tmp_path / "heard")]
    voice.speak("Zoë's $turn")
    assert (tmp_path / "heard").read_text("utf-8") == "Zoë's $turn"
    voice._command = [sys.executable, "-c", "raise SystemExit('no voices')"]
    with pytest.raises(DeviceFault, match="no voices"):
        voice.speak("Hello")
