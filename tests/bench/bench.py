"""bench.py PROGRAM BARE_LOOP FOLDER [PART]...: print the benchmark's tables, as Markdown."""

import json
import math
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import loads
from loads import BACKLOG, BUSY, FIFO, FRACTIONS, GANGS, HALVES, POLICY, WIDE, Load
from timing import Command, Timing, side_by_side

MILLION = 1_000_000
FULL_JOBS = 200_000


@dataclass(frozen=True)
class Bench:
    program: Path
    bare_loop: Path
    folder: Path

    @property
    def database(self) -> Path:
        return self.folder / "bench.db"

    def run(self, load: Load, jobs: int, *more: str) -> Command:
        return [self.program, "run", loads.scenario(self.folder, load, jobs), "--no-db", *more]

    def saved(self, load: Load, jobs: int) -> Command:
        return [*self.run(load, jobs)[:-1], "--db", self.database]

    def time(self, commands: dict[str, Command], rounds: int = 5) -> dict[str, Timing]:
        return side_by_side(commands, self.database, rounds)


@dataclass(frozen=True)
class FullLoad:
    command: Callable[[int], Command]  # for so many jobs
    most: float | None  # the target, as a multiple of the time of `policy`
    formed_jobs: int = 100_000  # by which its backlog has formed


def head(*titles: str) -> None:
    print("\n| " + " | ".join(titles) + " |\n|" + "---|" * len(titles))


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def judged(
    name: str, timing: Timing, base: Timing, base_name: str, most: float | None, *more: str
) -> None:
    ratio = timing.seconds / base.seconds
    verdict = f"{most:g} x" + (", missed" if ratio > most else "") if most else ""
    row(name, f"{timing.seconds:.2f} s", f"{ratio:.1f} x {base_name}", verdict, *more)


def output_of(command: Command) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def baselines(bench: Bench) -> None:
    """The same jobs through all three, which must agree on the mean wait."""
    trace = loads.trace(bench.folder, FIFO, MILLION)
    model = Path(__file__).with_name("simpy_model.py")
    commands: dict[str, Command] = {
        "bare loop": [bench.bare_loop, str(FIFO.gpus), trace],
        "quotasim": bench.run(FIFO, MILLION, "--json"),
        "SimPy": [sys.executable, model, str(FIFO.gpus), trace],
    }
    wait_s = json.loads(output_of(commands["quotasim"]))["summary"]["mean_wait"]
    for name in ("bare loop", "SimPy"):
        if not math.isclose(float(output_of(commands[name])), wait_s, abs_tol=1e-3):
            sys.exit(f"{name} and quotasim disagree on the mean wait")
    times = bench.time({"SimPy": commands.pop("SimPy")}, rounds=1) | bench.time(commands, 11)
    head("`fifo`, 1M jobs", "Time", "Against the bare loop")
    for name, timing in sorted(times.items(), key=lambda item: item[1]):
        row(name, f"{timing.seconds:.2f} s", f"{timing.seconds / times['bare loop'].seconds:.1f} x")


def targets(bench: Bench) -> None:
    bare: Command = [bench.bare_loop, str(FIFO.gpus), loads.trace(bench.folder, FIFO, MILLION)]
    beside = loads.beside_changing_pools(bench.folder, MILLION)
    short: dict[str, Command] = {
        "bare": bare,
        "fifo": bench.run(FIFO, MILLION),
        "saved": bench.saved(FIFO, MILLION),
        "policy": bench.run(POLICY, MILLION),
        "beside": [bench.program, "run", beside, "--no-db"],
    }
    times = bench.time(short, rounds=11)
    head("Load", "Time", "Ratio", "Target")
    judged("`fifo`, 1M jobs", times["fifo"], times["bare"], "the bare loop", 5)
    judged("the same, saved to SQLite", times["saved"], times["bare"], "the bare loop", 14)
    judged("`policy`, 1M jobs", times["policy"], times["bare"], "the bare loop", 15)
    judged("the same, beside changing pools", times["beside"], times["policy"], "`policy`", 1.1)
    print(f"\nPeak memory on `policy`: {times['policy'].peak_bytes / MILLION:.0f} bytes a job.")


def full_loads(bench: Bench) -> dict[str, FullLoad]:
    def plain(load: Load, *more: str) -> Callable[[int], Command]:
        return lambda jobs: bench.run(load, jobs, *more)

    def queued(queue: str) -> Callable[[int], Command]:
        return plain(BUSY, "--set", f"quotas.company.queue={queue}")

    def written(write: Callable[[int], Path]) -> Callable[[int], Command]:
        return lambda jobs: [bench.program, "run", write(jobs), "--no-db"]

    return {
        "`wide`": FullLoad(plain(WIDE), 3),
        "`busy`": FullLoad(plain(BUSY), 3),
        "`halves`": FullLoad(plain(HALVES), 3),
        "`backlog`": FullLoad(plain(BACKLOG), 4, formed_jobs=30_000),
        "`busy`, `intelligent` queues": FullLoad(queued("intelligent"), 4),
        "`gangs`": FullLoad(plain(GANGS), 6),
        "`busy`, `backfill` queues": FullLoad(queued("backfill"), 6),
        "`fractions`": FullLoad(plain(FRACTIONS), None, formed_jobs=30_000),
        "`shared`": FullLoad(written(partial(loads.with_sharing, bench.folder)), 10),
        "`busy` under `kueue`": FullLoad(
            written(partial(loads.under_kueue, bench.folder, BUSY)), 10
        ),
        "`busy` under `slurm`": FullLoad(
            written(partial(loads.under_slurm, bench.folder, BUSY)), 30
        ),
    }


def full(bench: Bench) -> None:
    """Loads that keep the cluster full, each against as many jobs of `policy`."""
    base = bench.time({"": bench.run(POLICY, FULL_JOBS)})[""]
    head(f"{FULL_JOBS:,} jobs", "Time", "Ratio", "Target")
    row("`policy`", f"{base.seconds:.2f} s", "", "")
    for name, load in full_loads(bench).items():
        timing = bench.time({"": load.command(FULL_JOBS)}, rounds=1)[""]
        judged(name, timing, base, "`policy`", load.most)


def evictions_per_job(timing: Timing) -> float:
    summary = json.loads(timing.output)["summary"]
    return float(summary["preemptions"] / summary["jobs"])


def growth(bench: Bench) -> None:
    """The same loads, with enough jobs for a backlog to form, and with ten times as many."""
    head("Load", "Time", "Ratio", "Target", "Evictions a job", "Bytes a job")
    for name, load in full_loads(bench).items():
        few, many = load.formed_jobs, 10 * load.formed_jobs
        commands = {str(jobs): [*load.command(jobs), "--json"] for jobs in (few, many)}
        small, large = bench.time(commands, rounds=1).values()
        evictions = f"{evictions_per_job(small):.2f}, then {evictions_per_job(large):.2f}"
        memory = f"{large.peak_bytes / many:.0f}"
        judged(f"{name}, {many:,} jobs", large, small, f"{few:,} jobs", 15, evictions, memory)


def split(bench: Bench) -> None:
    def plan(teams: int) -> Command:
        scenario = loads.teams_to_split(bench.folder, teams)
        return [
            bench.program,
            "plan",
            scenario,
            "--split",
            "--goal",
            "p95_wait<30m",
            "--threads",
            "1",
        ]

    times = bench.time({str(teams): plan(teams) for teams in (10, 100, 1000)}, rounds=3)
    head("`plan --split`", "Time", "Ratio", "Target")
    for teams in (100, 1000):
        fewer = teams // 10
        judged(f"{teams:,} teams", times[str(teams)], times[str(fewer)], f"{fewer} teams", 15)


def scale(bench: Bench) -> None:
    head("Load", "Time", "Ratio", "Target")
    for load in (FIFO, POLICY):
        times = bench.time({"1": bench.run(load, MILLION), "10": bench.run(load, 10 * MILLION)}, 3)
        judged(f"`{load.name}`, 10M jobs", times["10"], times["1"], "1M jobs", 13)


def rules(bench: Bench) -> None:
    series = f"{{file: {loads.series(bench.folder).name}, series: any, repeat: true}}"
    settings = {
        "`backfill`": "quotas.company.queue=backfill",
        "`balance`": "quotas.company.queue=balance",
        "`intelligent`": "quotas.company.queue=intelligent",
        "`idlest`": "scheduler.victim_order=idlest",
        "`grace`": "modules.DLC.grace=30s",
        "`spot`": "modules.DLC.spot=allowed",
        "measured series": f"workloads.jobs.utilization={series}",
    }
    head("Setting", "`policy`, 500,000 jobs", "Against 50,000")
    for name, setting in settings.items():
        sizes = {str(jobs): bench.run(POLICY, jobs, "--set", setting) for jobs in (50_000, 500_000)}
        small, large = bench.time(sizes, rounds=1).values()
        row(name, f"{large.seconds:.2f} s", f"{large.seconds / small.seconds:.1f} x")


def others(bench: Bench) -> None:
    sweep: Command = [bench.program, "sweep", loads.scenario(bench.folder, POLICY, 50_000)]
    sweep += ["--vary", "modules.DLC.checkpoint=5m..4h:5m", "--db", bench.database, "--threads"]
    year: Command = [bench.program, "run", loads.tpu_year(bench.folder), "--no-db"]
    times = bench.time({"one": [*sweep, "1"], "two": [*sweep, "2"], "year": year}, rounds=3)
    gain = times["one"].seconds / times["two"].seconds
    head("Work", "Time")
    row("a sweep of 48 runs of 50,000 jobs, one thread", f"{times['one'].seconds:.2f} s")
    row("the same, two threads", f"{times['two'].seconds:.2f} s, {gain:.1f} x as fast")
    row("9,216 TPU chips for a year, 700,000 jobs", f"{times['year'].seconds:.2f} s")
    for jobs in (MILLION // 10, MILLION):
        saved = bench.folder / "saved.db"
        saved.unlink(missing_ok=True)
        output_of([*bench.saved(POLICY, jobs)[:-1], saved])
        timing = bench.time({"": [bench.program, "waste", "--db", saved, "--scope", "workload"]})[
            ""
        ]
        row(f"`waste --scope workload`, {jobs:,} jobs", f"{timing.seconds:.2f} s")


PARTS: dict[str, Callable[[Bench], None]] = {
    part.__name__: part for part in (baselines, targets, full, growth, split, scale, rules, others)
}


def main(program: str, bare_loop: str, folder: str, *parts: str) -> None:
    if unknown := set(parts) - set(PARTS):
        sys.exit(f"no such part: {', '.join(unknown)}; there are {', '.join(PARTS)}")
    Path(folder).mkdir(parents=True, exist_ok=True)
    for part in parts or PARTS:
        PARTS[part](Bench(Path(program), Path(bare_loop), Path(folder)))


if __name__ == "__main__":
    main(*sys.argv[1:])
