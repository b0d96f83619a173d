"""What the PDF takes from each page of the site."""

import pytest
from book_pages import PAGES

from website import pdf

pytestmark = pytest.mark.slow


def test_print_keeps_every_output_and_shown_cell_but_no_folded_code(site):
    folded = 0
    for name in PAGES:
        page, printed = pdf._read(name).select_one("article.bd-article"), pdf._article(name)
        shown = [c.get_text() for c in page.select(".cell:not(.tag_hide-input) .cell_input pre")]
        assert [c.get_text() for c in printed.select(".cell_input pre")] == shown, name
        for part in ".cell_output", ".ea-caption", "table", "details.ea-fold":
            assert len(printed.select(part)) == len(page.select(part)), (name, part)
        assert not printed.select("details:not([open])"), name
        folded += len(page.select(".tag_hide-input .cell_input"))
    assert folded
