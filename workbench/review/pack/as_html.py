"""The report as one HTML file, which runs no script and loads nothing."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from workbench.review.pack import blocks
from workbench.text.workbook import Tone


def as_html(paper: blocks.Paper) -> bytes:
    loader = FileSystemLoader(Path(__file__).parent)
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    return environment.get_template("report.html.jinja").render(paper=paper, blocks=blocks, tones=Tone).encode()
