"""One self-contained page. Its policy lets the browser run two scripts, and fetch nothing."""

from __future__ import annotations

import base64
import hashlib
import json
from collections.abc import Mapping
from importlib.resources import files

from ... import __version__
from ...insight.answers import Insight
from ...language.claim import Claim
from ...result import Run
from .. import summary
from .chart import Figure, brief
from .markup import asset, templates
from .outline import Outline


def render(
    run: Run, figures: Mapping[Claim, Figure], insights: Mapping[Claim, Insight], title: str | None = None
) -> str:
    outline, script = Outline(run), asset("page.js")
    plotly = (files("plotly") / "package_data" / "plotly.min.js").read_bytes()
    return (
        templates()
        .get_template("page.html")
        .render(
            title=title or _title(outline),
            run=run,
            outline=outline,
            insights=insights,
            figures=figures,
            numbers={id(figure): number for number, figure in enumerate(figures.values())},
            plots="\n".join(map(_line, figures.values())).encode(),
            plotly=plotly,
            style=asset("results.css") + asset("page.css"),
            script=script,
            allowed=[base64.b64encode(hashlib.sha256(code).digest()).decode() for code in (script.encode(), plotly)],
            version=__version__,
        )
    )


def _line(figure: Figure) -> str:
    """One line of JSON a figure, so that the browser parses only those that it draws."""
    labels = [brief(value) for value in figure.slider.values] if figure.slider else []
    return json.dumps(figure.plot() | {"labels": labels, "readings": figure.readings}, separators=(",", ":"))


def _title(outline: Outline) -> str:
    if outline.run.library:
        return "Regularisation and stability, proved"
    names = list(outline.file_names.values())
    return f"A check of {names[0] if len(names) == 1 else summary.counted(len(names), 'file')}"
