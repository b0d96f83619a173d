"""The ``eatheory`` command."""

import argparse
import io
import json
import os
import sys
import textwrap
from collections.abc import Sequence
from pathlib import Path

from tabulate import tabulate

from eatheory import ledger, notebooks
from eatheory.ledger import names

# Exit statuses. The last two are what a shell reports for a program that those signals end.
CHANGED, TROUBLE, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status."""
    try:
        return _run(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED


def _show(text: str) -> int:
    """Print to a reader that may have gone, as `head` does, and return the exit status."""
    try:
        print(text, end="", flush=True)
    except OSError as error:
        # Python would try the unwritten text again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return PIPE_CLOSED
        print(f"eatheory: cannot write the output: {error}", file=sys.stderr)
        return TROUBLE
    return 0


def _run(arguments: Sequence[str] | None) -> int:
    parser = argparse.ArgumentParser(prog="eatheory")
    commands = parser.add_subparsers(required=True, dest="command")
    verify = commands.add_parser(
        "verify",
        help="check the sources' printed numbers and claims",
        description="Check the sources' printed numbers and claims, and give each a verdict. "
        "Those marked as stored read a long experiment's result, and recompute only a sample. "
        "The exit status is 1 if a result differs from the one on record, or is stale.",
    )
    verify.add_argument("items", nargs="*", metavar="ITEM", help="Table 4.1 or Chapter 7, say")
    verify.add_argument("--json", action="store_true", help="print every entry as JSON")
    verify.add_argument("--full", action="store_true", help="run the long experiments again")
    copy = commands.add_parser("notebooks", help="write the chapters out, overwriting nothing")
    copy.add_argument("folder", metavar="DIR", type=Path)
    try:
        options = parser.parse_args(arguments)
    except SystemExit:
        _show("")  # Flush the help.
        raise
    if isinstance(sys.stdout, io.TextIOWrapper):  # Not every terminal can show a μ.
        sys.stdout.reconfigure(errors="backslashreplace")

    if options.command == "notebooks":
        try:
            written = notebooks.write(options.folder)
        except OSError as error:
            copy.error(str(error))
        return _show(f"Wrote {len(written)} files to {options.folder}\n")
    # The shell cuts a name in two if it has no quotes.
    wanted = names.split(" ".join(options.items)) or options.items
    try:
        entries = ledger.verify(*wanted, full=options.full, progress=sys.stderr.isatty())
    except ledger.UnknownItem as error:
        verify.error(textwrap.fill(str(error), 100))
    return _report(entries, options)


def _report(entries: Sequence[ledger.Entry], options: argparse.Namespace) -> int:
    if options.json:
        text = json.dumps([entry.to_dict() for entry in entries], indent=1)
    else:
        body = _in_detail(entries) if options.items else _summary(entries)
        text = "\n".join([body, "", *ledger.describe(entries)])
    status = _show(text + "\n")
    drifted = [entry for entry in entries if not entry.as_recorded]
    for entry in drifted:
        print(f"Differs from the record: {entry.title}, {entry.entry}", file=sys.stderr)
    for note in dict.fromkeys(entry.note for entry in drifted if entry.stored and entry.note):
        print(note, file=sys.stderr)
    return CHANGED if drifted else status


def _summary(entries: Sequence[ledger.Entry]) -> str:
    rows = []
    for title in dict.fromkeys(entry.title for entry in entries):
        some = [entry for entry in entries if entry.title == title]
        stored = sum(entry.stored for entry in some)
        rows.append([title, ledger.listed(some), f"{stored} stored" if stored else ""])
    hint = "Name an item to see its evidence, as in: eatheory verify Section 2.4"
    return f"{tabulate(rows, ['Item', 'Verdicts', ''])}\n\n{hint}"


def _verdict(entry: ledger.Entry) -> str:
    return f"{entry.verdict} (stored)" if entry.stored else entry.verdict


def _in_detail(entries: Sequence[ledger.Entry]) -> str:
    cells = [
        [e.title, e.entry, e.printed, f"{e.computed:z.10g}", _verdict(e), e.note]
        for e in entries
        if e.kind == "number"
    ]
    headers = ["Item", "Entry", "Printed", "Computed", "Verdict", "Note"]
    blocks = [tabulate(cells, headers, disable_numparse=True)] if cells else []
    for e in entries:
        if e.kind == "claim":
            parts = {"Claim": e.printed, "Evidence": e.computed, "Note": e.note}
            rows = [[f"{name}:", text] for name, text in parts.items() if text]
            body = tabulate(rows, tablefmt="plain", maxcolwidths=[None, 86])
            blocks.append(f"{e.title}, {e.entry}: {_verdict(e)}\n{textwrap.indent(body, '  ')}")
    return "\n\n".join(blocks)
