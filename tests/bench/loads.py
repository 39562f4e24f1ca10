"""The benchmark's scenarios. Traces are seeded, and kept in a folder for the next time."""

import json
import math
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Mapping = dict[str, Any]

SHARE_BY_GPUS = {1: 0.60, 2: 0.15, 4: 0.10, 8: 0.10, 16: 0.04, 32: 0.01}
MEDIAN_S = 1800
SIGMA = 1.2
NODE_GPUS = 8
PARENT_SHARE = 0.02  # of the jobs go to a department, and not to one of its teams


@dataclass(frozen=True)
class Load:
    name: str
    nodes: int
    branching: int  # departments, and teams in each; 0 for one queue
    demand: float  # as a share of the GPUs
    fractions: float = 0  # the share of the one-GPU jobs that ask for a part of one
    parts: tuple[float, ...] = (0.25, 0.5)  # which parts those are
    gangs: float = 0  # the share of the jobs that ask for any size up to 128
    has_users: bool = False  # and CPUs

    @property
    def gpus(self) -> int:
        return self.nodes * NODE_GPUS


FIFO = Load("fifo", 512, 0, 0.9)
POLICY = Load("policy", 512, 8, 0.9)
BACKLOG = Load("backlog", 512, 8, 2.0)
BUSY = Load("busy", 512, 8, 1.1)
HALVES = Load("halves", 512, 8, 1.1, fractions=0.5)
FRACTIONS = Load("fractions", 512, 8, 1.5, 1, (0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.75, 0.9))
GANGS = Load("gangs", 512, 8, 1.1, gangs=0.01)
SHARED = Load("shared", 512, 8, 1.1, has_users=True)
WIDE = Load("wide", 10240, 32, 0.9)


def draw_size(load: Load, gpus: int, draw: random.Random) -> float:
    if load.gangs and draw.random() < load.gangs:
        return draw.randint(1, 128)
    if load.fractions and gpus == 1 and draw.random() < load.fractions:
        return draw.choice(load.parts)
    return gpus


def draw_owner(load: Load, gpus: float, draw: random.Random) -> str:
    quota = f"dept{draw.randrange(load.branching)}"
    if draw.random() >= PARENT_SHARE:
        quota += f"-{draw.randrange(load.branching)}"
    cells = f",{quota},{draw.randrange(1, 10)}"
    if load.has_users:
        cpus = draw.choice([4, 8, 8, 12] if gpus >= NODE_GPUS else [4, 8, 12, 24])
        cells += f",{quota}-user{draw.randrange(6)},{cpus}"
    return cells


def trace(folder: Path, load: Load, jobs: int) -> Path:
    path = folder / f"{load.name}-{jobs}.csv"
    if path.exists():
        return path
    draw = random.Random(7)
    whole = draw.choices(list(SHARE_BY_GPUS), list(SHARE_BY_GPUS.values()), k=jobs)
    sizes = [draw_size(load, gpus, draw) for gpus in whole]
    mean_gpus = sum(gpus * share for gpus, share in SHARE_BY_GPUS.items()) * sum(sizes) / sum(whole)
    gap_s = mean_gpus * MEDIAN_S * math.exp(SIGMA * SIGMA / 2) / (load.demand * load.gpus)
    clock_s = 0.0
    with open(path.with_suffix(".part"), "w") as file:
        file.write("name,gpus,submit,duration" + (",quota,priority" if load.branching else ""))
        file.write(",user,cpus_per_gpu\n" if load.has_users else "\n")
        for number, gpus in enumerate(sizes):
            clock_s += gap_s * draw.expovariate(1)
            duration_s = math.ceil(MEDIAN_S * math.exp(draw.gauss(0, SIGMA)))
            owner = draw_owner(load, gpus, draw) if load.branching else ""
            file.write(f"job{number},{gpus},{int(clock_s)},{duration_s}{owner}\n")
    return path.with_suffix(".part").rename(path)


def department(load: Load, number: int) -> Mapping:
    gpus = load.gpus // load.branching
    team = {
        "gpus": gpus // load.branching,
        "borrow": gpus // load.branching,
        "preemption": {
            "same_level": {"priority": "7-9", "victim_priority": "1-3"},
            "within_quota": {"priority": 9},
            "reclaim": "on",
        },
    }
    return {
        "name": f"dept{number}",
        "gpus": gpus,
        "borrow": gpus // 4,
        "preemption": {"child_level": {"victim_priority": "1-3"}, "reclaim": "on"},
        "children": [{"name": f"dept{number}-{i}", **team} for i in range(load.branching)],
    }


def settings(load: Load, trace_name: str) -> Mapping:
    if not load.branching:
        return {
            "quotas": [{"name": "company", "gpus": load.gpus, "queue": "fifo"}],
            "workloads": [{"name": "jobs", "trace": trace_name, "utilization": 60}],
        }
    departments = [department(load, number) for number in range(load.branching)]
    cycle = [{"for": "20m", "gpu": 90}, {"for": "5m", "gpu": 0}, {"for": "10m", "gpu": 40}]
    return {
        "pools": [{"name": "gpu", "nodes": load.nodes, "gpus_per_node": NODE_GPUS}],
        "modules": {"DLC": {"checkpoint": "10m"}},
        "quotas": [{"name": "company", "children": departments}],
        "workloads": [{"name": "jobs", "trace": trace_name, "utilization": cycle}],
    }


def write(path: Path, scenario: Mapping) -> Path:
    path.write_text(json.dumps(scenario))
    return path


def scenario(folder: Path, load: Load, jobs: int) -> Path:
    path = trace(folder, load, jobs)
    return write(path.with_suffix(".yaml"), settings(load, path.name))


def beside_changing_pools(folder: Path, jobs: int) -> Path:
    """The `policy` load, in a scenario that also has a calendar, failures and TPU cubes."""
    changed = settings(POLICY, trace(folder, POLICY, jobs).name)
    nights = {"windows": [{"cron": "0 22 * * *", "duration": "9h"}]}
    changed["pools"] += [
        {"name": "night", "nodes": 12, "gpus_per_node": 1, "availability": nights},
        {"name": "tpu", "type": "tpu7x", "cubes": 4},
    ]
    changed["events"] = [{"pool": "tpu", "failures": {"mtbf": "90d", "repair": "4h"}}]
    for quota in changed["quotas"][0]["children"]:
        for sized in (quota, *quota["children"]):
            sized.update(gpus={"gpu": sized["gpus"]}, borrow={"gpu": sized["borrow"]})
    return write(folder / "beside.yaml", changed)


def under_kueue(folder: Path, load: Load, jobs: int) -> Path:
    """A load's jobs and quotas under Kueue, with the nearest of its preemption policies."""
    changed = settings(load, trace(folder, load, jobs).name)
    changed["scheduler"] = {"kind": "kueue"}
    changed["pools"] = [{"name": "gpu", "gpus": load.gpus}]
    for quota in changed["quotas"][0]["children"]:
        for queue in (quota, *quota["children"]):
            del queue["preemption"]
            queue["kueue"] = {
                "within_cluster_queue": "lower_priority",
                "reclaim_within_cohort": "any",
            }
    return write(folder / f"{load.name}-{jobs}-kueue.yaml", changed)


def under_slurm(folder: Path, load: Load, jobs: int) -> Path:
    """A load's jobs and quotas under Slurm's default timers. Priorities 7-9 may evict 1-3."""
    changed = settings(load, trace(folder, load, jobs).name)
    qos: list[Mapping] = [
        {"name": "low"},
        {"name": "normal", "priority": 1},
        {"name": "high", "priority": 2, "preempt": ["low"]},
    ]
    changed["scheduler"] = {
        "kind": "slurm",
        "priority": {"qos": 10000},
        "preemption": "on",
        "qos": qos,
    }
    by_priority = {str(priority): qos[(priority - 1) // 3]["name"] for priority in range(1, 10)}
    changed["workloads"][0].update(
        columns={"qos": "priority", "priority": "none"}, map={"qos": by_priority}
    )
    for quota in changed["quotas"][0]["children"]:
        for account in (quota, *quota["children"]):
            del account["preemption"]
    return write(folder / f"{load.name}-{jobs}-slurm.yaml", changed)


def with_sharing(folder: Path, jobs: int) -> Path:
    """The `shared` load: fair share, lending, a limit on each user, CPUs and a reservation."""
    changed = settings(SHARED, trace(folder, SHARED, jobs).name)
    changed["pools"][0]["cpus_per_node"] = 96
    changed["scheduler"] = {"fair_share": {"half_life": "1d"}, "reserve_after": "6h"}
    teams = [team for quota in changed["quotas"][0]["children"] for team in quota["children"]]
    for number, team in enumerate(teams):
        team.update(weight=1 + number % 3, lend="75%", limits=[{"per": "user", "gpus": 48}])
        team["preemption"]["fair_share"] = "on"
    return write(folder / f"shared-{jobs}.yaml", changed)


def teams_to_split(folder: Path, teams: int) -> Path:
    """Teams that neither borrow nor preempt, each with 200 jobs, for `plan --split`."""
    draw = random.Random(7)
    rows = ["name,gpus,submit,duration,quota"]
    clock_s = 0.0
    for number in range(200 * teams):
        clock_s += draw.expovariate(3 * teams / 3600)
        duration_s = math.ceil(draw.expovariate(1 / 7200))
        team = draw.randrange(teams)
        rows.append(f"job{number},{draw.choice([1, 2, 4])},{int(clock_s)},{duration_s},t{team}")
    path = folder / f"split-{teams}.csv"
    path.write_text("\n".join(rows) + "\n")
    split = {
        "pools": [{"name": "gpu", "nodes": 5 * teams, "gpus_per_node": NODE_GPUS}],
        "quotas": [{"name": f"t{team}", "gpus": 16} for team in range(teams)],
        "workloads": [{"trace": path.name}],
    }
    return write(path.with_suffix(".yaml"), split)


def series(folder: Path) -> Path:
    """200 measured series, each a day of readings a minute apart."""
    draw = random.Random(7)
    rows = (f"s{s},{60 * t},{draw.randrange(101)}\n" for s in range(200) for t in range(1440))
    path = folder / "series.csv"
    path.write_text("series,time,gpu\n" + "".join(rows))
    return path


def tpu_year(folder: Path) -> Path:
    """9,216 chips for a year, with host failures, reclaim and within_quota."""
    team = {"gpus": "25%", "borrow": "unlimited"}
    rules = {"reclaim": "on", "within_quota": "on"}
    names = [f"team{number}" for number in range(4)]
    shapes = {
        "2x2x1": 40,
        "2x2x2": 20,
        "2x2x4": 15,
        "2x4x4": 10,
        "4x4x4": 10,
        "4x4x8": 4,
        "8x8x8": 1,
    }
    work = {
        "name": "slice",
        "arrivals": {"rate": "80/h"},
        "quota": {"choice": names},
        "priority": {"uniform": [1, 9]},
        "topology": {"choice": shapes},
        "duration": {"lognormal": {"median": "2h", "sigma": 1}},
        "checkpoint": "30m",
        "utilization": 70,
    }
    year = {
        "duration": "365d",
        "pools": [{"name": "tpu", "type": "tpu7x", "cubes": 144, "activation": "30s"}],
        "quotas": [{"name": name, "preemption": rules, **team} for name in names],
        "events": [{"pool": "tpu", "failures": {"mtbf": "90d", "repair": {"exponential": "4h"}}}],
        "workloads": [work],
    }
    return write(folder / "tpu-year.yaml", year)
