"""The accelerators against the plain pass, on clusters that stay full for hundreds of jobs.

The naive model's scenarios are too short for an index to forget a query.
CROWDED_SEEDS=200 tries more scenarios than usual.
"""

import json
import math
import os
import random

import pytest

NODE_GPUS = 8
JOBS = 200
QUEUES = ["best_effort", "best_effort", "backfill", "intelligent", "fair", "fifo"]
EVENTS = [
    {"pool": "p", "failures": {"mtbf": "1d", "repair": "1h"}},
    {"at": "2h", "quota": "a0", "gpus": NODE_GPUS},
]
ATTEMPTS = "select job, attempt, start, finish, outcome, preempted_by, rule from attempts"


def draw_rules(draw, is_team, is_fair, reclaiming):
    rules = {}
    if draw.random() < reclaiming:
        rules["reclaim"] = {"only_lower": draw.random() < 0.15}
    if is_team and draw.random() < 0.6:
        rules["same_level"] = {"priority": "7-9", "victim_priority": "1-3"}
    if not is_team and draw.random() < 0.6:
        rules["child_level"] = {"victim_priority": "1-3"}
    if draw.random() < 0.4:
        rules["within_quota"] = {"priority": draw.choice([9, "4-9"])}
    if is_fair:
        rules["fair_share"] = {}
    return rules


def draw_module(draw):
    rare = {"spot": "allowed", "min_runtime": "10m", "grace": "2m", "preemptible": False}
    drawn = {key: value for key, value in rare.items() if draw.random() < 0.25}
    return {"checkpoint": "10m", "on_preempt": "requeue", **drawn}


def draw_scenario(draw, seed):
    is_fair, has_cpus = seed % 3 == 1, seed % 4 == 2
    reclaiming = draw.choice([0, 0.6, 1, 1])
    queue = QUEUES[seed % len(QUEUES)]

    def quota(name, gpus, **more):
        return {
            "name": name,
            "gpus": gpus,
            "borrow": draw.choice([gpus // 4, gpus, "unlimited"]),
            "lend": draw.choice(["100%", "100%", "75%"]),
            "queue": queue,
            "preemption": draw_rules(draw, "children" not in more, is_fair, reclaiming),
            **more,
        }

    departments = [
        quota(d, 6 * NODE_GPUS, children=[quota(f"{d}{t}", 2 * NODE_GPUS) for t in range(3)])
        for d in "ab"
    ]
    return {
        "duration": "10h",
        "pools": [
            {"name": "p", "nodes": 12, "gpus_per_node": NODE_GPUS}
            | ({"cpus_per_node": 96} if has_cpus else {})
        ],
        "quotas": departments,
        "scheduler": {"fair_share": {"half_life": "2h"}, "reserve_after": "1h"} if is_fair else {},
        "modules": {module: draw_module(draw) for module in ("DLC", "DSW")},
        "events": draw.sample(EVENTS, draw.choice([0, 0, 1, 2])),
        "workloads": [{"trace": "jobs.csv"}],
    }


def draw_trace(draw):
    sizes = [0.25, 0.5, 1, 1, 1, 1, 2, 2, 3, 4, 8, 8, 11, 16]
    quotas = ["a", "b"] + [f"{d}{t}" for d in "ab" for t in range(3)] * 5
    rows = ["name,gpus,submit,duration,quota,priority,user,cpus_per_gpu,module"]
    clock_s = 0
    for number in range(JOBS):
        clock_s += 60 * draw.choice([0, 1, 2, 3])
        duration_s = math.ceil(draw.lognormvariate(math.log(1800), 1))
        rows.append(
            f"j{number},{draw.choice(sizes)},{clock_s},{duration_s},{draw.choice(quotas)},"
            f"{draw.randint(1, 9)},u{draw.randrange(3)},{draw.choice([4, 8, 12])},"
            + draw.choice(["DLC", "DLC", "DSW"])
        )
    return "\n".join(rows) + "\n"


@pytest.mark.many_runs
@pytest.mark.parametrize("seed", range(int(os.environ.get("CROWDED_SEEDS", "12"))))
def test_the_accelerators_change_no_attempt(quotasim, seed):
    draw = random.Random(seed)
    quotasim.write("s.yaml", json.dumps(draw_scenario(draw, seed)))
    quotasim.write("jobs.csv", draw_trace(draw))
    for mode in ("off", "on"):
        quotasim("run", "s.yaml", "--db", f"{mode}.db", env=os.environ | {"QUOTASIM_ACCEL": mode})
    plain = sorted(quotasim.query(ATTEMPTS, "off.db"))
    assert len(plain) > JOBS / 2
    assert sorted(quotasim.query(ATTEMPTS, "on.db")) == plain
