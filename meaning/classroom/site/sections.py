"""A Sphinx extension that reads rendered pages, so their headings reach contents and search."""

import re
from html import escape
from typing import Any

from bs4 import Tag
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.parsers import Parser

from meaning.classroom.site.cells import has_plots
from meaning.classroom.site.markup import parse


class RenderedPage(Parser):
    supported = ("rendered",)

    def parse(self, inputstring: Any, document: nodes.document) -> None:
        enclosing: list[tuple[int, nodes.Element]] = [(0, document)]
        for block in parse(inputstring).contents:
            if isinstance(block, Tag) and re.fullmatch("h[1-6]", block.name):
                level = int(block.name[1])
                enclosing = [entry for entry in enclosing if entry[0] < level]
                section = nodes.section(ids=[_anchor(block.text, document)])
                section += nodes.title(text=block.text)
                document.set_id(section)
                enclosing[-1][1].append(section)
                enclosing.append((level, section))
            elif html := (str(block) if isinstance(block, Tag) else escape(block.text)).strip():
                enclosing[-1][1].append(nodes.raw(text=f"{html}\n", format="html"))


def _anchor(heading: str, document: nodes.document) -> str:
    """Name a section as GitHub does, so that links written for the repository still work."""
    name = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") or "section"
    candidates = [name, *(f"{name}-{number + 1}" for number in range(len(document.ids)))]
    return next(candidate for candidate in candidates if candidate not in document.ids)


def _add_plotly(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    if has_plots(context.get("body", "")):  # it is megabytes long, so other pages go without
        app.add_js_file("plotly.min.js")


def _keep_contents_in_memory(app: Sphinx, tree: nodes.document) -> None:
    """Sphinx would read the home page's tree back from a pickle, and the course loads none."""
    if app.env.docname == app.config.root_doc:
        kept = tree.deepcopy()
        app.connect("write-started", lambda *_: setattr(app.env, "master_doctree", kept))


def setup(app: Sphinx) -> None:
    app.add_source_suffix(".rendered", "rendered")
    app.add_source_parser(RenderedPage)
    app.connect("doctree-read", _keep_contents_in_memory)
    app.connect("html-page-context", _add_plotly)
