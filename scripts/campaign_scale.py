#!/usr/bin/env python3
"""Times how soon a run of a very large campaign starts counting, and how soon `status` answers.

The campaign is synthetic: its files hold made-up counts for all but the end of the plan. The run is
of the last shard, on one thread. Its memory is its peak up to its first report of progress, less
that of the same run in a campaign that holds nothing. Only Linux tells that peak.
"""

import json
import re
import subprocess
import tempfile
import time
from pathlib import Path

import measuring

# As many digits as a real unit of n = 30 has, and about its time in milliseconds.
MADE_UP_COUNT = 263_000_000_000_000
MADE_UP_MILLISECONDS = 142_000


def write_files(directory: Path, header: list[str], files: int) -> int:
    """Fills all but the last fiftieth of the plan, in so many files. Gives the units in them."""
    units = measuring.planned_units(header) * 49 // 50
    for index in range(files):
        entries = [
            f"asked shard={index + 1}/{files} campaign",
            f"run 2026-01-01T00:00:00Z 0.1.0 node{index} avx2 64 0 A Made-Up CPU",
        ]
        own = range(units * index // files, units * (index + 1) // files)
        entries += [f"{unit} {MADE_UP_COUNT + unit} {MADE_UP_MILLISECONDS}" for unit in own]
        measuring.write_checkpoint(directory / f"count-{index + 1}.ckpt", header, entries)
    return units


def start_counting(nq_par: str, directory: Path, shards: int) -> tuple[float, float]:
    """The seconds until a run first reports progress, and its peak memory by then, in MiB."""
    command = [nq_par, "--campaign", str(directory), "--shard", f"{shards}/{shards}"]
    command += ["--threads", "1", "--progress", "json"]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as run:
        assert run.stderr
        json.loads(run.stderr.readline())
        seconds = time.perf_counter() - started
        status = Path(f"/proc/{run.pid}/status").read_text("utf-8")
        run.kill()
    return seconds, int(re.findall(r"VmHWM:\s*(\d+) kB", status)[0]) / 1024


def main() -> None:
    flags = measuring.parser(__doc__, "campaign.json")
    flags.add_argument("--n", type=measuring.positive, default=30, help="default: 30")
    flags.add_argument("--files", type=measuring.positive, nargs="+", default=[1000, 10000])
    arguments = flags.parse_args()
    nq_par = arguments.nq_par
    report = measuring.Report(arguments, " ".join(str(__doc__).split()), n=arguments.n)

    for files in arguments.files:
        with tempfile.TemporaryDirectory() as name:
            directory = Path(name)
            measuring.Started([nq_par, str(arguments.n), "--campaign", name, "--begin"]).finish()
            header = measuring.read_header(next(directory.glob("*.ckpt")))
            _, memory_when_empty = start_counting(nq_par, directory, files)
            units = write_files(directory, header, files)

            seconds, memory = start_counting(nq_par, directory, files)
            status = measuring.Started([nq_par, "status", name]).finish()
            missing = measuring.Started([nq_par, "status", name, "--missing", str(files)]).finish()
        row = {
            "files": files,
            "units": units,
            "seconds_to_start": seconds,
            "mebibytes_beyond_an_empty_campaign": memory - memory_when_empty,
            "mebibytes_in_all": memory,
            "status_seconds": status.seconds,
            "status_lines": len(status.output.splitlines()),
            "missing_seconds": missing.seconds,
        }
        report.add(row)
        print(json.dumps(report.rows[-1]))


if __name__ == "__main__":
    main()
