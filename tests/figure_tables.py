"""What a figure's numbers must be like, when they are read by plain pandas."""

import io

import numpy as np
import pandas as pd

LABELS = ["panel", "series", "x_label", "y_label"]


def assert_tidy(table):
    """No cell is missing, each label is text, and a panel, a series and an x pick out one row."""
    assert list(table.columns) == ["panel", "series", "x_label", "x", "y_label", "y"]
    assert len(table)
    assert not table.isna().any(axis=None)
    assert all(isinstance(v, str) and v for column in LABELS for v in table[column].unique())
    assert table.y.dtype.kind in "if"
    assert not table.duplicated(["panel", "series", "x"]).any()


def assert_read_back(picture):
    """A picture's numbers are tidy, and its CSV file gives them back."""
    given, read = pd.DataFrame(picture.numbers()), pd.read_csv(io.StringIO(picture.to_csv()))
    assert_tidy(given)
    assert_tidy(read)
    np.testing.assert_allclose(read.y, given.y, rtol=1e-11)
    for column in [*LABELS, "x"]:
        for wanted, got in set(zip(given[column], read[column], strict=True)):
            if isinstance(wanted, str):
                assert got.removeprefix("'") == wanted.translate(str.maketrans("", "", "${}"))
            else:
                assert np.isclose(float(got), wanted, rtol=1e-11, atol=0)
