"""The command `rank` on two cores against one, on Linux: python -m benchmarks.cores [ROUNDS]"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

from benchmarks.targets import holds

TARGET, ROUNDS = 0.65, 3
RULE = "impulse-response"  # that makes the data, in the default design
_PROGRAM = sys.executable, str(Path(__file__).parents[1] / "main.py")


def _run(cores: list[int], *arguments: str) -> tuple[float, bytes]:
    """The seconds from the program's start to its end, and what it printed."""
    began = perf_counter()
    printed = subprocess.run(
        [*_PROGRAM, *arguments],
        preexec_fn=lambda: os.sched_setaffinity(0, cores),
        capture_output=True,
        check=True,
    ).stdout
    return perf_counter() - began, printed


def uses_two_cores(rounds: int = ROUNDS) -> bool:
    if len(cores := sorted(os.sched_getaffinity(0))) < 2:
        sys.exit("This needs two cores.")
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "synthetic.csv")
        data.write_bytes(_run(cores, "generate", "--rule", RULE)[1])
        runs = [_run(cores[:count], "rank", str(data)) for count in (1, 2) * rounds]
    seconds, tables = zip(*runs, strict=True)
    assert len(set(tables)) == 1, "The numbers differ."
    one, two = median(seconds[::2]), median(seconds[1::2])
    print(f"rank: {one:.1f} s on one core, {two:.1f} s on two")
    return holds("times one core", two / one, most=TARGET)


if __name__ == "__main__":
    sys.exit(int(not uses_two_cores(*map(int, sys.argv[1:]))))
