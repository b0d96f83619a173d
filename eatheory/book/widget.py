"""Show a widget: in a notebook as ipywidgets, and on the site as data for ``explorer.js``."""

import html
import json
from collections.abc import Callable
from functools import partial, singledispatch
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets
from IPython.display import display, publish_display_data

from eatheory.book.choices import Options, Stepper, Switch
from eatheory.book.controls import Control, Controlled, Setting, Slider, answer
from eatheory.book.downloads import building_site
from eatheory.book.plots import as_html, as_text
from eatheory.book.portable import pack
from eatheory.book.scripts import joined

STATIC = Path(__file__).parent / "static"


class Plot(anywidget.AnyWidget):
    """The picture under the controls."""

    _esm = joined(sorted(STATIC.glob("*.js")))
    _css = (STATIC / "plot.css").read_text(encoding="utf-8")

    answer = traitlets.Unicode().tag(sync=True)


class Steps(anywidget.AnyWidget):
    """A stepper's buttons. They send each step that they want as a message."""

    _esm = (STATIC / "stepping.js").read_text("utf-8") + "export default {render: renderStepping};"

    control = traitlets.Dict().tag(sync=True)
    value = traitlets.Int().tag(sync=True)


def show(explorer: Controlled) -> None:
    """Display the widget, with a still for wherever it cannot run."""
    still = explorer.still()
    if building_site():
        display(still)
        described = html.escape(json.dumps(describe(explorer)), quote=False)
        publish_display_data({"text/html": f"<template data-explorer>{described}</template>"})
    else:
        data, metadata = still.bundle()
        # ipywidgets 7, which Colab has, can display a widget but has no method that bundles one.
        live = {"application/vnd.jupyter.widget-view+json": build(explorer).get_view_spec()}
        publish_display_data(live | data, metadata)


def describe(explorer: Controlled) -> dict[str, Any]:
    """All that the site needs, which has no kernel."""
    return explorer.to_dict() | {
        "name": explorer.name,
        "stored": [(setting, answer(explorer.function, setting)) for setting in explorer.stored()],
        "program": None if explorer.grid else pack(explorer.function),
    }


def build(explorer: Controlled) -> Any:
    """Return the controls and the picture in one box, wired to the function."""
    plot = Plot()
    setting = explorer.start

    def move(wanted: Setting) -> None:
        setting.update(explorer.settle(setting | wanted))
        for name, (_, put) in rows.items():
            put(setting[name])
        plot.answer = answer(explorer.function, setting)

    def choose(name: str, value: Any) -> None:
        move({name: value})

    rows = {name: _row(c, partial(choose, name)) for name, c in explorer.controls.items()}
    reset = ipywidgets.Button(description="Reset")
    reset.on_click(lambda _: move(explorer.start))
    move({})
    parts = [*(row for row, _ in rows.values()), plot, reset]
    return ipywidgets.VBox(parts, _dom_classes=["ea-notebook"])


@singledispatch
def _row(control: Control, choose: Callable[[Any], None]) -> tuple[Any, Callable[[Any], None]]:
    """A control's ipywidgets, which call ``choose``, and a function that puts a value in them."""
    raise TypeError(f"a control must be a Slider, Stepper, Switch or Options, got {control!r}")


@_row.register
def _slider(slider: Slider, choose: Callable[[Any], None]) -> tuple[Any, Callable[[Any], None]]:
    # The handle counts stops, so that it never rounds a value that was typed between two.
    handle = ipywidgets.IntSlider(max=len(slider.stops) - 1, readout=False)
    box = ipywidgets.Text(continuous_update=False)
    note = ipywidgets.Label()
    held = slider.start

    def put(value: float) -> None:
        nonlocal held
        held = value
        handle.value = slider.stop_at(value)
        box.value = f"{value:g}"
        note.value = ""

    def dragged(_: Any) -> None:
        if handle.value != slider.stop_at(held):
            choose(slider.stops[handle.value])

    def typed(_: Any) -> None:
        if box.value != f"{held:g}":
            try:
                choose(slider.read(box.value))
            except ValueError as mistake:
                put(held)
                note.value = str(mistake)

    handle.observe(dragged, "value")
    box.observe(typed, "value")
    parts = [ipywidgets.HTML(as_html(slider.label)), handle, box, note]
    return ipywidgets.HBox(parts, _dom_classes=["ea-row"]), put


@_row.register
def _stepper(stepper: Stepper, choose: Callable[[Any], None]) -> tuple[Any, Callable[[Any], None]]:
    row, put_in_slider = _slider(stepper, choose)
    buttons = Steps(control=stepper.to_dict(), value=stepper.start)
    buttons.on_msg(lambda _, step, __: choose(step))
    row.children += (buttons,)

    def put(value: int) -> None:
        put_in_slider(value)
        buttons.value = value

    return row, put


@_row.register
def _switch(switch: Switch, choose: Callable[[Any], None]) -> tuple[Any, Callable[[Any], None]]:
    return _picker(switch, ipywidgets.Checkbox(switch.start, indent=False), choose)


@_row.register
def _options(options: Options, choose: Callable[[Any], None]) -> tuple[Any, Callable[[Any], None]]:
    names = [(as_text(name), name) for name in options.stops]
    return _picker(options, ipywidgets.Dropdown(options=names, value=options.start), choose)


def _picker(
    control: Control, picker: Any, choose: Callable[[Any], None]
) -> tuple[Any, Callable[[Any], None]]:
    picker.observe(lambda change: choose(change.new), "value")
    parts = [ipywidgets.HTML(as_html(control.label)), picker]
    return ipywidgets.HBox(parts, _dom_classes=["ea-row"]), partial(setattr, picker, "value")
