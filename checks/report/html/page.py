"""One self-contained page. Its policy lets the browser run two scripts, and fetch nothing."""

from __future__ import annotations

import base64
import gzip
import hashlib
from collections.abc import Mapping
from importlib.resources import files

from markupsafe import Markup

from ... import __version__
from ...insight.answers import Insight
from ...language.claim import Claim
from ...result import Run
from .. import summary
from .chart import Figure
from .markup import asset, templates
from .outline import Outline


def _base64(content: bytes) -> Markup:
    return Markup(base64.b64encode(content).decode())


def render(
    run: Run, figures: Mapping[Claim, Figure], insights: Mapping[Claim, Insight], title: str | None = None
) -> str:
    outline, script = Outline(run), asset("page.js")
    plotly = (files("plotly") / "package_data" / "plotly.min.js").read_bytes() if figures else b""
    return (
        templates()
        .get_template("page.html")
        .render(
            title=title or _title(outline),
            run=run,
            outline=outline,
            figures=figures,
            insights=insights,
            style=asset("results.css") + asset("page.css"),
            script=script,
            plotly=_base64(gzip.compress(plotly, compresslevel=4, mtime=0)) if figures else None,
            allowed=[_base64(hashlib.sha256(code).digest()) for code in (script.encode(), plotly)],
            version=__version__,
        )
    )


def _title(outline: Outline) -> str:
    if outline.run.library:
        return "Regularisation and stability, proved"
    names = list(outline.file_names.values())
    return f"A check of {' and '.join(names) if 0 < len(names) < 3 else summary.counted(len(names), 'file')}"
