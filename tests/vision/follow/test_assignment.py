from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vision.follow.assignment import assign


@settings(max_examples=300)
@given(
    st.integers(0, 4).flatmap(
        lambda width: st.lists(st.lists(st.integers(-2, 6), min_size=width, max_size=width), max_size=4)
    )
)
def test_no_other_pairing_gains_more(gains):
    width, pairs = len(gains[0]) if gains else 0, assign(gains)
    padded = [[max(0, gain) for gain in row] + [0] * len(gains) for row in gains]
    best = max(
        sum(row[column] for row, column in zip(padded, order, strict=True))
        for order in permutations(range(width + len(gains)), len(gains))
    )
    assert sum(gains[row][column] for row, column in pairs.items()) == pytest.approx(best)
    assert len(set(pairs.values())) == len(pairs) and all(gains[row][column] > 0 for row, column in pairs.items())


def test_a_tipped_out_bag_is_paired_off():
    assert assign([[1 + (row == column) for column in range(30)] for row in range(30)]) == {at: at for at in range(30)}
