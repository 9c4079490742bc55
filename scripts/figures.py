#!/usr/bin/env python3
"""Draws the two figures that explain the colour split, into docs/images/.

diagonals.svg   how the diagonals of one colour are numbered
split.svg       a solution, its two colours and its four sub-boards

Each has a white ground of its own, so that it reads the same on a dark page.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"

N = 8
LINES = range(N)
# Each row's column. The first solution has two queens on each sub-board.
SOLUTION = (0, 4, 7, 5, 2, 6, 1, 3)

INK = "#24292f"
FAINT = "#f3f4f6"
GRID = "#c4cad1"
# Indexed by the parity of row + column.
COLOURS = ("#bcd9fb", "#fbd3a0")
STRONG_EVEN = "#0b5cd5"

CROWN = (
    "M.27 .7 .15 .3 .34 .52 .33 .22 .45 .5 .5 .17 .55 .5 .67 .22 .66 .52 .85 .3 .73 .7Z"
    "M.26 .74H.74V.84H.26Z"
)


def text(x: float, y: float, words: object, style: str = "") -> str:
    """Text centred on a point."""
    return f'<text x="{x:g}" y="{y + 5:g}" {style}>{words}</text>'


@dataclass(frozen=True)
class Panel:
    """Some rows and columns of the board, drawn side by side at a place on the page."""

    left: int
    top: int
    cell: int
    rows: Sequence[int] = LINES
    columns: Sequence[int] = LINES

    @property
    def side(self) -> int:
        return self.cell * len(self.rows)

    def centre(self, row: int, column: int) -> tuple[float, float]:
        x = self.left + (self.columns.index(column) + 0.5) * self.cell
        return x, self.top + (self.rows.index(row) + 0.5) * self.cell

    def squares(self) -> list[tuple[int, int]]:
        return [(row, column) for row in self.rows for column in self.columns]

    def tile(self, row: int, column: int, fill: str) -> str:
        x, y = (at - self.cell / 2 for at in self.centre(row, column))
        size = f'width="{self.cell}" height="{self.cell}"'
        return f'<rect x="{x:g}" y="{y:g}" {size} fill="{fill}" stroke="{GRID}"/>'

    def board(self, title: str, parities: Sequence[int]) -> list[str]:
        """The title, the numbers of the lines, and the squares of these colours."""
        parts = [text(self.left + self.side / 2, self.top - 34, title, 'font-weight="bold"')]
        small = 'font-size="12"'
        for row, column in zip(self.rows, self.columns, strict=True):
            x, y = self.centre(row, column)
            parts += [text(self.left - 11, y, row, small), text(x, self.top - 12, column, small)]
        for row, column in self.squares():
            parity = (row + column) % 2
            parts.append(self.tile(row, column, COLOURS[parity] if parity in parities else FAINT))
        return parts

    def with_queens(self, title: str, parities: Sequence[int]) -> list[str]:
        parts = self.board(title, parities)
        for row, column in self.squares():
            if SOLUTION[row] == column and (row + column) % 2 in parities:
                x, y = (at - self.cell / 2 for at in self.centre(row, column))
                place = f"translate({x:g} {y:g}) scale({self.cell})"
                parts.append(f'<path d="{CROWN}" transform="{place}"/>')
        return parts

    def notes(self, *lines: str) -> list[str]:
        x, y = self.left + self.side / 2, self.top + self.side + 18
        return [text(x, y + 19 * index, line) for index, line in enumerate(lines)]


def document(width: int, height: int, title: str, parts: Sequence[str]) -> str:
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="14" '
        f'text-anchor="middle" fill="{INK}"><title>{title}</title>'
    )
    ground = f'<rect width="{width}" height="{height}" rx="8" fill="#ffffff"/>'
    return "\n".join([head, ground, *parts, "</svg>\n"])


def diagonals() -> str:
    example = (4, 2)

    def numbered(left: int, title: str, number: Callable[[int, int], int]) -> list[str]:
        panel = Panel(left, 64, 40)
        parts = panel.board(title, [0])
        for square in panel.squares():
            if sum(square) % 2 == 0:
                style = ""
                if number(*square) == number(*example):
                    parts.append(panel.tile(*square, STRONG_EVEN))
                    style = 'fill="#ffffff" font-weight="bold"'
                parts.append(text(*panel.centre(*square), number(*square), style))
        return parts + panel.notes(f"r = {example[0]}, c = {example[1]} is on {number(*example)}")

    parts = numbered(44, "Falling: (r - c + n - 1) / 2", lambda r, c: (r - c + N - 1) // 2)
    parts += numbered(424, "Rising: (r + c) / 2", lambda r, c: (r + c) // 2)
    note = (
        f"The even squares for n = {N}. Row r counts down, column c across; division rounds down."
    )
    return document(776, 460, "The diagonals of one colour", [*parts, text(388, 436, note)])


def arrow(start: tuple[float, float], end: tuple[float, float]) -> str:
    """From one point down to another, in right angles."""
    (x1, y1), (x2, y2) = start, end
    path = f"M{x1:g} {y1:g}V{(y1 + y2) / 2:g}H{x2:g}V{y2:g}m-5 -7l5 7l5 -7"
    return f'<path d="{path}" fill="none" stroke="{INK}" stroke-width="1.5"/>'


def split() -> str:
    def listed(lines: Sequence[int]) -> str:
        return "{" + ", ".join(map(str, sorted(lines))) + "}"

    whole = Panel(296, 58, 26)
    parts = whole.with_queens("A solution", [0, 1])
    # The name, the parity of the rows and of the columns, and the names of the sets in use.
    sub_boards = (
        (("EE", 0, 0, "A", "X"), ("OO", 1, 1, "B", "Y")),
        (("OE", 1, 0, "not B", "not X"), ("EO", 0, 1, "not A", "not Y")),
    )
    for parity, title in enumerate(("Even squares", "Odd squares")):
        colour = Panel(101 + 390 * parity, 364, 26)
        middle = colour.left + colour.side / 2
        parts += [*colour.with_queens(title, [parity]), arrow((400, 274), (middle, 316))]
        for place, (name, row_parity, column_parity, rows, columns) in enumerate(
            sub_boards[parity]
        ):
            left = int(middle) - 147 + 190 * place
            panel = Panel(left, 670, 26, LINES[row_parity::2], LINES[column_parity::2])
            queens = [(row, column) for row, column in panel.squares() if SOLUTION[row] == column]
            parts += panel.with_queens(name, [parity])
            parts += panel.notes(
                f"rows {rows} = {listed([row for row, _ in queens])}",
                f"columns {columns} = {listed([column for _, column in queens])}",
            )
            parts.append(arrow((middle, 580), (left + panel.side / 2, 622)))
    return document(800, 836, "A solution split by colour, and into four sub-boards", parts)


if __name__ == "__main__":
    (IMAGES / "diagonals.svg").write_text(diagonals(), encoding="utf-8")
    (IMAGES / "split.svg").write_text(split(), encoding="utf-8")
