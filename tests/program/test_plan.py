"""`plan`: the smallest value that meets every goal, and each team's size."""

import pytest

# For nobody to wait, a needs 3 GPUs and b needs 5.
TEAMS = """
    pools: [{name: p, gpus: 4}]
    quotas:
      - name: all
        children:
          - {name: a, gpus: 50%}
          - {name: b, gpus: 50%}
    workloads:
      - {name: a, quota: a, count: 3, duration: 1h}
      - {name: b, quota: b, count: 5, duration: 1h}
"""
POOL = ["--vary", "pools.p.gpus=2..20"]
NO_WAIT = ["--goal", "quotas.*.max_wait<1m"]


@pytest.fixture
def plan(quotasim):
    return ["plan", quotasim.write("s.yaml", TEAMS)]


def test_the_answer_comes_with_the_value_below_and_the_quota_that_decides(quotasim, plan):
    planned = quotasim.json(*plan, *POOL, *NO_WAIT)
    run = quotasim.json("run", "s.yaml", "--no-db", "--set", "pools.p.gpus=10")
    assert (planned["value"], planned["summary"]) == (10, run["summary"])
    assert (planned["below"]["value"], planned["below"]["goals"][0]["worst"]) == (9, "b")
    assert "At 9, quotas.*.max_wait<1m fails for b with 1h." in planned["verdict"]
    assert "absolute" not in planned["verdict"]
    assert "with 1h in b" in quotasim.json(*plan, *POOL, "--goal", "max_wait<1m")["verdict"]
    assert not (quotasim.folder / "quotasim.db").exists()


def test_the_scenarios_goals_count_too(quotasim, plan):
    easy = [*plan, *POOL, "--goal", "quotas.a.max_wait<1m"]
    assert quotasim.json(*easy)["value"] == 6
    assert quotasim.json(*easy, "--set", "expect=[jobs.b-4.wait == 0]")["value"] == 8


def test_no_job_may_be_rejected_even_outside_the_measure(quotasim, plan):
    late = ["--set", "workloads.a.submit=2h", "--set", "measure={from: 2h}"]
    planned = quotasim.json(*plan, *POOL, *late, "--set", "workloads.b.gpus=7", "--goal", "jobs>0")
    assert planned["value"] == 14
    assert "5 jobs rejected (the first in b)" in planned["verdict"]


def test_more_is_not_assumed_to_be_better(quotasim):
    """With 3 GPUs the gang starts beside the first job, and the last must wait for it."""
    scenario = quotasim.write(
        "s.yaml",
        """
        quotas: [{name: lab, gpus: 2}]
        workloads:
          - {name: first, duration: 1h}
          - {name: gang, gpus: 2, submit: 1, duration: 1h}
          - {name: last, submit: 2, duration: 1m}
        """,
    )
    words = ["plan", scenario, "--vary", "quotas.lab.gpus=1..5", "--goal", "jobs.last.wait<1m"]
    planned = quotasim.json(*words)
    assert planned["value"] == 2
    assert "More is not always better. At 3," in planned["verdict"]


def test_added_gpus_that_absolute_quotas_leave_unused_are_pointed_out(quotasim, plan):
    absolute = ["--set", "quotas.a.gpus=2", "--set", "quotas.b.gpus=2"]
    planned = quotasim.json(*plan, *POOL, *NO_WAIT, *absolute, status=1)
    assert (planned["value"], planned["summary"]) == (None, None)
    assert "they let the teams use 4 of the 20 GPUs" in planned["verdict"]
    assert "add up to 4 GPUs" in planned["tried"][0]["error"]


def test_seeds_give_a_range_and_threads_change_nothing(quotasim):
    scenario = quotasim.write(
        "s.yaml",
        """
        duration: 1d
        quotas: [{name: lab, gpus: 1}]
        workloads: [{name: w, arrivals: {rate: 6/h}, duration: {exponential: 1h}}]
        """,
    )
    words = ["plan", scenario, "--vary", "quotas.lab.gpus=1..30", "--goal", "max_wait<10m"]
    singles = [quotasim.json(*words, "--seed", seed)["value"] for seed in range(1, 5)]
    planned = quotasim.json(*words, "--seeds", 4, "--threads", 1)
    assert planned["seed_range"] == [min(singles), max(singles)] and min(singles) < max(singles)
    assert planned["value"] == max(singles)
    assert quotasim.json(*words, "--seeds", 4, "--threads", 6) == planned


def test_a_wide_range_is_searched_in_strides_and_says_so(quotasim, plan):
    wide = ["--vary", "pools.p.gpus=1..50000000", "--set", "workloads.b.gpus=1000"]
    planned = quotasim.json(*plan, *wide, *NO_WAIT, "--seeds", 100)
    assert planned["value"] == 10000 and "stepped over" in planned["verdict"]


def test_a_duration_can_be_searched_and_the_answer_saved(quotasim, plan):
    words = [*plan, "--vary", "modules.DLC.max_runtime=15m..2h:15m", "--goal", "stopped==0"]
    assert quotasim.json(*words, "--db", "p.db")["value"] == "1h"
    assert quotasim.query("SELECT value FROM settings", "p.db") == [("1h",)]


def sizes(planned):
    return {team["name"]: team["needs"] for team in planned["split"]["teams"]}


def test_a_split_sizes_each_team_and_then_the_pool(quotasim, plan):
    planned = quotasim.json(*plan, *POOL, *NO_WAIT, "--split")
    assert (sizes(planned), planned["value"]) == ({"a": 3, "b": 5}, 8)
    assert [team["present"] for team in planned["split"]["teams"]] == [2, 2]

    alone = quotasim.json(*plan, *NO_WAIT, "--split", status=1)
    assert sizes(alone) == {"a": 3, "b": 5} and "Add --vary" in alone["verdict"]


DEPARTMENTS = """
    pools: [{name: "t 4", gpus: 2}, {name: big, nodes: 1, gpus_per_node: 8}]
    quotas:
      - name: all
        gpus: {"t 4": 2, big: 7}
        children:
          - name: dept
            gpus: {"t 4": 2, big: 4}
            children:
              - {name: a, gpus: {"t 4": 1, big: 2}, borrow: unlimited}
              - {name: b, gpus: {big: 2}}
          - {name: unused, gpus: {big: 2}}
    workloads:
      - {name: a, quota: a, pool: big, count: 3, duration: 1h}
      - {name: b, quota: b, pool: big, count: 9, duration: 1h}
"""


@pytest.mark.parametrize(
    ("flags", "want", "nodes"),
    [([], {"dept": 18, "unused": 0}, 3), (["--leaves"], {"a": 3, "b": 9, "unused": 0}, 2)],
)
def test_the_variant_that_a_split_prints_meets_the_goals(quotasim, flags, want, nodes):
    scenario = quotasim.write("s.yaml", DEPARTMENTS)
    words = ["plan", scenario, "--vary", "pools.big.nodes=1..9", *NO_WAIT, "--split", *flags]
    planned = quotasim.json(*words, "--threads", 3)
    assert (sizes(planned), planned["value"]) == (want, nodes)

    variant = quotasim(*words).stdout.split("variants:")[1]
    with open(quotasim.folder / scenario, "a") as file:
        file.write(f"variants:{variant}")
    assert quotasim.json("run", scenario, "--variant", "planned")["summary"] == planned["summary"]


def test_a_team_whose_sibling_takes_its_gpus_gets_more_than_it_needs_alone(quotasim):
    scenario = quotasim.write(
        "s.yaml",
        """
        pools: [{name: p, gpus: 4}]
        quotas:
          - name: dept
            gpus: 4
            children:
              - {name: a, gpus: 2, preemption: {same_level: {priority: 9, victim_priority: 1}}}
              - {name: b, gpus: 2}
          - {name: other, gpus: 0}
        workloads:
          - {name: a, quota: a, priority: 9, count: 3, duration: 1h}
          - {name: b, quota: b, count: 2, duration: 1h}
        """,
    )
    words = ["plan", scenario, *POOL, "--goal", "quotas.b.max_wait<1m", "--split", "--leaves"]
    planned = quotasim.json(*words)
    assert (sizes(planned), planned["value"]) == ({"a": 1, "b": 4, "other": 0}, 5)
    assert "2 does alone, but not beside the others" in quotasim(*words).stdout


def test_a_goal_that_no_size_meets_names_the_team(quotasim, plan):
    planned = quotasim.json(*plan, "--split", "--goal", "quotas.b.mean_jct<1m", status=1)
    assert sizes(planned) == {"a": 1, "b": None} and "No size lets b" in planned["verdict"]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (NO_WAIT, "say what to search"),
        (POOL, "no goal"),
        (["--vary", "pools.p.gpus=2,4", *NO_WAIT], "not LOW..HIGH"),
        (["--vary", "pools.p.gpu=2..4", *NO_WAIT], 'did you mean "gpus"'),
        ([*POOL, "--goal", "p95_wiat<1h"], 'did you mean "p95_wait"'),
        ([*NO_WAIT, "--split", "--pool", "q"], 'no pool "q"'),
        ([*POOL, *NO_WAIT, "--leaves"], "add --split"),
        (["--vary", "quotas.*.gpus=1..9", *NO_WAIT, "--split"], "--split sizes"),
    ],
)
def test_refusals(quotasim, plan, flags, words):
    assert words in quotasim.refusal(*plan, *flags)


def test_a_team_alone_reads_its_replicas_on_the_clock_of_their_service(quotasim):
    """The second replica is added after the idle hour, so only the first is idle."""
    scenario = quotasim.write(
        "s.yaml",
        """
        quotas: [{name: a, gpus: 2}, {name: b, gpus: 2}]
        workloads:
          - name: chat
            quota: a
            duration: 3h
            utilization: [{for: 1h, gpu: 0}, {for: 2h, gpu: 100}]
            replicas: {schedule: [{cron: "0 0 * * *", size: 1}, {cron: "0 1 * * *", size: 2}]}
        """,
    )
    planned = quotasim.json("plan", scenario, "--split", "--goal", "idle_gpu_hours<=1")
    assert planned["split"]["teams"][0]["summary"]["idle_gpu_hours"] == 1
