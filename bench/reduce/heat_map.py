"""Draws the surface benchmark's ratios: each operation by type, and by layout."""

import math
import statistics
from collections import defaultdict
from typing import NamedTuple

CELL_WIDTH, CELL_HEIGHT, LEFT, TOP, GAP = 32, 15, 125, 105, 14


class Result(NamedTuple):
    op: str
    type: str
    layout: str
    power: int
    ours: float  # seconds
    numpy: float

    @property
    def ratio(self) -> float:
        return self.numpy / self.ours


def colour(ratio: float) -> str:
    """White at 1, and fully blue at 32 or orange at a half."""
    strength = min(math.log2(ratio) / 5 if ratio >= 1 else -math.log2(ratio), 1)
    full = (70, 140, 220) if ratio >= 1 else (235, 120, 40)
    return "#" + "".join(f"{round(255 + (part - 255) * strength):02x}" for part in full)


def draw(results: list[Result]) -> str:
    ops = list(dict.fromkeys(result.op for result in results))
    parts = [
        f'<text x="{LEFT - 6}" y="{TOP + row * CELL_HEIGHT + 11}" text-anchor="end">{op}</text>'
        for row, op in enumerate(ops)
    ]
    x = LEFT
    for field in ("type", "layout"):
        cells: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        for result in results:
            cells[getattr(result, field)][result.op].append(result.ratio)
        for heading, column in cells.items():
            turned = f"translate({x + CELL_WIDTH // 2} {TOP - 5}) rotate(-55)"
            parts.append(f'<text transform="{turned}" text-anchor="start">{heading}</text>')
            for op, ratios in column.items():
                y, mean = TOP + ops.index(op) * CELL_HEIGHT, statistics.geometric_mean(ratios)
                size = f'width="{CELL_WIDTH - 1}" height="{CELL_HEIGHT - 1}"'
                figure = f"{mean:.1f}" if mean < 9.95 else f"{mean:.0f}"
                parts.append(
                    f'<rect x="{x}" y="{y}" {size} fill="{colour(mean)}"/>'
                    f'<text x="{x + CELL_WIDTH // 2}" y="{y + 11}">{figure}</text>'
                )
            x += CELL_WIDTH
        x += GAP
    size = f'width="{x + 40}" height="{TOP + len(ops) * CELL_HEIGHT + 8}"'
    style = 'font-family="sans-serif" font-size="11" text-anchor="middle"'
    background = '<rect width="100%" height="100%" fill="white"/>'
    return "\n".join(
        [f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>', background, *parts, "</svg>\n"]
    )
