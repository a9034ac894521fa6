"""Puts the tabs on one page, and serves it."""

import os

import gradio as gr

from .evidence_tab import add_evidence_tab
from .export_tab import add_export_tab
from .models import Models
from .thread_tab import add_thread_tab
from .uploads import MAX_MEGABYTES
from .wiring import render

MAX_WAITING = 16
_HOUR = 3600


def build_app(models: Models) -> gr.Blocks:
    with gr.Blocks(title="Stanceosaurus", analytics_enabled=False, fill_width=True, delete_cache=(_HOUR, _HOUR)) as app:
        gr.HTML(render("masthead.html"), apply_default_css=False)
        with gr.Tabs():
            add_thread_tab(models)
            add_export_tab(models)
            add_evidence_tab(models)
    return app.queue(max_size=MAX_WAITING, api_open=False)


def _theme() -> gr.themes.Base:
    # Fonts that are already there, so that the page asks no other host for anything.
    fonts = [gr.themes.Font(name) for name in ("system-ui", "Segoe UI", "Noto Sans", "sans-serif")]
    return gr.themes.Default(primary_hue="teal", neutral_hue="slate", font=fonts).set(
        body_background_fill="#f4f6f8",
        body_text_color_subdued="*neutral_500",
        block_radius="8px",
        block_title_text_color="*neutral_800",
        block_title_text_weight="600",
        button_primary_background_fill="*primary_700",
        button_primary_background_fill_hover="*primary_800",
        color_accent="*primary_600",
    )


def launch(
    stance_model: str | None = None,
    veracity_model: str | None = None,
    *,
    device: str | None = None,
    host: str | None = None,
    port: int | None = None,
    wait: bool = True,
    finding_model: str | None = None,
) -> gr.Blocks:
    """Serve until interrupted, or with `wait=False` until `.close()`. A Space sets the host and port for Gradio."""
    models = Models(
        stance_model or os.environ.get("STANCEOSAURUS_STANCE_MODEL") or "stance",
        veracity_model or os.environ.get("STANCEOSAURUS_VERACITY_MODEL") or "veracity",
        device,
        finding_model or os.environ.get("STANCEOSAURUS_FINDING_MODEL") or "auto",
    )
    app = build_app(models)
    app.launch(
        server_name=host,
        server_port=port,
        prevent_thread_lock=True,
        quiet=True,
        share=False,
        max_file_size=f"{MAX_MEGABYTES}mb",
        run_history=False,
        enable_monitoring=False,
        ssr_mode=False,
        footer_links=["api"],
        theme=_theme(),
        head="".join(f"<script>{render(script)}</script>" for script in ("connection.js", "drafts.js")),
        css="\n".join(map(render, ("parts.css", "claims.css", "app.css"))),
    )
    print(f"Stanceosaurus is at {app.local_url} (Ctrl+C stops it)", flush=True)
    if wait:
        app.block_thread()
    return app
