"""Gradio's components in malnun's colours and font. No font comes from another host."""

from pathlib import Path

import gradio as gr

from nlp.core.paths import ASSETS

_BLUE = gr.themes.Color(
    "#eef8fe", "#d7edfb", "#b0dbf6", "#7cc2ee", "#42a3df", "#0a7fc2", "#066aa5", "#075585", "#0a476d",
    "#0d3b5a", "#08263b",
)  # fmt: skip


def theme() -> gr.themes.Base:
    return gr.themes.Base(
        primary_hue=_BLUE,
        secondary_hue=_BLUE,
        neutral_hue="slate",
        text_size="lg",
        radius_size="lg",
        font=["Pretendard", "system-ui", "sans-serif"],
        font_mono=["ui-monospace", "Pretendard", "monospace"],
    ).set(
        body_background_fill="#f6f8fa",
        body_background_fill_dark="#0b1220",
        body_text_color_subdued="*neutral_600",
        body_text_color_subdued_dark="*neutral_400",
        block_background_fill_dark="#141d2e",
        block_title_text_color="*neutral_600",
        block_title_text_size="*text_sm",
        block_title_text_weight="600",
        block_label_text_size="*text_sm",
        input_background_fill="*neutral_50",
        input_background_fill_dark="#0b1220",
        input_border_width="1px",
        button_primary_background_fill="*primary_600",
        button_secondary_background_fill="*neutral_200",
        checkbox_label_background_fill="*neutral_100",
        checkbox_label_text_size="*text_sm",
    )


def style_sheets() -> list[Path]:
    return sorted((ASSETS / "css").glob("*.css"), key=lambda path: (path.stem != "base", path.stem))
