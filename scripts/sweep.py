#!/usr/bin/env python3
"""Keeps the best of several runs of `nq-par bench` in a file, from which charts.py draws.

    scripts/sweep.py                          1, 2, 4, ... threads, up to every CPU
    scripts/sweep.py --n 22 --threads 1 32 64

To see only the figures, run `nq-par bench` itself.
"""

import json

from measuring import Report, Started, parser, positive


def main() -> None:
    options = parser(__doc__, "sweep.json")
    options.add_argument("--n", type=positive, default=20, help="default: 20")
    options.add_argument(
        "--threads",
        type=positive,
        nargs="+",
        help="one thread is always measured, since speed-ups are relative to it",
    )
    options.add_argument("--engine", default="auto", help="default: auto")
    options.add_argument("--rounds", type=positive, default=3, help="default: 3")
    flags = options.parse_args()

    bench = [flags.nq_par, "bench", str(flags.n), "--engine", flags.engine, "-q", "--format=json"]
    if flags.threads:
        bench += ["--threads", ",".join(map(str, [1, *flags.threads]))]
    outputs = [Started(bench).finish().output.splitlines() for _ in range(flags.rounds)]
    fastest = [
        min(map(json.loads, lines), key=lambda row: row["seconds"])
        for lines in zip(*outputs, strict=True)
    ]

    report = Report(flags, f"The fastest of {flags.rounds} runs of `nq-par bench`.", n=flags.n)
    print("threads   seconds  CPU seconds  speed-up")
    for row in fastest:
        seconds, cpu_seconds = row["seconds"], row["core_seconds"]
        speed_up = fastest[0]["seconds"] / seconds
        report.add(
            {key: row[key] for key in ("threads", "engine", "simd", "check", "seconds")}
            | {"cpu_seconds": cpu_seconds, "speed_up": speed_up}
        )
        print(f"{row['threads']:7} {seconds:9.3f} {cpu_seconds:12.3f} {speed_up:9.2f}")


if __name__ == "__main__":
    main()
