"""What the chapters use to show their results: charts, sliders, tables, prose and exercises.

Importing this needs NumPy alone, because a slider's function also runs in the browser. Matplotlib
and ipywidgets, from the ``notebooks`` extra, are imported when something is first shown.
"""

from eatheory.book.catalogue import figure, figures
from eatheory.book.charts import Chart, Heatmap, Panels
from eatheory.book.choices import Options, Stepper, Switch
from eatheory.book.exercises import Choice, Function, Number, exercise, predict
from eatheory.book.palette import Line, dots, mutation_line, series
from eatheory.book.prose import say, table
from eatheory.book.scenes import Scene
from eatheory.book.sliders import Slider, explore

__all__ = [
    "Chart",
    "Choice",
    "Function",
    "Heatmap",
    "Line",
    "Number",
    "Options",
    "Panels",
    "Scene",
    "Slider",
    "Stepper",
    "Switch",
    "dots",
    "exercise",
    "explore",
    "figure",
    "figures",
    "mutation_line",
    "predict",
    "say",
    "series",
    "table",
]
