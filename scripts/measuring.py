"""What the measuring scripts share: timed runs, checked answers and the machine's description."""

import argparse
import csv
import json
import os
import platform
import re
import signal
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
RESULTS = ROOT / "results"

Json = dict[str, Any]

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)

# The length of a checkpoint's header, whose last line is the checksum of the others.
HEADER_LINES = 10


@dataclass(frozen=True)
class Run:
    """A command that has ended well."""

    output: str
    seconds: float
    cpu_seconds: float


class Started:
    """A command that is running, perhaps pinned to some cores."""

    def __init__(self, command: list[str], *cores: int) -> None:
        self.command = command
        # A file, since a full pipe would stall one command while another is waited for.
        self.output = tempfile.TemporaryFile("w+", errors="replace")  # noqa: SIM115
        pinning = ["taskset", "--cpu-list", ",".join(map(str, cores))] if cores else []
        self.started = time.perf_counter()
        try:
            self.process = subprocess.Popen(pinning + command, stdout=self.output)
        except OSError as error:
            sys.exit(f"cannot run {error.filename}: {error.strerror}")

    def finish(self, may_stop: bool = False, good_statuses: tuple[int, ...] = (0,)) -> Run:
        """A stop signal is passed on to the command, so that it can save and is not left behind."""

        def pass_on(number: int, _frame: object) -> None:
            os.kill(self.process.pid, number)

        handlers = {number: signal.signal(number, pass_on) for number in STOP_SIGNALS}
        _, status, usage = os.wait4(self.process.pid, 0)
        for number, handler in handlers.items():
            signal.signal(number, handler)
        seconds = time.perf_counter() - self.started
        self.process.returncode = os.waitstatus_to_exitcode(status)
        is_stopped = self.process.returncode - 128 in STOP_SIGNALS
        if self.process.returncode not in good_statuses and not (may_stop and is_stopped):
            sys.exit(f"{' '.join(self.command)} ended with status {self.process.returncode}")
        with self.output:
            self.output.seek(0)
            return Run(self.output.read(), seconds, usage.ru_utime + usage.ru_stime)


def finish_all(started: list[Started], good_statuses: tuple[int, ...] = (0,)) -> list[Run]:
    """If one command fails, the others are not left running."""
    try:
        return [command.finish(good_statuses=good_statuses) for command in started]
    finally:
        for command in started:
            command.process.kill()


def run_for_json(nq_par: str, *arguments: object, may_stop: bool = False) -> tuple[Json, Run]:
    """Runs nq-par, which exits 1 and so ends the script if a count fails its check."""
    run = Started([nq_par, *map(str, arguments), "--quiet", "--format", "json"]).finish(may_stop)
    return json.loads(run.output), run


def published_counts() -> dict[int, int]:
    with (ROOT / "data" / "oeis.tsv").open(encoding="utf-8") as table:
        rows = csv.DictReader(table, delimiter="\t")
        return {int(row["n"]): int(row["value"]) for row in rows if row["sequence"] == "A000170"}


def read_header(checkpoint: Path) -> list[str]:
    return checkpoint.read_text("utf-8").splitlines(keepends=True)[:HEADER_LINES]


def planned_units(header: list[str]) -> int:
    return next(int(line.split()[1]) for line in header if line.startswith("units "))


def write_checkpoint(path: Path, header: list[str], entries: Iterable[str]) -> None:
    """Gives each entry its checksum, as docs/checkpoint-format.md defines it."""
    header_checksum = zlib.crc32("".join(header[:-1]).encode())
    lines = (f"{entry} {zlib.crc32(entry.encode(), header_checksum):08x}\n" for entry in entries)
    path.write_text("".join([*header, *lines]), "ascii")


def saved_units(checkpoint: Path) -> dict[int, tuple[int, int]]:
    """The count and the milliseconds of each unit in a checkpoint."""
    entries = re.findall(r"^(\d+) (\d+) (\d+) \w+$", checkpoint.read_text("utf-8"), re.MULTILINE)
    return {int(unit): (int(count), int(taken)) for unit, count, taken in entries}


def unit_seconds(checkpoint: Path) -> list[float]:
    """How long each unit of a checkpoint took on its thread, in the plan's order."""
    return [taken / 1000 for _, (_, taken) in sorted(saved_units(checkpoint).items())]


def sizes(text: str) -> range:
    """Reads `18`, or `16..19` with both ends included."""
    match = re.fullmatch(r"(\d+)(?:\.\.(\d+))?", text)
    if not match or int(match[1]) > int(match[2] or match[1]):
        raise argparse.ArgumentTypeError(f"{text!r} is not a size like 18 or a range like 16..19")
    return range(int(match[1]), int(match[2] or match[1]) + 1)


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def available_cpus() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def describe_machine() -> Json:
    """The hardware and the system. Nothing here names the host or its user."""
    cpuinfo = Path("/proc/cpuinfo")
    first_cpu = cpuinfo.read_text("utf-8").split("\n\n")[0] if cpuinfo.exists() else ""
    fields = dict(re.findall(r"^(.+?)\s*: (.*)$", first_cpu, re.MULTILINE))
    flags = fields.get("flags", fields.get("Features", "")).split()
    return {
        "cpu": fields.get("model name", platform.processor()),
        "cpu_family": fields.get("cpu family"),
        "cpu_model": fields.get("model", fields.get("CPU part")),
        "cpu_mhz": fields.get("cpu MHz"),
        "vector_flags": [flag for flag in flags if flag.startswith(("avx", "asimd"))],
        "virtual": "hypervisor" in flags,
        "cpus": available_cpus(),
        "memory_bytes": os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"),
        "system": f"{platform.system()} {platform.machine()}",
    }


def parser(description: str | None, output: str) -> argparse.ArgumentParser:
    """The flags that every measuring script takes."""
    flags = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    flags.add_argument(
        "--nq-par",
        metavar="PROGRAM",
        default=str(ROOT / "target" / "release" / "nq-par"),
        help="default: the one that `cargo build --release` makes",
    )
    flags.add_argument(
        "--output",
        metavar="FILE",
        type=Path,
        default=RESULTS / output,
        help=f"default: results/{output}",
    )
    return flags


class Report:
    """A JSON file of measurements. It is written after each, so an interruption loses only one."""

    def __init__(self, flags: argparse.Namespace, method: str, **fields: object) -> None:
        self.path: Path = flags.output
        self.rows: list[Json] = []
        self.document = {
            "method": method,
            "program": Started([flags.nq_par, "--version"]).finish().output.strip(),
            "date": datetime.now(timezone.utc).date().isoformat(),
            "machine": describe_machine(),
            **fields,
            "rows": self.rows,
        }
        self.path.parent.mkdir(parents=True, exist_ok=True)

    def add(self, row: Json) -> None:
        self.rows.append({key: significant(value) for key, value in row.items()})
        self.path.write_text(json.dumps(self.document, indent=2) + "\n", "utf-8")


def significant(value: object) -> object:
    """Keeps four digits of a measurement, which is more than any of them repeats to."""
    if isinstance(value, list):
        return [significant(item) for item in value]
    return float(f"{value:.4g}") if isinstance(value, float) else value
