#!/usr/bin/env python3
"""Counts a range of boards and makes the results table, as JSON and as Markdown beside it.

    scripts/table.py --n 0..22
    scripts/table.py --n 0..22 --finished q23.checkpoint

A size that has a finished checkpoint is taken from it and not counted again.
"""

from pathlib import Path

from measuring import Json, Report, parser, positive, run_for_json, sizes, unit_seconds


def counted_row(nq_par: str, n: int, threads: int | None) -> Json:
    chosen = [] if threads is None else ["--threads", threads]
    result, run = run_for_json(nq_par, "--n", n, "--no-checkpoint", *chosen)
    row = {key: result[key] for key in ("n", "count", "check", "engine", "simd", "threads")}
    return row | {"seconds": run.seconds, "cpu_seconds": run.cpu_seconds}


def finished_row(nq_par: str, checkpoint: Path) -> Json:
    """A checkpoint may span many runs, so its only time is the sum of its units' times."""
    result, _ = run_for_json(nq_par, "merge", checkpoint)
    row = {key: result[key] for key in ("n", "count", "check", "engine")}
    return row | {"checkpoint": checkpoint.name, "cpu_seconds": sum(unit_seconds(checkpoint))}


def markdown_line(row: Json) -> str:
    if "checkpoint" in row:
        times = f"| | {row['cpu_seconds']:,.0f}, summed over the units of {row['checkpoint']}"
    else:
        times = f"{row['threads']} | {row['seconds']:,.3f} | {row['cpu_seconds']:,.3f}"
    return f"| {row['n']} | {int(row['count']):,} | {row['check']} | {row['engine']} | {times} |"


def main() -> None:
    options = parser(__doc__, "table.json")
    options.add_argument("--n", type=sizes, default=sizes("0..20"), help="default: 0..20")
    options.add_argument("--threads", type=positive, help="default: every CPU")
    options.add_argument(
        "--finished",
        metavar="CHECKPOINT",
        type=Path,
        action="append",
        default=[],
        help="the checkpoint of a finished count of a whole board; may be repeated",
    )
    flags = options.parse_args()

    rows = [finished_row(flags.nq_par, checkpoint) for checkpoint in flags.finished]
    finished = {row["n"]: row for row in rows}
    report = Report(flags, "One run for each n, timed from the start of the process to its end.")
    lines = [
        "| n | count | check | engine | threads | seconds | CPU seconds |",
        "|--:|--:|---|---|--:|--:|--:|",
    ]
    print(*lines, sep="\n")
    for n in sorted({*flags.n, *finished}):
        row = finished.get(n) or counted_row(flags.nq_par, n, flags.threads)
        report.add(row)
        lines.append(markdown_line(row))
        print(lines[-1], flush=True)
        flags.output.with_suffix(".md").write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main()
