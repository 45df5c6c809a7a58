import pytest

from station.storage.text import decode

WESTERN = ["Zoë Müller", "José", "Name;Club\r\nÑ;É\r\n", "Renée, 5€: 4 11\n\x1a", "# coding: koi8-r\nÞórður\n", ""]
WIDE = ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize("text", [*WESTERN, "players: Иван, 李雷, 🎲\n"])
def test_short_texts_read_the_same_in_every_promised_encoding(text, caplog):
    for encoding in ("utf-8", *WIDE):
        assert decode(text.encode(encoding)) == text
        assert not text or decode(f"\ufeff{text}".encode(encoding)) == text
    assert text not in WESTERN or decode(text.encode("cp1252")) == text
    assert not caplog.text
