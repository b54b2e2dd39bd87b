"""A data set's distributions as Plotly figures, and its nouns as a laid-out cloud."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import plotly.graph_objects as go

from nlp.core.paths import ASSETS
from nlp.qa.stats import NO_QUESTION_WORD
from nlp.ui import plots
from nlp.ui.language import say

CLOUD_SIZE = (960, 380)
_HEIGHT = 200
_FIXED = {"fixedrange": True}
_COUNTS = {**_FIXED, "ticksuffix": " ", "nticks": 5}


def lengths(values: Sequence[int], language: str) -> go.Figure:
    """The longest hundredth shares the last bar, or one outlier would squeeze all the others."""
    counted = np.array(values or [0])
    low, high = int(counted.min()), int(np.percentile(counted, 99, method="higher"))
    width = (high - low) // min(24, 2 + len(values) // 3) + 1
    counts = np.bincount((counted.clip(max=high) - low) // width) * bool(values)
    starts = low + width * np.arange(len(counts))
    ends = [*(starts[1:] - 1), counted.max()]
    bars = go.Bar(
        x=starts + (width - 1) / 2,
        y=counts,
        customdata=[
            f"{start:,}" if start == end else f"{start:,}–{end:,}"
            for start, end in zip(starts, ends, strict=True)
        ],
        hovertemplate="%{customdata}: %{y:,}<extra></extra>",
    )
    median = float(np.median(counted))
    figure = plots.figure(
        bars, height=_HEIGHT, bargap=0.08, xaxis={**_FIXED, "zeroline": False}, yaxis=_COUNTS
    )
    label = say(language, "median {value:g}", value=median)
    figure.add_shape(
        type="line",
        x0=median,
        x1=median,
        y0=0,
        y1=1,
        yref="paper",
        line={"color": plots.AGAINST, "dash": "dot"},
    )
    figure.add_annotation(
        x=median,
        y=1,
        yref="paper",
        yanchor="bottom",
        text=label,
        showarrow=False,
        font={"color": plots.AGAINST},
    )
    return figure


def question_words(counts: dict[str, int], language: str) -> go.Figure:
    names = [say(language, "(no question word)") if word == NO_QUESTION_WORD else word for word in counts]
    bars = go.Bar(
        x=list(counts.values()), y=names, orientation="h", hovertemplate="%{y}: %{x:,}<extra></extra>"
    )
    return plots.figure(
        bars,
        height=270,
        xaxis=_FIXED,
        yaxis={**_FIXED, "autorange": "reversed", "dtick": 1, "ticksuffix": " "},
    )


def positions(shares: Sequence[float]) -> go.Figure:
    counts, edges = np.histogram(shares, 20 if len(shares) > 400 else 10, (0, 1))
    bars = go.Bar(
        x=(edges[:-1] + edges[1:]) / 2,
        y=counts,
        customdata=[f"{low:.0%}–{high:.0%}" for low, high in pairwise(edges)],
        hovertemplate="%{customdata}: %{y:,}<extra></extra>",
    )
    return plots.figure(bars, height=270, bargap=0.08, xaxis={**_FIXED, "tickformat": ".0%"}, yaxis=_COUNTS)


def cloud(nouns: dict[str, int]) -> dict[str, Any]:
    """Where each noun goes. The browser draws them, in the font that they were measured in."""
    from PIL import ImageFont
    from wordcloud import WordCloud

    font = str(ASSETS / "fonts" / "PretendardVariable.woff2")
    maker = WordCloud(
        font,
        *CLOUD_SIZE,
        margin=12,
        prefer_horizontal=1,
        min_font_size=13,
        max_font_size=72,
        relative_scaling=0.9,
        random_state=0,
    )
    words = []
    for (noun, _), size, (top, left), _, _ in maker.generate_from_frequencies(nouns).layout_ if nouns else []:
        baseline = top - ImageFont.truetype(font, size).getbbox(noun, anchor="ls")[1]
        words.append({"noun": noun, "count": nouns[noun], "size": size, "x": int(left), "y": int(baseline)})
    return {"size": CLOUD_SIZE, "words": words}
