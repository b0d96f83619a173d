"""Every test that needs the whole ledger is in this file, so that it is computed once."""

import ast
import sys
from pathlib import Path

import pytest
from broken_models import BREAKS, NO_MODEL, named, parse

from eatheory import NPoint, Uniform, cli, ledger, schema
from eatheory.experiments.aggregation import aggregation_timings
from eatheory.ledger.entries import CHECKS, PRINTED, RECORD
from eatheory.ledger.evidence import mostly


@pytest.fixture(scope="module")
def entries():
    return ledger.verify()


def test_every_result_is_as_recorded(entries):
    assert [entry for entry in entries if not entry.as_recorded] == []


def test_entries_are_distinct_and_the_record_has_no_leftovers(entries):
    assert len({(e.title, e.entry) for e in entries}) == len(entries)
    recorded = {(title, name) for title, names in RECORD.items() for name in names}
    assert {(e.title, e.entry) for e in entries if e.note} == recorded


def test_a_note_explains_each_verdict_but_the_first(entries):
    for entry in entries:
        assert entry.verdict in ledger.VERDICTS
        assert entry.note or entry.verdict == "reproduced"


@pytest.mark.parametrize(
    ("item", "cells"), [("Table 4.1", 12), ("Table 4.2", 12), ("Table 7.1", 20)]
)
def test_tables_are_reproduced(item, cells, entries):
    assert ledger.totals(e for e in entries if e.title == item) == {"reproduced": cells}


def test_only_equations_that_introduce_a_symbol_are_definitions(entries):
    titles = [e.title for e in entries if e.verdict == "definition"]
    assert titles == ["Equation 3.4", "Equation 4.1", "Equation 6.2"]


def test_every_entry_has_a_break_that_fails_it(entries):
    lists = [NO_MODEL, *(items for _, items in BREAKS.values())]
    left = set(entries).difference(*(named(entries, parse(items)) for items in lists))
    # These four counts come from the call that makes Table 11.1, which has its break.
    assert {(e.title, e.entry) for e in left} == {
        ("Section 12.6.1", f"states at P = {size}") for size in (10, 12, 14, 16)
    }


RIGHT = schema.expected_constructions
WRONG_MODELS = {
    "ignores the situation": lambda h, p, **kw: RIGHT(
        h, p, **kw | {"situation": "0" * schema.as_hyperplane(h).order}
    ),
    "takes P_eq for the chance of differing": lambda h, p, **kw: RIGHT(h, 1 - p, **kw),
    "is 0.5% high": lambda h, p, **kw: 1.005 * RIGHT(h, p, **kw),
}


@pytest.mark.parametrize("item", ["Table 4.1", "Table 7.1"])
@pytest.mark.parametrize("fault", WRONG_MODELS)
def test_a_wrong_model_fails_the_table(item, fault, monkeypatch, capsys):
    monkeypatch.setattr(schema, "expected_constructions", WRONG_MODELS[fault])
    assert cli.main(["verify", item]) == 1
    assert f"Differs from the record: {item}" in capsys.readouterr().err
    assert cli.main(["verify", "Table 4.2"]) == 0  # It comes from the formula alone.


def test_a_wrong_operator_fails_the_figures(monkeypatch):
    # Table 4.1 cannot see this fault: its theorem holds for any distribution of masks.
    monkeypatch.setattr(
        schema,
        "expected_constructions",
        lambda h, p, recombination, **kw: RIGHT(
            h, p, recombination=Uniform() if recombination == NPoint(1) else recombination, **kw
        ),
    )
    assert cli.main(["verify", "Table 4.1"]) == 0
    assert cli.main(["verify", "Figure 2.5"]) == 1


def test_a_moved_value_behind_a_qualified_verdict_is_caught(monkeypatch):
    monkeypatch.setitem(RECORD["Equation 3.9"]["shift"], "values", [95, 0])
    assert cli.main(["verify", "Equation 3.9"]) == 1


def test_a_moved_value_behind_a_reproduced_claims_note_is_caught(monkeypatch):
    monkeypatch.setitem(RECORD["Section 2.5"]["ranking"], "values", [10, 13])
    assert cli.main(["verify", "Section 2.5"]) == 1


def test_the_record_cannot_make_a_failure_reproduced(monkeypatch):
    monkeypatch.setitem(RECORD["Section 2.4"]["order"], "verdict", "reproduced")
    [entry] = ledger.verify("Section 2.4")
    assert (entry.verdict, entry.as_recorded) == ("undetermined", False)


@pytest.mark.parametrize(
    ("values", "holds"), [([1, 1, -9], True), ([9, -1], False), ([1, 0, 0], False)]
)
def test_in_general_means_in_most_cases_and_ties_count_against_it(values, holds):
    assert mostly(values, 0, "").holds == holds


def test_a_cause_is_reported_by_an_entry_that_is_counted(entries):
    groups = ledger.counted(entries)
    reported = {e.title for e in groups["claim"] + groups["number"] if e.verdict == "qualified"}
    assert {e.cause for e in entries if e.cause} <= reported
    assert {e.verdict for e in entries if e.cause} == {"qualified"}


def test_a_cause_is_counted_once_unless_its_item_is_left_out():
    assert ledger.tally(ledger.verify("eq. 9.2", "eq. 9.10"))["claim"] == {"qualified": 1}
    assert ledger.tally(ledger.verify("eq. 9.10"))["claim"] == {"qualified": 1}


def test_a_stale_result_is_counted_even_where_the_record_names_a_cause(monkeypatch):
    assert any(entry.cause for entry in ledger.verify("Figure 13.1"))
    monkeypatch.setattr(ledger, "_is_stale", lambda stored: True)
    entries = ledger.verify("Figure 13.1")
    assert ledger.counted(entries)["claim"] == entries


def test_a_failure_is_counted_even_where_the_record_names_a_cause(monkeypatch):
    monkeypatch.setitem(RECORD["Equation 9.10"]["rate of change"], "values", [0, 0])
    tally = ledger.tally(ledger.verify("eq. 9.2", "eq. 9.10"))
    assert tally["claim"] == {"qualified": 1, "undetermined": 1}


def test_a_recorded_difference_that_has_gone_is_caught(monkeypatch):
    monkeypatch.setitem(RECORD, "Figure 1.4", {"length bias": {"verdict": "corrected"}})
    assert cli.main(["verify", "Figure 1.4"]) == 1


@pytest.mark.parametrize(
    "name", ["section 2.4", " Section  2.4 ", "§2.4", "Sec. 2.4", "SECTION2.4."]
)
def test_items_may_be_typed_loosely(name):
    assert {entry.item for entry in ledger.verify(name)} == {"Section 2.4"}


def test_no_check_is_lost():
    """Every decorator in the ledger's files, however deep they lie, has registered its check."""
    expected = 0
    for path in Path(ledger.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            for call in getattr(node, "decorator_list", []):
                if ast.unparse(call).startswith(("claim(", "printed(", "equation(")):
                    expected += 1
                    parts = path.relative_to(Path(ledger.__file__).parent).with_suffix("").parts
                    assert ".".join(("eatheory.ledger", *parts)) in sys.modules
    assert sum(map(len, CHECKS.values())) >= expected > 100
    assert {title for title, table in PRINTED.items() if "cells" in table} <= set(CHECKS)


def test_a_repeat_is_printed_in_the_item_that_it_names(entries):
    firsts = {(e.title, e.printed) for e in entries if not e.repeats}
    assert [e for e in entries if e.repeats and (e.repeats, e.printed) not in firsts] == []


def test_no_two_tables_are_the_same_unless_one_is_marked_a_repeat():
    cells = [
        str(table["cells"]) for table in PRINTED.values() if "all" not in table.get("repeats", {})
    ]
    assert len(set(cells)) == len(cells)


def test_a_failed_repeat_is_still_counted(monkeypatch):
    monkeypatch.setitem(PRINTED["Table 4.2"], "cells", [["0.9"] * 3] * 4)
    tally = ledger.tally(ledger.verify("Table 4.1", "Table 4.2"))
    assert tally["number"] == {"reproduced": 12, "undetermined": 12}


def test_just_the_entries_that_read_a_file_are_marked(entries):
    stored = {e.title for e in entries if e.stored}
    assert stored == {
        *("Figure 10.1", "Figure 10.2", "Section 12.6.2", "Section 12.7"),
        *(f"Table 12.{number}" for number in (2, 3, 4, 5)),
        *("Figure 13.1", "Figure 13.2", "Figure 13.3", "Section 13.2.1", "Section 13.4"),
        *("Böttcher 2010", "Oliveto 2022"),
    }


def test_in_full_nothing_is_stored(monkeypatch):
    times = aggregation_timings()
    monkeypatch.setattr(aggregation_timings, "compute", lambda: times | {"powers": [60.0] * 4})
    found = ledger.verify("Table 12.2", full=True)
    assert [(e.computed, e.stored) for e in found] == [(1, False)] * 4


def test_what_rests_on_a_guess_or_a_reading_is_not_reproduced(entries):
    claims = [e for e in entries if e.kind == "claim"]
    assert {e.verdict for e in claims if e.title.startswith("Section 12.6")} == {"undetermined"}
    assert {e.verdict for e in claims if e.stored and " 13." in e.title} == {"qualified"}


def test_later_results_stay_out_of_the_sources_totals(entries):
    later = [e for e in entries if e.source == "later"]
    sources = [e for e in entries if e.source != "later"]
    assert entries == sources + later
    assert ledger.tally(entries) == ledger.tally(sources)
    # Only this one is exact at every length.
    assert [e.entry for e in later if e.verdict == "reproduced"] == ["mean wait"]
