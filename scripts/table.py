#!/usr/bin/env python3
"""Counts a range of boards and makes the results table, as JSON and as Markdown beside it.

    scripts/table.py --n 0..20
    scripts/table.py --n 0..23 --checkpoints runs    after Ctrl-C, the same command goes on
    scripts/table.py --n 0..21 --finished q22.ckpt   n = 22 is taken from that file

The time of a board is the sum over all the runs that counted it. Where some units were counted
without this script, or it was killed before it could note a run, all that is known is how long
each unit took on its thread. The table then gives the sum of those times, and says so.
"""

import json
import sys
from pathlib import Path

from measuring import (
    Json,
    Report,
    parser,
    positive,
    published_counts,
    run_for_json,
    sizes,
    unit_seconds,
)

IDENTITY = ("n", "count", "check", "engine")


def timed_count(nq_par: str, *arguments: object) -> tuple[Json, Json]:
    """The result of one run, which a signal may have cut short, and its times."""
    result, run = run_for_json(nq_par, *arguments, may_stop=True)
    times = {key: result[key] for key in ("simd", "threads")}
    return result, times | {"seconds": run.seconds, "cpu_seconds": run.cpu_seconds}


def runs_file(checkpoint: Path) -> Path:
    return checkpoint.with_name(f"{checkpoint.name}.runs.json")


def noted_runs(checkpoint: Path) -> list[Json]:
    exists = checkpoint.exists() and runs_file(checkpoint).exists()
    return json.loads(runs_file(checkpoint).read_text("utf-8")) if exists else []


def finish_checkpoint(nq_par: str, checkpoint: Path, *arguments: object) -> None:
    """Counts the units that the checkpoint lacks, and notes the run in a file beside it."""
    runs = noted_runs(checkpoint)
    units_before = len(unit_seconds(checkpoint)) if checkpoint.exists() else 0
    result, times = timed_count(nq_par, *arguments, "--checkpoint", checkpoint)
    units = result["units_done"] - units_before
    if units or not runs or not result["complete"]:
        runs.append(times | {"units": units})
    runs_file(checkpoint).write_text(json.dumps(runs, indent=2) + "\n", "utf-8")
    if not result["complete"]:
        sys.exit(f"stopped and saved at n = {result['n']}; the same command goes on")


def checkpoint_row(nq_par: str, checkpoint: Path) -> Json:
    result, _ = run_for_json(nq_par, "merge", checkpoint)
    published = published_counts().get(result["n"])
    if published not in (None, int(result["count"])) or "row_set" in result:
        sys.exit(f"{checkpoint} is not a count of the whole board")
    row = {key: result[key] for key in IDENTITY}
    runs = noted_runs(checkpoint)
    if not runs or sum(run["units"] for run in runs) != result["units_total"]:
        return row | {"unit_seconds": result["core_seconds"]}
    return row | {
        "simd": ", ".join(sorted({run["simd"] for run in runs})),
        "threads": max(run["threads"] for run in runs),
        "seconds": sum(run["seconds"] for run in runs),
        "cpu_seconds": sum(run["cpu_seconds"] for run in runs),
        "runs": len(runs),
    }


def counted_row(nq_par: str, n: int, threads: int | None, directory: Path | None) -> Json:
    arguments = ["--n", n, *([] if threads is None else ["--threads", threads])]
    if directory:
        directory.mkdir(parents=True, exist_ok=True)
        checkpoint = directory / f"q{n}.ckpt"
        finish_checkpoint(nq_par, checkpoint, *arguments)
        return checkpoint_row(nq_par, checkpoint)
    result, times = timed_count(nq_par, *arguments, "--no-checkpoint")
    if not result["complete"]:
        sys.exit(f"stopped at n = {n}; with --checkpoints, a table can go on")
    return {key: result[key] for key in IDENTITY} | times | {"runs": 1}


def markdown_line(row: Json) -> str:
    if "unit_seconds" in row:
        times = f"| | | {row['unit_seconds']:,.1f} (sum of unit times)"
    else:
        times = "{runs} | {threads} | {seconds:,.3f} | {cpu_seconds:,.3f}".format_map(row)
    return f"| {row['n']} | {int(row['count']):,} | {row['check']} | {row['engine']} | {times} |"


def main() -> None:
    options = parser(__doc__, "table.json")
    options.add_argument("--n", type=sizes, default=sizes("0..20"), help="default: 0..20")
    options.add_argument("--threads", type=positive, help="default: every CPU")
    options.add_argument(
        "--checkpoints",
        metavar="DIRECTORY",
        type=Path,
        help="keep qN.ckpt for each board here, and go on from those that exist",
    )
    options.add_argument(
        "--finished",
        metavar="CHECKPOINT",
        type=Path,
        action="append",
        default=[],
        help="the checkpoint of a finished count of a whole board; may be repeated",
    )
    flags = options.parse_args()

    rows = [checkpoint_row(flags.nq_par, checkpoint) for checkpoint in flags.finished]
    finished = {row["n"]: row for row in rows}
    report = Report(
        flags,
        "Each board was counted once. Times run from the start of the process to its end, summed "
        "over its runs. unit_seconds is instead the sum of each unit's elapsed time on its thread.",
    )
    lines = [
        "| n | count | check | engine | runs | threads | seconds | CPU seconds |",
        "|--:|--:|---|---|--:|--:|--:|--:|",
    ]
    print(*lines, sep="\n")
    for n in sorted({*flags.n, *finished}):
        row = finished.get(n) or counted_row(flags.nq_par, n, flags.threads, flags.checkpoints)
        report.add(row)
        lines.append(markdown_line(row))
        print(lines[-1], flush=True)
        flags.output.with_suffix(".md").write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main()
