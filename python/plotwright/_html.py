"""Draws states and results for a notebook. All text is escaped, and nothing here needs JavaScript."""

import json
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from ._core import CHANCE, State

_COLOURS = {
    "grey": "#8b939c",
    "cyan": "#2fb8d0",
    "yellow": "#e6c229",
    "purple": "#a45fd0",
    "orange": "#ec8c2c",
    "blue": "#3f74d8",
    "green": "#4cb050",
    "red": "#dd4b44",
}
_EMPTY = "#80808022"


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


def state(position: State, grid: str) -> str:
    """`grid` is the board's rows of cells, as JSON."""
    rows = json.loads(grid)
    cells = [cell for row in rows for cell in row]
    if not cells or any("text" in cell for cell in cells):
        board = preformatted(repr(position))
    else:
        size = 48 if any("tile" in cell for cell in cells) else 14
        layout = f"grid-template-columns:repeat({len(rows[0])},{size}px);grid-auto-rows:{size}px;gap:{size // 14}px"
        board = f'<div style="display:inline-grid;{layout}">{"".join(map(_cell, cells))}</div>'
    if position.is_over:
        return board + paragraphs([f"The game is over. Payoffs: {position.payoffs}"])
    return board + paragraphs(
        ["Chance is to move." if position.to_move == CHANCE else f"Seat {position.to_move} is to move."]
    )


def _cell(cell: Any) -> str:
    if "block" in cell:
        return f'<div style="background:{_COLOURS[cell["block"][1]]}"></div>'
    tile = cell.get("tile") if isinstance(cell, dict) else None
    if not tile:
        return f'<div style="background:{_EMPTY}"></div>'
    lightness = max(92 - 4 * tile.bit_length(), 48)
    style = f"background:hsl(32 85% {lightness}%);color:#222;display:grid;place-items:center;font:bold 14px sans-serif"
    return f'<div style="{style}">{tile}</div>'
