"""An export and its claims in; the report's views, every post, and the results and report to download, out."""

from pathlib import Path
from typing import Any

import gradio as gr

from ..posts.records import DATE_ORDERS, FORMATS, ReadOptions
from ..report.page import report_values
from ..report.tally import Tally
from .examples import EXPORTS
from .models import Models
from .post_list import PostList
from .turns import current_turn
from .typed_text import read_lines
from .uploads import MAX_MEGABYTES, MAX_PAIRS, OPTIONS, Classified, classify_upload, convert_results, sheet_names
from .wiring import AT_ONCE, connect, form_and_result, html_panel, render, showing_errors

_RESULTS_FORMATS = ["csv", "xlsx", "jsonl", "parquet"]
_DETAILED_CLAIMS = 20  # the report has more
_AUTOMATIC = ("automatic", "")
_SUMMARY_FIELDS = (
    *("posts", "blank_rows", "statuses", "stances", "claims", "needs_review", "warnings", "notes"),
    *("read_as", "repeats", "sides", "claim_sides"),
)


def add_export_tab(models: Models) -> None:
    def run(file: str | None, claims: str, results_format: str, *options: str | None) -> Classified:
        if not file:
            raise ValueError("there is no file; upload an export, or pick an example")
        text_column, sheet, claim_column, date_column, date_order, format, encoding = (
            option if option and option.strip() else None for option in options
        )
        done = classify_upload(
            Path(file),
            read_lines(claims, "claims"),
            scorer=models.scorer,
            results_format=results_format,
            served_folder=Path(results.GRADIO_CACHE),
            progress=current_turn().report,
            columns={"text": text_column, "claim": claim_column, "created_at": date_column},
            read_options=ReadOptions(format, encoding, sheet=sheet, date_order=date_order),
        )
        results.temp_files.update(map(str, (done.results, done.report)))  # for the hourly clean-up, if never shown
        return done

    def classify(
        file: str,
        claims: str,
        results_format: str,
        text_column: str,
        sheet: str,
        claim_column: str,
        date_column: str,
        date_order: str,
        format: str,
        encoding: str,
    ) -> tuple:
        """Classifies a file of posts against each line of `claims`, or with none against its own claim column."""
        options = (text_column, sheet, claim_column, date_column, date_order, format, encoding)
        done = run(file, claims, results_format, *options)
        return {name: getattr(done.summary, name) for name in _SUMMARY_FIELDS}, str(done.results), str(done.report)

    def show(file: str, claims: str, results_format: str, *options: str) -> list[Any]:
        done = run(file, claims, "jsonl", *options)  # which keeps every value's type for the other formats
        values = report_values(Tally(done.summary.first_rows)) | {"detailed": _DETAILED_CLAIMS}
        return [
            render("export.html", name=Path(file).name, summary=done.summary, **values),
            gr.update(visible=True),
            gr.update(visible=True),
            done.results,
            *download_button(done.results, results_format),
            str(done.report),
            render("claims.html", **values),
            *posts.start(done.summary.first_rows),
        ]

    def download_button(stored: Path, results_format: str) -> list[Any]:
        try:
            file = convert_results(stored, results_format, models.scorer.labels)
        except ValueError as error:  # such as a cell too long for Excel; the other formats are still there
            return [gr.update(visible=False), render("hint.html", hint=error, failed=True)]
        results.temp_files.add(str(file))
        return [gr.update(value=str(file), label=f"Download the results (.{results_format})", visible=True), ""]

    def sheet_choices(file: str | None) -> Any:
        names = sheet_names(Path(file)) if file else []
        return gr.update(choices=[_AUTOMATIC, *names], value="", visible=len(names) > 1)

    with gr.Tab("Export"):
        form, panel = form_and_result(
            "Upload a table (CSV, Excel, JSON, Parquet), a post a line, or a platform's own export: "
            f"up to {MAX_MEGABYTES} MB and {MAX_PAIRS:,} pairs of post and claim."
        )
        with gr.Column(visible=False) as details, gr.Tabs():
            with gr.Tab("Who spreads what"):
                views = html_panel()
            with gr.Tab("Read and search"):
                posts = PostList(models.scorer.labels)
        with panel.parent, gr.Column(visible=False) as downloads:
            results_format = gr.Radio(_RESULTS_FORMATS, value="csv", label="Results as")
            with gr.Row():
                results, report = (gr.DownloadButton(f"Download the {name}") for name in ("results", "report"))
            refusal, stored = html_panel(), gr.State()
        with form:
            file = gr.File(label=f"Posts, up to {MAX_MEGABYTES} MB", height=150)
            sheet = gr.Dropdown([_AUTOMATIC], value="", label="Sheet", visible=False, allow_custom_value=True)
            claims = gr.Textbox(
                "", label="Claims", info="One a line. Leave it empty if the file has a claim column.", lines=2
            )
            text_column, *others = _add_options()
            options = [text_column, sheet, *others]
            connect(
                "classify",
                [file, claims, results_format, *options],
                button="Classify the posts",
                examples={name: [*example, "csv", *[""] * len(options)] for name, example in EXPORTS.items()},
                show=show,
                shown_in=[panel, downloads, details],
                also_sets=[stored, results, refusal, report, views, *posts.parts],
                answer=classify,
                answer_kinds={"summary": gr.JSON, "results": gr.File, "report": gr.File},
            )
    file.change(sheet_choices, file, sheet, **AT_ONCE)
    results_format.input(showing_errors(download_button), [stored, results_format], [results, refusal], **AT_ONCE)
    file.keep_in_cache.update(file.temp_files)  # the examples' files, which the hourly clean-up would delete


def _add_options() -> list[Any]:
    def box(flag: str) -> gr.Textbox:
        return gr.Textbox("", label=OPTIONS[flag], placeholder="automatic", max_lines=1)

    def choice(flag: str, choices: tuple[str, ...]) -> gr.Dropdown:
        return gr.Dropdown([_AUTOMATIC, *choices], value="", label=OPTIONS[flag])

    with gr.Accordion("Options", open=False):
        columns = [box(flag) for flag in ("--text-column", "--claim-column", "--date-column")]
        return [*columns, choice("--date-order", DATE_ORDERS), choice("--format", FORMATS), box("--encoding")]
