from pathlib import Path
from xml.etree import ElementTree

DOCS = Path(__file__).parents[3] / "docs"


def test_the_build_guide_shows_the_default_wiring(command, tmp_path):
    """To bring it up to date: dice-station wiring --svg docs/images/wiring.svg, and paste the table."""
    status, table, _ = command("wiring", "--svg", tmp_path / "wiring.svg")
    assert status == 0 and "| Up button" in table
    assert table in (DOCS / "build.md").read_text("utf-8")
    assert (tmp_path / "wiring.svg").read_text("utf-8") == (DOCS / "images/wiring.svg").read_text("utf-8")


def test_the_wiring_follows_the_settings(command, home, tmp_path):
    home.mkdir()
    (home / "settings.toml").write_text("[buttons]\nup = 21\n[buzzer]\npin = false")
    table = command("wiring", "--svg", tmp_path / "wiring.svg").out
    assert "| Up button | 21 | 40 |" in " ".join(table.split()) and "buzzer" not in table
    labels = {text.text: text for text in ElementTree.parse(tmp_path / "wiring.svg").iterfind("{*}text")}
    assert labels["Up button"].get("y") == labels["GPIO21"].get("y")
