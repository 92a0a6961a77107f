"""The hook that a notebook looks for."""

from __future__ import annotations


class Displayed:
    """Is drawn in a notebook as it is in the report. Nothing of the report loads until then."""

    def _repr_html_(self) -> str:
        from ..report.html.notebook import fragment

        return fragment(self)
