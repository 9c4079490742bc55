#!/usr/bin/env python3
"""Replays the unit times of a finished checkpoint on more cores than this machine has.

    nq-par 22 --checkpoint q22.ckpt
    scripts/simulate.py q22.ckpt

This is a simulation. It shows whether the units are many and even enough to keep the cores busy.
It knows nothing of shared caches, memory bandwidth, or threads that wait for the same list.
"""

import heapq
import sys
from pathlib import Path

from measuring import Report, parser, positive, run_for_json, unit_seconds


def finishing_time(units: list[float], cores: int) -> float:
    """Each unit, in the plan's order, goes to the core that is free first."""
    free_at = [0.0] * cores
    for seconds in units:
        heapq.heapreplace(free_at, free_at[0] + seconds)
    return max(free_at)


def main() -> None:
    options = parser(__doc__, "simulation.json")
    options.add_argument("checkpoint", type=Path)
    options.add_argument(
        "--cores",
        type=positive,
        nargs="+",
        default=[1 << power for power in range(9)],
        help="default: 1, 2, 4, ... 256",
    )
    flags = options.parse_args()

    # A merge starts the program and builds the plan, as a count does before its threads start.
    # It also reads the file, so it overstates the serial part.
    result, start_up = run_for_json(flags.nq_par, "merge", flags.checkpoint)
    units = unit_seconds(flags.checkpoint)
    if sum(units) < 0.002 * len(units):
        sys.exit("these units are too short for a checkpoint's milliseconds; count a larger board")

    report = Report(
        flags,
        "Simulated, not measured: measured unit times are handed in the plan's order to the core "
        "that is free first, after a serial start-up. Contention is not modelled.",
        n=result["n"],
        engine=result["engine"],
        units=len(units),
        start_up_seconds=round(start_up.seconds, 4),
    )
    print("  cores   seconds  speed-up  efficiency   (simulated)")
    for cores in sorted(set(flags.cores)):
        seconds = start_up.seconds + finishing_time(units, cores)
        speed_up = (start_up.seconds + sum(units)) / seconds
        efficiency = speed_up / cores
        report.add(
            {"threads": cores, "seconds": seconds, "speed_up": speed_up, "efficiency": efficiency}
        )
        print(f"{cores:7} {seconds:9.3f} {speed_up:9.2f} {efficiency:11.1%}")


if __name__ == "__main__":
    main()
