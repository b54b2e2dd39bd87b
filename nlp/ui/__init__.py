"""The Gradio page: one package a tab, and what the tabs share."""
