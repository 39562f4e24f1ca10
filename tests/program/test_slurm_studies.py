"""`plan` and `compare` under Slurm, where more nodes are not always of use."""

from pathlib import Path

import pytest

SAMPLE = Path(__file__).parents[2] / "scenarios/exports/slurm"

# For nobody to wait, ann needs 3 nodes.
SITE = """
    pools: [{name: p, nodes: 2, gpus_per_node: 8, price: 1}]
    scheduler: {kind: slurm, qos: [{name: normal}], partitions: [{name: batch, nodes: [p]}]}
    quotas: [{name: root, children: [{name: a, gpus: 100%}]}]
    workloads: [{name: j, quota: a, user: ann, count: 3, gpus: 8, duration: 1h}]
"""
NO_WAIT = ["--goal", "max_wait<1m"]
NODES = ["--vary", "pools.p.nodes=2..4"]
TWO_NODES = "scheduler.partitions.batch.nodes=['p:0-1']"


@pytest.fixture
def site(quotasim):
    return quotasim.write("s.yaml", SITE)


def said(quotasim, *words, status=0):
    return " ".join(quotasim(*words, status=status).stdout.split())


@pytest.mark.parametrize("search", [NODES, ["--split"]], ids=["vary", "split"])
@pytest.mark.parametrize(
    ("change", "causes"),
    [
        (
            "scheduler.qos.normal.per_user.gpus=16",
            ["is held back by a limit", "(QOSMaxGRESPerUser) QOS normal allows user ann 16 GPUs"],
        ),
        (TWO_NODES, ["only some of the nodes", "Its partition has only 2 nodes of pool p."]),
        ("scheduler.qos.normal.per_job.gpus=4", ["asks for 8 GPUs, and QOS normal allows a job 4"]),
    ],
    ids=["cap", "partition", "rejection"],
)
def test_a_plan_with_no_answer_names_the_cause(quotasim, site, search, change, causes):
    text = said(quotasim, "plan", site, *search, *NO_WAIT, "--set", change, status=1)
    assert [cause for cause in causes if cause not in text] == []


def test_added_nodes_join_only_a_partition_that_has_the_whole_pool(quotasim, site):
    planned = quotasim.json("plan", site, *NODES, *NO_WAIT)
    assert (planned["value"], planned["warnings"]) == (3, [])
    larger = ["--set", "pools.p.nodes=5", "--set", TWO_NODES]
    assert 'pool "p", 3 are in no partition' in quotasim("check", site, *larger).stderr


@pytest.mark.parametrize("nodes", ["p:200-399", "p:0-399"])
def test_a_split_keeps_the_nodes_that_a_partition_lists(quotasim, site, nodes):
    changes = ["--set=pools.p.nodes=400", f"--set=scheduler.partitions.batch.nodes=['{nodes}']"]
    [team] = quotasim.json("plan", site, "--split", *NO_WAIT, *changes)["split"]["teams"]
    assert team["needs"] == 24


@pytest.mark.parametrize(
    ("change", "is_warned"),
    [("name=x", True), ("workloads.j.max_runtime=20m", False), ("workloads.j.duration=30m", False)],
)
def test_a_default_time_limit_that_stops_jobs_gets_a_warning(quotasim, site, change, is_warned):
    limit = "--set=scheduler.partitions.batch.max_time=30m"
    done = quotasim("run", site, "--no-db", limit, "--set", change)
    assert ("their partition or QOS gives them" in done.stderr) == is_warned


def test_costs_of_runs_of_different_lengths_are_explained(quotasim, site):
    words = ["compare", site, "--try", "pools.p.nodes=3"]
    assert "proposal is measured for 1h, and base for 2h" in said(quotasim, *words)
    assert "different lengths" not in said(quotasim, *words, "--set", "duration=3h")


def test_a_short_history_with_no_readings(quotasim):
    quotasim("init", "--from", SAMPLE)
    assert "Next" not in said(quotasim, "run", "scenario.yaml")
    words = ["plan", "scenario.yaml", "--vary", "pools.a100.nodes=9..9", "--goal", "p95_wait<1m"]
    assert "These jobs cover only 14m5s, which is too short" in said(quotasim, *words)


def test_made_up_workloads_fit_the_pool_and_are_not_called_today_s_demand(quotasim):
    files = [word for path in SAMPLE.iterdir() if path.stem != "sacct" for word in ("--from", path)]
    quotasim("init", *files)
    quotasim("run", "scenario.yaml")
    [(gpus,)] = quotasim.query("SELECT sum(gpus) FROM jobs")
    assert 2 * gpus / (7 * 24 * 48) == pytest.approx(0.7, abs=0.1)
    words = ["plan", "scenario.yaml", "--vary", "pools.a100.nodes=9..9", "--goal", "rejected==0"]
    assert "This assumes the scenario's demand" in said(quotasim, *words)
