"""One look for every Plotly figure. The style sheet colours the text and the grid for light and dark."""

from html import escape

import plotly.graph_objects as go

# Okabe and Ito's colours, which stay apart under colour blindness. `assets/css/base.css` has the same ones.
FOR, AGAINST, THIRD, NEUTRAL = "#0a7fc2", "#d55e00", "#009e73", "#8a94a3"
CATEGORIES = [FOR, AGAINST, THIRD, "#cc79a7", "#e69f00", "#56b4e9"]
SEQUENTIAL = [[0, "rgba(10,127,194,0.04)"], [1, FOR]]
DIVERGING = [[0, AGAINST], [0.5, "rgba(138,148,163,0.1)"], [1, FOR]]


def figure(*traces: object, height: int = 300, **layout: object) -> go.Figure:
    axis = {"automargin": True, "gridcolor": "rgba(138,148,163,0.25)", "zerolinecolor": NEUTRAL}
    look = {
        "font": {"family": "Pretendard, sans-serif", "size": 14, "color": NEUTRAL},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "colorway": CATEGORIES,
        "xaxis": axis,
        "yaxis": axis,
        "legend": {"orientation": "h"},
        "modebar": {"bgcolor": "rgba(0,0,0,0)", "color": NEUTRAL, "activecolor": FOR},
    }
    margin = {"l": 8, "r": 8, "t": 28, "b": 8}
    layout = {"modebar": {"remove": ["sendChartToCloud"]}, **layout}  # That button uploads to another host.
    return go.Figure(
        list(traces), {"template": {"layout": look}, "height": height, "margin": margin, **layout}
    )


def plain(text: str) -> str:
    """Users' text for a label or a tooltip, where Plotly would read tags."""
    return escape(text, quote=False)
