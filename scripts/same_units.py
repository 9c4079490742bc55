#!/usr/bin/env python3
"""Times two builds of nq-par on the same units of a board, and checks that their counts agree.

    scripts/same_units.py --other OLD/nq-par --n 20
    scripts/same_units.py --other OLD/nq-par --n 26 --units 3000..3007 12000..12007
    scripts/same_units.py --other OLD/nq-par --n 28 --units 30569..30578 --threads 32
    scripts/same_units.py --other OLD/nq-par --n 28 --units 30569..30578 --threads 64 --cores 0 1

Each build resumes a temporary checkpoint that lacks only those units. Both start together on the
same cores, where they meet the same conditions, and their CPU times are compared. Each run of this
script adds a line to its file of results. It needs Linux, taskset and setsid.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from measuring import (
    Started,
    describe_machine,
    finish_all,
    parser,
    planned_units,
    positive,
    read_header,
    saved_units,
    significant,
    sizes,
    write_checkpoint,
)

# For each core, nq-par starts no more threads than this, and it sizes its blocks for those.
THREADS_PER_CORE = 32

# Exit statuses of nq-par. With made-up counts for the other units, a total rightly fails its check.
DONE, FAILED_CHECK, OUT_OF_TIME = 0, 1, 3


def header_of(program: str, n: int, scratch: Path) -> list[str]:
    """The header that the program writes for this board, from a run that soon stops."""
    command = [program, str(n), "--quiet", "--threads=1", "--time-limit=1s"]
    Started([*command, "--checkpoint", str(scratch)]).finish(good_statuses=(DONE, OUT_OF_TIME))
    return read_header(scratch)


def chosen_units(header: list[str], ranges: list[range]) -> tuple[set[int], set[int]]:
    """The units to count, and all the other units of the plan."""
    planned = range(planned_units(header))
    chosen = {unit for units in ranges or [planned] for unit in units}
    if max(chosen) not in planned:
        sys.exit(f"the plan has only the units 0 to {planned[-1]}")
    return chosen, set(planned) - chosen


def counts_of(checkpoint: Path, units: set[int]) -> dict[int, int]:
    return {unit: count for unit, (count, _) in saved_units(checkpoint).items() if unit in units}


def resume(program: str, threads: int, checkpoint: Path, flags: argparse.Namespace) -> Started:
    """With setsid, Linux gives each build half of the cores, however many threads it has."""
    command = ["setsid", program, str(flags.n), "--quiet", f"--threads={threads}"]
    simd = ["--simd", flags.simd] if flags.simd else []
    return Started([*command, *simd, "--checkpoint", str(checkpoint)], *flags.cores)


def time_both(flags: argparse.Namespace, directory: Path) -> tuple[float, float]:
    """The CPU seconds of this build, and of the other."""
    header = header_of(flags.other, flags.n, directory / "header.ckpt")
    chosen, the_rest = chosen_units(header, flags.units)
    our_file, their_file = directory / "ours.ckpt", directory / "theirs.ckpt"
    made_up = [f"{unit} 0 1" for unit in sorted(the_rest)]
    for file in (our_file, their_file):
        write_checkpoint(file, header, made_up)

    started = [
        resume(flags.nq_par, flags.threads, our_file, flags),
        resume(flags.other, len(flags.cores), their_file, flags),
    ]
    ours, theirs = finish_all(started, good_statuses=(DONE, FAILED_CHECK))

    our_counts = counts_of(our_file, chosen)
    if set(our_counts) != chosen or our_counts != counts_of(their_file, chosen):
        sys.exit("the two builds did not save the same counts for all of the units")
    return ours.cpu_seconds, theirs.cpu_seconds


def read_flags() -> argparse.Namespace:
    flags = parser(__doc__, "same-units.jsonl")
    flags.add_argument("--other", metavar="PROGRAM", required=True, help="it gets a thread a core")
    flags.add_argument("--n", type=positive, required=True)
    flags.add_argument("--units", type=sizes, nargs="+", default=[], help="default: all")
    flags.add_argument(
        "--threads", type=positive, default=1, help="they decide the size of a block; default: 1"
    )
    flags.add_argument("--simd", help="the back end of both; default: the best")
    flags.add_argument("--cores", type=int, nargs="+", default=[0], help="of both; default: 0")
    given = flags.parse_args()
    if given.threads > THREADS_PER_CORE * len(given.cores):
        flags.error(f"nq-par starts at most {THREADS_PER_CORE} threads for each of --cores")
    return given


def main() -> None:
    flags = read_flags()
    with tempfile.TemporaryDirectory() as directory:
        ours, theirs = time_both(flags, Path(directory))
    row = {
        "n": flags.n,
        "units": [f"{units[0]}..{units[-1]}" for units in flags.units] or "all",
        "threads": flags.threads,
        "cores": len(flags.cores),
        "simd": flags.simd or "best",
        "cpu_seconds": significant(ours),
        "other_cpu_seconds": significant(theirs),
        "times_as_fast": significant(theirs / ours),
        "program": Started([flags.nq_par, "--version"]).finish().output.strip(),
        "other": Started([flags.other, "--version"]).finish().output.strip(),
        "machine": describe_machine(),
    }
    with flags.output.open("a", encoding="utf-8") as results:
        print(json.dumps(row), file=results)
    print(f"n = {flags.n}: {ours:.2f} s against {theirs:.2f} s, {theirs / ours:.2f} times as fast")


if __name__ == "__main__":
    main()
