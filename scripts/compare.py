#!/usr/bin/env python3
"""Times nq-par beside other N-Queens counters, and checks every answer.

On a shared machine one program's time can move by tens of percent. So each pair is started
together on one core, where both meet the same conditions, and their CPU times are compared.

    scripts/compare.py --counter textbook 14..16 './textbook {n}' \\
                       --counter 'nq-par backtrack' 14..18 '{nq-par} {n} -t 1 --engine backtrack'

A counter should use one thread, exit 0 and print Q(n) somewhere on its standard output.
Pinning needs Linux and taskset.
"""

import argparse
import re
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from measuring import (
    Json,
    Report,
    Run,
    Started,
    finish_all,
    parser,
    positive,
    published_counts,
    sizes,
)


@dataclass(frozen=True)
class Counter:
    name: str
    template: str
    nq_par: str

    def command(self, n: int) -> list[str]:
        words = shlex.split(self.template)
        return [word.replace("{n}", str(n)).replace("{nq-par}", self.nq_par) for word in words]

    def shown(self, n: int) -> str:
        """The command without the program's directory, which means nothing to another reader."""
        program, *arguments = self.command(n)
        return shlex.join([Path(program).name, *arguments])


def check_answer(counter: Counter, run: Run, n: int, count: int) -> None:
    without_separators = re.sub(r"(?<=\d)[,_](?=\d{3})", "", run.output)
    if str(count) not in re.findall(r"\d+(?:\.\d+)?", without_separators):
        sys.exit(f"{counter.name} did not print Q({n}) = {count}. It printed:\n{run.output}")


def time_pair(
    pair: tuple[Counter, Counter], n: int, count: int, flags: argparse.Namespace
) -> list[tuple[float, float]]:
    """The CPU seconds of both, for each round."""
    rounds: list[tuple[float, float]] = []
    while not rounds or (len(rounds) < flags.rounds and sum(map(sum, rounds)) < flags.seconds):
        runs = finish_all([Started(counter.command(n), flags.core) for counter in pair])
        for counter, run in zip(pair, runs, strict=True):
            check_answer(counter, run, n, count)
        rounds.append((runs[0].cpu_seconds, runs[1].cpu_seconds))
    return rounds


def summarise(pair: tuple[Counter, Counter], n: int, rounds: list[tuple[float, float]]) -> Json:
    baseline, counter = pair
    ratios = [theirs / ours for ours, theirs in rounds]
    return {
        "n": n,
        "counter": counter.name,
        "command": counter.shown(n),
        "cpu_seconds": median(theirs for _, theirs in rounds),
        "baseline": baseline.name,
        "baseline_command": baseline.shown(n),
        "baseline_cpu_seconds": median(ours for ours, _ in rounds),
        "ratio": median(ratios),
        "ratios": ratios,
    }


def read_flags() -> tuple[argparse.Namespace, list[tuple[Counter, range]]]:
    flags = parser(__doc__, "compare.json")
    flags.add_argument(
        "--counter",
        nargs=3,
        metavar=("NAME", "SIZES", "COMMAND"),
        action="append",
        required=True,
        help="in COMMAND, {n} stands for the size and {nq-par} for that program; may be repeated",
    )
    flags.add_argument(
        "--baseline",
        nargs=2,
        metavar=("NAME", "COMMAND"),
        default=["nq-par", "{nq-par} {n} --threads 1 --quiet --no-checkpoint"],
        help="what each counter is paired with; default: nq-par on one thread",
    )
    flags.add_argument("--core", type=int, default=0, help="the core of both; default: 0")
    flags.add_argument("--rounds", type=positive, default=5, help="most rounds a pair; default: 5")
    flags.add_argument(
        "--seconds",
        type=float,
        default=3,
        help="start no further round once a pair has used this much CPU; default: 3",
    )
    given = flags.parse_args()
    try:
        counters = [(Counter(name, run, given.nq_par), sizes(n)) for name, n, run in given.counter]
    except argparse.ArgumentTypeError as error:
        flags.error(str(error))
    largest = max(published_counts())
    if any(wanted[-1] > largest for _, wanted in counters):
        flags.error(f"answers can be checked only up to n = {largest}")
    return given, counters


def main() -> None:
    flags, counters = read_flags()
    name, template = flags.baseline
    baseline = Counter(name, template, flags.nq_par)
    counts = published_counts()
    report = Report(
        flags,
        "Each pair was started together on one core, and both printed the published count. "
        "A ratio is the counter's CPU time over the baseline's; the median round is reported.",
    )
    for counter, wanted in counters:
        pair = (baseline, counter)
        for n in wanted:
            row = summarise(pair, n, time_pair(pair, n, counts[n], flags))
            report.add(row)
            print(
                f"n = {n}: {counter.name} {row['cpu_seconds']:.3f} s, "
                f"{baseline.name} {row['baseline_cpu_seconds']:.3f} s, ratio {row['ratio']:.2f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
