"""Times jobs as whole processes, taking turns so that each meets the same machine."""

import csv
import hashlib
import itertools
import os
import statistics
import subprocess
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

WORK = Path("target/bench").resolve()
KEPT_LINES = 10_000


@dataclass(frozen=True)
class Step:
    command: Sequence[str | Path]
    stdin: Path = Path(os.devnull)


@dataclass(frozen=True)
class Job:
    steps: Sequence[Step]
    # The columns of the last step's CSV that make its answer; none means each line as it is.
    columns: Sequence[str] = ()
    # Removed before each run, and not timed.
    fresh: Path | None = None


@dataclass
class Result:
    times: list[float] = field(default_factory=list)
    megabytes: float = 0
    answer: list[str] = field(default_factory=list)

    @property
    def seconds(self) -> float:
        return statistics.median(self.times)


def condensed(lines: Iterator[str]) -> list[str]:
    """A long answer ends in a digest of its rest, as a child's peak memory would include this process's."""
    first, rest = list(itertools.islice(lines, KEPT_LINES)), hashlib.sha256()
    for line in lines:
        rest.update(f"{line}\n".encode())
    return first if len(first) < KEPT_LINES else [*first, rest.hexdigest()]


def run_once(job: Job, result: Result) -> None:
    if job.fresh:
        job.fresh.unlink(missing_ok=True)
    seconds, output, errors = 0.0, WORK / "stdout", WORK / "stderr"
    for step in job.steps:
        with step.stdin.open("rb") as stdin, output.open("wb") as stdout, errors.open("wb") as stderr:
            start = time.perf_counter()
            process = subprocess.Popen(step.command, stdin=stdin, stdout=stdout, stderr=stderr, cwd=WORK)
            _, status, usage = os.wait4(process.pid, 0)
            seconds += time.perf_counter() - start
        if status or "unchecked" in errors.read_text().lower():
            raise SystemExit(f"{step.command} failed or went unchecked:\n{errors.read_text()}")
        result.megabytes = max(result.megabytes, usage.ru_maxrss * 1024 / 1e6)
    result.times.append(seconds)
    with output.open() as file:
        lines = (line.rstrip("\n") for line in file)
        rows = (",".join(row[column] for column in job.columns) for row in csv.DictReader(lines))
        result.answer = condensed(rows if job.columns else lines)


def race(jobs: Sequence[Job], runs: int) -> list[Result]:
    results = [Result() for _ in jobs]
    for _ in range(runs):
        for job, result in zip(jobs, results, strict=True):
            run_once(job, result)
    return results


def answer(job: Job) -> list[str]:
    return race([job], 1)[0].answer


def confirm_same(what: str, answers: Sequence[list[str]]) -> None:
    if not answers[0] or any(other != answers[0] for other in answers):
        raise SystemExit(f"{what}: the answers are empty or differ: {[lines[:3] for lines in answers]}")
