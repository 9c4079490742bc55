#!/usr/bin/env python3
"""Replays the measured tile times of some blocks on more cores than this machine has.

    cargo bench --bench tiles -- --n 30 --first 526300 --units 200 > results/tiles.json
    scripts/simulate.py results/tiles.json

This is a simulation. It shows whether the tiles are many and even enough to keep the cores busy,
from the opening of the first block to the last tile. It knows nothing of shared caches or memory
bandwidth, and it keeps the blocks that were measured, however few the cores.
"""

import heapq
import json
import math
from collections import deque
from dataclasses import dataclass
from pathlib import Path

from measuring import Json, Report, parser, positive


@dataclass
class Block:
    opening: float
    parts: deque[float]
    open_at: float = math.inf

    @staticmethod
    def measured(row: Json) -> "Block":
        """Each part takes as long as the sample from its share of the block."""
        samples, parts = row["part_seconds"], row["parts"]
        times = (samples[part * len(samples) // parts] for part in range(parts))
        return Block(row["opening_seconds"], deque(times))


def finishing_time(rows: list[Json], cores: int) -> float:
    """As in the runner, a core takes a part of the oldest open block, or else opens the next."""
    blocks = [Block.measured(row) for row in rows]
    free_at = [0.0] * cores
    while blocks := [block for block in blocks if block.parts]:
        now = free_at[0]
        if ready := next((block for block in blocks if block.open_at <= now), None):
            then = now + ready.parts.popleft()
        elif closed := next((block for block in blocks if block.open_at == math.inf), None):
            then = closed.open_at = now + closed.opening
        else:
            then = min(block.open_at for block in blocks)
        heapq.heapreplace(free_at, then)
    return max(free_at)


def main() -> None:
    options = parser(__doc__, "simulation.json")
    options.add_argument("tiles", type=Path, help="the output of `cargo bench --bench tiles`")
    options.add_argument(
        "--cores",
        type=positive,
        nargs="+",
        default=[1, 2, 4, 8, 16, 32, 64, 128, 192, 256],
        help="default: 1, 2, 4, ... 256, and 192",
    )
    flags = options.parse_args()

    measured = json.loads(flags.tiles.read_text("utf-8"))
    blocks = measured["rows"]
    report = Report(
        flags,
        "Simulated, not measured: the tiles of real blocks, each with the time of the nearest one "
        "that was measured, are handed to the core that is free first. Contention is not modelled.",
        n=measured["n"],
        units=sum(len(block["units"]) for block in blocks),
        blocks=len(blocks),
    )
    on_one_core = finishing_time(blocks, 1)
    print("  cores   seconds  speed-up  efficiency   (simulated)")
    for cores in sorted(set(flags.cores)):
        seconds = finishing_time(blocks, cores)
        speed_up = on_one_core / seconds
        efficiency = speed_up / cores
        report.add(
            {"threads": cores, "seconds": seconds, "speed_up": speed_up, "efficiency": efficiency}
        )
        print(f"{cores:7} {seconds:9.3f} {speed_up:9.2f} {efficiency:11.1%}")


if __name__ == "__main__":
    main()
