import threading
import wave
from contextlib import closing
from functools import partial

import numpy as np
import pytest
from support.event import eventually
from support.programs import need, stand_in

from hardware.fault import DeviceFault
from hardware.speech import Espeak, find_voice
from hardware.voice import Caller, plain_words, romanised


class SlowVoice:
    name = "slow"

    def __init__(self):
        self.said, self.began, self.may_end = [], threading.Event(), threading.Event()

    def speak(self, text):
        self.began.set()
        self.may_end.wait(5)
        if text == "fail":
            raise OSError("no speaker")
        self.said.append(text)

    def hush(self):
        self.may_end.set()

    close = hush


@pytest.fixture
def program(tmp_path, monkeypatch):
    return partial(stand_in, tmp_path, monkeypatch)


def test_the_caller_never_waits_and_drops_stale_news():
    with closing(Caller(voice := SlowVoice())) as caller:
        caller.say("one")
        assert voice.began.wait(5)
        for text in ("two", "three", "four", "five"):
            caller.say(text)
        assert voice.said == []
        voice.may_end.set()
        assert caller.wait()
    assert voice.said == ["one", "four", "five"]


def test_muting_drops_what_was_waiting():
    with closing(Caller(voice := SlowVoice())) as caller:
        caller.say("one")
        assert voice.began.wait(5)
        caller.say("two")
        caller.muted = True
        caller.say("three")
        assert caller.wait()
    assert voice.said == ["one"]


def test_a_failure_is_logged_once_and_speech_goes_on(caplog):
    with closing(Caller(voice := SlowVoice())) as caller:
        voice.may_end.set()
        for text in ("fail", "fail", "fine"):
            caller.say(text)
            assert caller.wait()
    assert (voice.said, caplog.messages) == (["fine"], ["voice: no speaker"])


@pytest.mark.parametrize(
    ("text", "words"),
    [("Zoë rolls\n12", "Zoë rolls 12"), ("[[h@l'oU]] <b>\x01A", "h@l'oU b A"), ("...", ""), ("a" * 999, "a" * 200)],
)
def test_names_stay_words(text, words):
    assert plain_words(text) == words


def test_names_in_other_scripts_are_said_in_latin_letters():
    assert romanised("李明, 王芳, Анна, Zoë") == "LiMing, WangFang, Anna, Zoë"


def test_espeak_speaks_a_name_that_looks_like_an_option(program, tmp_path):
    program("espeak-ng", f'exec {need("espeak-ng")} -w said.wav "$@"')
    find_voice().speak("--version rolls twelve, Zoë")
    with wave.open(str(tmp_path / "said.wav")) as said:
        assert said.getnframes() / said.getframerate() > 1


def test_espeak_names_an_unknown_accent():
    need("espeak-ng")
    with pytest.raises(DeviceFault, match=r"sound\.accent"):
        Espeak("zzz").speak("one")


def test_espeak_with_no_speaker_is_a_fault_though_it_claims_success(program):
    program("espeak-ng", "cat >/dev/null; echo 'error: No such file or directory' >&2")
    with pytest.raises(DeviceFault, match="no sound output"):
        find_voice().speak("one")


@pytest.fixture
def model(program, tmp_path):
    program("aplay", 'echo "$@" >options; cat >>played')
    (tmp_path / "voice.onnx").touch()
    (tmp_path / "voice.onnx.json").write_text('{"audio": {"sample_rate": 16000}}')
    return tmp_path / "voice.onnx"


def test_piper_is_loaded_once_however_often_it_is_hushed(program, model, tmp_path):
    program("piper", "echo loaded >>loads; exec cat")
    with closing(find_voice(piper_model=model)) as voice:
        voice.speak("Twelve! Your roll.")
        voice.hush()
        voice.speak("Four.")
    assert (tmp_path / "played").read_text() == "Twelve, Your roll.\nFour.\n"
    assert (tmp_path / "loads").read_text() == "loaded\n"
    assert "-r 16000" in (tmp_path / "options").read_text()


def test_a_broken_piper_is_named(program, model):
    program("piper", "exit 1")
    with closing(find_voice(piper_model=model)) as voice, pytest.raises(DeviceFault, match="piper_model"):
        voice.speak("Four.")


@pytest.fixture
def on_a_pi(monkeypatch):
    monkeypatch.setenv("DICE_STATION_KIOSK", "1")
    monkeypatch.setattr("hardware.speaker.LEAD_IN_S", 0.5)


def test_on_a_pi_every_call_goes_into_one_stream_that_silence_keeps_awake(program, on_a_pi, tmp_path):
    need("espeak-ng")
    program("aplay", "echo started >>starts; exec cat >>played")

    def seconds_of_sound():
        samples = np.frombuffer((tmp_path / "played").read_bytes(), np.uint8)
        return np.flatnonzero(samples) / 2 / 22050, len(samples) / 2 / 22050

    with closing(find_voice()) as voice:
        voice.speak("7.")
        eventually(lambda: seconds_of_sound()[1] > 2)
        voice.hush()
        voice.speak("12.")
        heard = eventually(lambda: (sound := seconds_of_sound()[0])[-1] > 2 and [sound])[0]
    assert (tmp_path / "starts").read_text() == "started\n"
    assert 0.5 <= heard[0] < 0.6 and np.diff(heard).max() > 0.5


def test_a_stream_that_ends_is_a_fault_and_is_started_again(program, on_a_pi, tmp_path):
    need("espeak-ng")
    program("aplay", "[ -e plugged ] && exec cat >played")
    with closing(find_voice()) as voice:
        with pytest.raises(DeviceFault, match="no sound output"):
            voice.speak("7.")
        (tmp_path / "plugged").touch()
        voice.speak("7.")
        assert eventually(lambda: (tmp_path / "played").read_bytes().strip(b"\0"))


def test_a_long_text_is_said_whole_unless_it_is_hushed():
    text = " ".join(["word"] * 100)
    for hush in (False, True):
        with closing(Caller(voice := SlowVoice())) as caller:
            caller.say(text)
            assert voice.began.wait(5)
            if hush:
                caller.hush()
            voice.may_end.set()
            assert caller.wait()
        assert len(voice.said) <= 1 if hush else " ".join(voice.said) == text
