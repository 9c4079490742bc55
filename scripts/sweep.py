#!/usr/bin/env python3
"""Counts one board on more and more threads, to show how well this machine scales.

    scripts/sweep.py                          1, 2, 4, ... threads, up to every CPU
    scripts/sweep.py --n 22 --threads 1 32 64

Pick an n that takes a second or more on the most threads. Where the CPU time grows with the
threads, they share something: a core, a cache, the memory bus or the power budget.
"""

from measuring import Report, available_cpus, parser, positive, run_for_json


def doubling_up_to(limit: int) -> list[int]:
    return [1 << power for power in range(limit.bit_length())] + [limit]


def main() -> None:
    options = parser(__doc__, "sweep.json")
    options.add_argument("--n", type=positive, default=20, help="default: 20")
    options.add_argument(
        "--threads",
        type=positive,
        nargs="+",
        default=doubling_up_to(available_cpus()),
        help="one thread is always measured, since speed-ups are relative to it",
    )
    options.add_argument("--engine", default="auto", help="default: auto")
    options.add_argument("--rounds", type=positive, default=3, help="default: 3")
    flags = options.parse_args()

    report = Report(
        flags,
        f"The fastest of {flags.rounds} runs for each number of threads, start-up included.",
        n=flags.n,
    )
    count = ["--n", flags.n, "--engine", flags.engine, "--no-checkpoint"]
    print("threads   seconds  CPU seconds  speed-up")
    one_thread = None
    for threads in sorted({1, *flags.threads}):
        runs = [run_for_json(flags.nq_par, *count, "-t", threads) for _ in range(flags.rounds)]
        result, run = min(runs, key=lambda pair: pair[1].seconds)
        one_thread = one_thread or run.seconds
        speed_up = one_thread / run.seconds
        report.add(
            {key: result[key] for key in ("threads", "engine", "simd", "check")}
            | {"seconds": run.seconds, "cpu_seconds": run.cpu_seconds, "speed_up": speed_up}
        )
        print(f"{threads:7} {run.seconds:9.3f} {run.cpu_seconds:12.3f} {speed_up:9.2f}", flush=True)


if __name__ == "__main__":
    main()
