import pytest

from eatheory.audit.libraries import library_audits, operators


@pytest.mark.slow
def test_the_stored_table_is_what_the_pinned_libraries_give():
    assert library_audits.compute()["rows"] == library_audits()["rows"].tolist()


def test_what_the_page_says_of_the_two_that_do_not_fit():
    table, zeros, ones = operators(), [0] * 8, [1] * 8
    one_point = table["inspyred", "n_point_crossover, 1 point"]
    assert {sum(one_point(zeros, ones)[1]) for _ in range(100)} == {1}

    two_points = table["PyGAD", "two_points_crossover"]
    children = {tuple(two_points(zeros, ones)[0]) for _ in range(2000)}
    pairs = [(low, high) for high in range(9) for low in range(high)]
    assert children == {tuple(int(low <= i < high) for i in range(8)) for low, high in pairs}
