"""What the reports share: one HTML file that needs nothing else, in which all text is escaped."""

import io
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from tablewire.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
body { overflow-wrap: break-word }
svg { width: 100%; height: auto }
li { white-space: pre-line }
table { border-collapse: collapse; font-size: .875rem }
th, td { text-align: left; padding: .2rem 1.5rem .2rem 0; border-bottom: 1px solid #ccc }
td { vertical-align: top }
td:first-child, .cards td { overflow-wrap: anywhere; min-width: 4rem }
summary { cursor: pointer; padding: .2rem 0 }
.table { overflow-x: auto; margin: .5rem 0 }
.grid { display: grid; grid-template-columns: repeat(auto-fill, minmax(18rem, 1fr)) }
.bars { padding: 0; list-style: none }
.bars li { margin: .6rem 0 }
.bars div { height: .7rem; min-width: 2px; background: #1f77b4; print-color-adjust: exact }
.narrow { display: none; max-width: 28rem }
@media screen and (max-width: 50rem) {
  .wide { display: none }
  .narrow { display: block }
  th, td { padding-right: .4rem }
  .cards tr:first-child, .cards td:empty { display: none }
  .cards table, .cards tbody, .cards tr, .cards td { display: block }
  .cards tr { padding: .4rem 0; border-bottom: 1px solid #ccc }
  .cards td { padding: 0; border: 0 }
  .cards td:first-child { font-weight: 600 }
  .cards td + td::before { content: attr(data-label) ": "; color: #555 }
}
"""


def check_report(path: Path, option: str) -> None:
    """Check now that the report can be written, so that it does not fail after all the work."""
    if find_spec("matplotlib") is None:
        raise InputError("A report needs an extra. In a clone, run `pip install '.[plots]'`.")
    existed = path.exists()
    if existed and path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{option} would overwrite {path}. Give a name that ends in .html.")
    try:
        path.open("a").close()
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Give another place.") from error
    if not existed:
        path.unlink()


def write_page(path: Path, title: str, sections: Iterable[str]) -> None:
    page = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width">',
        tags("title", [title]),
        f"<style>{_STYLE}</style>",
        tags("h1", [title]),
        *sections,
        "</html>\n",
    ]
    path.write_text("\n".join(page), encoding="utf-8")


def table(rows: Sequence[Sequence[str]], cards: bool = False) -> str:
    """The first row is the head. With `cards`, a phone shows each row as labelled lines."""
    starts = [f'<td data-label="{escape(each)}">' if cards else "<td>" for each in rows[0]]
    body = (
        "".join(f"{start}{escape(text)}</td>" for start, text in zip(starts, row, strict=True))
        for row in rows[1:]
    )
    lines = "".join(f"<tr>{row}</tr>" for row in (tags("th", rows[0]), *body))
    return f'<div class="table{" cards" * cards}"><table>{lines}</table></div>'


def bars(labelled: Sequence[tuple[str, int]]) -> str:
    """A bar chart in plain HTML, whose labels wrap on a narrow screen."""
    longest = max(count for _, count in labelled)
    items = (
        f'<li>{escape(label)}<div style="width: {count / longest:.1%}"></div></li>'
        for label, count in labelled
    )
    return f'<ol class="bars">{"".join(items)}</ol>'


def bullets(texts: Iterable[str]) -> str:
    return f"<ul>{tags('li', texts)}</ul>"


def tags(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)


@contextmanager
def plotting() -> Iterator[None]:
    """Text stays text: the browser sets it, and a dollar sign starts no formula."""
    import matplotlib  # noqa: PLC0415

    with (
        matplotlib.rc_context(
            {"svg.fonttype": "none", "text.parse_math": False, "svg.hashsalt": "report"}
        ),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph")
        yield


def svg_of(figure: "Figure") -> str:
    """Call it while `plotting`."""
    svg = io.StringIO()
    unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    figure.savefig(svg, format="svg", metadata=unsigned)
    return svg.getvalue()[svg.getvalue().index("<svg") :]
