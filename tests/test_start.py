"""start.py's decisions. `.ci/run` runs it for real."""

import importlib.util
from pathlib import Path

import pytest


@pytest.fixture
def start(tmp_path, monkeypatch):
    """start.py in an empty project, noting what it would run."""
    (tmp_path / "start.py").write_bytes((Path(__file__).parents[1] / "start.py").read_bytes())
    (tmp_path / "pyproject.toml").write_text("first")
    spec = importlib.util.spec_from_file_location("start", tmp_path / "start.py")
    spec.loader.exec_module(start := importlib.util.module_from_spec(spec))
    start.ran, start.pip_status = [], 0

    def call(command, **_):
        start.ran.append(command[-1] if "pip" in command else "venv")
        start.PYTHON.parent.mkdir(parents=True, exist_ok=True)
        start.PYTHON.touch()
        return start.pip_status if "pip" in command else 0

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(start.subprocess, "call", call)
    start.become = lambda module, arguments: start.ran.append(" ".join([module, *arguments]))
    return start


def test_it_installs_once_and_again_when_the_dependencies_change(start):
    start.main(["demo"])
    start.main(["demo", "--headless"])
    (start.PROJECT / "pyproject.toml").write_text("second")
    start.main(["demo"])
    assert start.ran == ["venv", ".", "station demo", "station demo --headless", ".", "station demo"]


def test_the_tests_get_their_own_packages_and_arguments(start):
    start.main(["demo"])
    start.main(["test", "-k", "pins"])
    assert ".[test]" in start.ran and start.ran[-1] == f"pytest {' '.join(start.SIDE_BY_SIDE)} -k pins"


def test_pip_takes_an_older_wheel_rather_than_compile(start, monkeypatch):
    commands = []
    monkeypatch.setattr(start.subprocess, "call", lambda command, **_: commands.append(command))
    start.pip(".")
    assert "--prefer-binary" in commands[0]


def test_a_failed_install_is_tried_again(start):
    start.pip_status = 1
    with pytest.raises(SystemExit, match="Check the internet connection"):
        start.main(["demo"])
    start.pip_status = 0
    start.main(["demo"])
    assert start.ran == ["venv", ".", ".", "station demo"]
