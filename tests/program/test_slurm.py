"""The Slurm scheduler's rules, each on a few jobs whose starts are worked out from the manual."""

import json

import pytest


def job(name, gpus, duration, submit=0, **keys):
    return {"name": name, "gpus": gpus, "duration": duration, "submit": submit, **keys}


def write(quotasim, jobs, nodes=1, quotas=None, **scheduler):
    scenario = {
        "pools": [{"name": "gpu", "nodes": nodes, "gpus_per_node": 8}],
        "scheduler": {"kind": "slurm", "submit_delay": 0, **scheduler},
        "quotas": quotas or [{"name": "lab"}],
        "workloads": jobs,
    }
    return quotasim.write("s.yaml", json.dumps(scenario))


def starts(quotasim, *words):
    quotasim("run", "s.yaml", *words)
    return dict(quotasim.query("SELECT job, max(start) FROM attempts GROUP BY job"))


def test_backfill_goes_by_time_limits(quotasim):
    jobs = [
        job("first", 4, 600, max_runtime=600),
        job("large", 8, 100, 1, max_runtime=600),
        job("long", 4, 10, 2, max_runtime=900),
        job("short", 4, 10, 3, max_runtime=300),
    ]
    write(quotasim, jobs)
    assert starts(quotasim) == {"first": 0, "short": 30, "large": 600, "long": 700}
    story = quotasim("explain", "s.yaml", "long").stdout
    assert "(Priority) it is behind large" in story
    assert "(Resources)" in quotasim("explain", "s.yaml", "large").stdout


def test_a_job_over_a_limit_blocks_nobody(quotasim):
    quotas = [{"name": "a", "gpus": 4}, {"name": "b", "gpus": 4}]
    jobs = [
        job("a1", 4, 100, quota="a"),
        job("a2", 4, 9, 1, quota="a"),
        job("b1", 4, 9, 2, quota="b"),
    ]
    write(quotasim, jobs, quotas=quotas, backfill="off")
    assert starts(quotasim) == {"a1": 0, "a2": 100, "b1": 2}
    assert "AssocGrpGRES" in quotasim("explain", "s.yaml", "a2").stdout


@pytest.mark.parametrize(
    ("account_limit", "qos_limit", "at_once"),
    [
        ({"jobs": 1}, {"total": {"jobs": 3}}, 3),
        ({"jobs": 1}, {"per_user": {"jobs": 3}}, 1),
        ({"jobs": 1}, {"per_account": {"jobs": 3}}, 1),
        ({"per": "user", "jobs": 1}, {"total": {"jobs": 3}}, 1),
        ({"per": "user", "jobs": 1}, {"per_user": {"jobs": 3}}, 3),
        ({"per": "user", "jobs": 1}, {"per_account": {"jobs": 3}}, 3),
        ({"per": "user", "gpus": 1}, {"total": {"gpus": 3}}, 3),
        ({"per": "user", "gpus": 1}, {"per_user": {"gpus": 3}}, 1),
    ],
)
def test_which_limits_of_a_qos_replace_those_of_an_account(
    quotasim, account_limit, qos_limit, at_once
):
    quotas = [{"name": "lab", "limits": [account_limit]}]
    jobs = [job("j", 1, 100, user="ann", count=4)]
    write(quotasim, jobs, quotas=quotas, qos=[{"name": "normal", **qos_limit}])
    assert list(starts(quotasim).values()).count(0) == at_once


@pytest.mark.parametrize(
    ("mode", "start", "outcome"), [("requeue", 180, "completed"), ("cancel", 0, "preempted")]
)
def test_preemption_by_qos(quotasim, mode, start, outcome):
    qos = [{"name": "low"}, {"name": "high", "preempt": ["low"]}]
    jobs = [job("victim", 8, 500, qos="low"), job("urgent", 8, 20, 31, qos="high")]
    write(quotasim, jobs, qos=qos, preemption="on")
    got = starts(quotasim, "--set", f"scheduler.preemption.mode={mode}")
    assert got == {"victim": start, "urgent": 31}
    assert quotasim.query("SELECT outcome FROM jobs WHERE preemptions = 1") == [(outcome,)]


def test_a_higher_tier_goes_first_within_its_own_nodes(quotasim):
    partitions = [{"name": "batch"}, {"name": "debug", "nodes": ["gpu:1-1"]}]
    jobs = [job("full", 16, 100), job("early", 16, 50, 1), job("late", 8, 9, 2, partition="debug")]
    write(quotasim, [*jobs, job("wide", 16, 9, partition="debug")], 2, partitions=partitions)
    got = starts(quotasim, "--set", "scheduler.partitions.debug.tier=2")
    assert got == {"full": 0, "late": 100, "early": 109}


@pytest.mark.parametrize(("grace", "start"), [(0, 31), (60, 91)])
def test_a_higher_tier_preempts_after_the_grace_of_the_lower(quotasim, grace, start):
    partitions = [{"name": "low", "grace": grace}, {"name": "high", "tier": 2}]
    jobs = [job("victim", 8, 500, partition="low"), job("urgent", 8, 20, 31, partition="high")]
    write(quotasim, jobs, partitions=partitions, preemption={"by": "partition", "mode": "cancel"})
    assert starts(quotasim) == {"victim": 0, "urgent": start}


@pytest.mark.parametrize(
    ("priority", "order"),
    [
        ({"age": 0}, ["medium", "small", "large"]),
        ({"job_size": 1000}, ["large", "medium", "small"]),
        ({"job_size": 1000, "favor_small": True}, ["small", "medium", "large"]),
        ({"partition": 1000}, ["small", "large", "medium"]),
    ],
)
def test_the_weights_of_size_and_partition_set_the_order(quotasim, priority, order):
    """No two of the three fit in the five nodes together."""
    partitions = [{"name": f"p{number}", "priority": number} for number in (1, 2, 3)]
    jobs = [
        job("full", 40, 100, partition="p1"),
        job("medium", 32, 10, 1, partition="p1"),
        job("small", 24, 10, 2, partition="p3"),
        job("large", 40, 10, 3, partition="p2"),
    ]
    write(quotasim, jobs, 5, partitions=partitions, priority=priority)
    assert starts(quotasim) == {"full": 0, **dict(zip(order, (100, 110, 120), strict=True))}


@pytest.mark.parametrize(("weight", "first"), [(1, "b"), (10, "a")])
def test_billing_weighs_the_use_that_fair_share_counts(quotasim, weight, first):
    """User a holds 6 GPUs at a weight of 1, and user b holds 2 at `weight`."""
    partitions = [
        {"name": "plain", "billing": {"gpus": 1}},
        {"name": "dear", "billing": {"gpus": weight}},
    ]
    jobs = [
        job("used-a", 6, 400, user="a", partition="plain"),
        job("used-b", 2, 400, user="b", partition="dear"),
        job("a", 8, 9, 1, user="a", partition="plain"),
        job("b", 8, 9, 1, user="b", partition="plain"),
    ]
    write(quotasim, jobs, partitions=partitions, priority={"fair_share": 1000})
    assert starts(quotasim)[first] == 400


def test_fair_share_puts_the_lighter_user_first(quotasim):
    jobs = [job("used", 8, 400, user="a"), job("a", 8, 9, 1, user="a"), job("b", 8, 9, 2, user="b")]
    write(quotasim, jobs, priority={"fair_share": 1000})
    assert starts(quotasim) == {"used": 0, "b": 400, "a": 409}


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"qos": "gold"}, 'no QOS named "gold"'),
        ({"spot": "only"}, "cannot honour"),
        ({"gpus": 0.5}, "whole GPUs"),
    ],
)
def test_refusals(quotasim, keys, words):
    assert words in quotasim.refusal("check", write(quotasim, [{**job("x", 1, 9), **keys}]))
