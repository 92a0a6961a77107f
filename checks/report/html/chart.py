"""A figure as plain data, and its translation for plotly.js."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from math import isfinite, log10
from typing import Any, TypeAlias

from ...language.evidence import Shown
from ...language.notation import LATEX
from ...language.printing import shown
from ...language.terms import Term

Values: TypeAlias = tuple[float | None, ...]

BLUE, ORANGE, GREEN, RED, PURPLE, GREY = "#1f5fa8", "#c2620a", "#1b7a4b", "#b3261e", "#7a4bab", "#555c66"

STYLES: dict[str, dict[str, Any]] = {
    "solid": {"mode": "lines", "line": {"color": BLUE, "width": 2.5, "dash": "solid"}},
    "dashed": {"mode": "lines", "line": {"color": ORANGE, "width": 2.5, "dash": "9px,5px"}},
    "dotted": {"mode": "lines", "line": {"color": GREEN, "width": 2.5, "dash": "2px,4px"}},
    "mixed": {"mode": "lines", "line": {"color": PURPLE, "width": 2.5, "dash": "11px,4px,2px,4px"}},
    "gap": {"mode": "lines+markers", "line": {"color": GREY, "width": 1.2}, "marker": {"color": GREY, "size": 8}},
    "points": {"mode": "markers", "marker": {"color": "#1b1f24", "size": 9}},
    "failures": {"mode": "markers", "marker": {"color": RED, "size": 7, "symbol": "x"}},
}
"""Each differs from the others in shape as well as in colour."""


def rounded(values: Iterable[float | None]) -> Values:
    return tuple(float(f"{value:.6g}") if value is not None and isfinite(value) else None for value in values)


def brief(value: float, digits: int = 4) -> str:
    return f"{value + 0.0:.{digits}g}".replace("-", "−")


def words(english: str, term: Term | None = None) -> Shown:
    """A label of our own, which may end in a formula."""
    formula = Shown("", "") if term is None else shown(term)
    return Shown(english + formula.text, LATEX.words(english) + formula.latex)


@dataclass(frozen=True)
class Curve:
    """`x` and `y` each hold one row for every stop of the slider, or a single row if they do not move."""

    name: Shown
    style: str
    x: tuple[Values, ...]
    y: tuple[Values, ...]

    @staticmethod
    def of(name: Shown, style: str, x: Iterable[Iterable[float | None]], y: Iterable[Iterable[float | None]]) -> Curve:
        rows = (tuple(map(rounded, rows)) for rows in (x, y))
        return Curve(name, style, *(found[:1] if len(set(found)) == 1 else found for found in rows))

    def at(self, stop: int) -> tuple[Values, Values]:
        return self.x[min(stop, len(self.x) - 1)], self.y[min(stop, len(self.y) - 1)]


@dataclass(frozen=True)
class Slider:
    name: Shown
    values: tuple[float, ...]
    opening: int


@dataclass(frozen=True)
class Figure:
    caption: str
    along: str
    curves: tuple[Curve, ...]
    slider: Slider | None
    readings: tuple[str, ...]
    """A sentence for each stop of the slider, or just one."""
    setting: tuple[Shown, ...] = ()
    """What is held fixed."""
    heights: tuple[float, ...] = ()
    """The least and greatest height shown. Without them, the axis follows the curves."""
    logarithmic: str = ""
    """The axes that are logarithmic: x, y or both."""
    classic: bool = False
    refutes: bool = False
    """Whether it opens where the claim fails."""

    @property
    def opening(self) -> int:
        return self.slider.opening if self.slider else 0

    def plot(self) -> dict[str, Any]:
        """The traces and layout at the opening stop, and the arguments of `Plotly.restyle` for every stop."""
        data = [
            dict(zip("xy", curve.at(self.opening), strict=True), name=_inert(curve.name.text), **STYLES[curve.style])
            for curve in self.curves
        ]
        moves = []
        for stop in range(len(self.slider.values) if self.slider else 0):
            moving = [index for index, curve in enumerate(self.curves) if len(curve.x) + len(curve.y) > 2]
            x, y = ([self.curves[index].at(stop)[axis] for index in moving] for axis in (0, 1))
            shifts = any(len(curve.x) > 1 for curve in self.curves)
            moves.append([{"x": x, "y": y} if shifts else {"y": y}, moving])
        return {"data": data, "layout": self._layout(), "moves": moves}

    def _layout(self) -> dict[str, Any]:
        def axis(name: str) -> dict[str, Any]:
            scale = _logarithmic(self.curves, name) if name in self.logarithmic else {"type": "linear"}
            colours = {"gridcolor": "#eceef1", "zerolinecolor": "#8a919b"}
            return {"fixedrange": True, "automargin": True, "exponentformat": "power", **scale, **colours}

        heights = [log10(height) if "y" in self.logarithmic else height for height in self.heights]
        return {
            "xaxis": axis("x") | {"title": {"text": _inert(self.along), "standoff": 6}},
            "yaxis": axis("y") | ({"range": heights} if heights else {}),
            "margin": {"l": 40, "r": 10, "t": 10, "b": 40},
            "font": {"family": "system-ui, sans-serif", "size": 13, "color": "#1b1f24"},
            "showlegend": False,
            "hovermode": False,
            "dragmode": False,
        }

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        """In a notebook, plotly's own renderer draws the legend and the slider."""
        plot = self.plot()
        layout = plot["layout"] | {"showlegend": True, "legend": {"orientation": "h", "y": 1, "yanchor": "bottom"}}
        if self.slider:
            stops = zip(self.slider.values, plot["moves"], strict=True)
            steps = [{"label": brief(value), "method": "restyle", "args": move} for value, move in stops]
            label = {"prefix": f"{_inert(self.slider.name.text)} = "}
            layout["sliders"] = [{"steps": steps, "active": self.opening, "currentvalue": label, "pad": {"t": 40}}]
        return {"application/vnd.plotly.v1+json": {"data": plot["data"], "layout": layout}}

    def __repr__(self) -> str:
        return f"Figure: {self.caption}"


def _logarithmic(curves: Iterable[Curve], axis: str) -> dict[str, Any]:
    """Ticks at powers of ten, or of two on a short axis. plotly's own would collide on a phone."""
    values = [value for curve in curves for row in getattr(curve, axis) for value in row]
    base = 10 if max(values) > 100 * min(values) else 2
    return {"type": "log", "tickformat": "~g", "tickvals": [base**power for power in range(-6, 7)]}


def _inert(text: str) -> str:
    """plotly reads tags in a label, and MathJax reads dollars."""
    return re.sub(r"_(\w+)", r"<sub>\1</sub>", escape(text, quote=False).replace("$", "＄"))
