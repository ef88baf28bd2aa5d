"""Draws states and results for a notebook. All text is escaped, and nothing here needs JavaScript."""

from collections.abc import Iterable, Sequence
from html import escape

from ._core import CHANCE, State


def preformatted(text: str) -> str:
    return f'<pre style="font-family:monospace;line-height:1.25">{escape(text.rstrip())}</pre>'


def table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    return f"<table><thead>{row(titles, 'th')}</thead><tbody>{''.join(row(it, 'td') for it in rows)}</tbody></table>"


def paragraphs(texts: Iterable[str]) -> str:
    return "".join(f"<p>{escape(text)}</p>" for text in texts)


def frame(page: str, height: int) -> str:
    """A whole page, kept apart from the notebook around it."""
    style = f"width:100%;height:{height}px;border:0"
    return f'<iframe title="replay" sandbox="allow-scripts" style="{style}" srcdoc="{escape(page)}"></iframe>'


def state(position: State) -> str:
    if position.is_over:
        status = f"The game is over. Payoffs: {position.payoffs}"
    else:
        status = "Chance is to move." if position.to_move == CHANCE else f"Seat {position.to_move} is to move."
    return f"<div>{position.to_svg()}</div>{paragraphs([status])}"
