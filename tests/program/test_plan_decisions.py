"""`plan`: how it opens, growth as a range, --scale-quotas and --split --shared."""

import pytest

# For nobody to wait, a needs 24 GPUs and b needs 8.
TEAMS = """
    currency: EUR
    pools: [{name: p, nodes: 2, gpus_per_node: 8, price: 2}]
    quotas: [{name: a, gpus: 12}, {name: b, gpus: 4}]
    workloads:
      - {name: a, quota: a, count: 24, duration: 1h}
      - {name: b, quota: b, count: 8, duration: 1h}
"""
NODES = ["--vary", "pools.p.nodes=1..9"]
NO_WAIT = ["--goal", "max_wait<1m"]


@pytest.fixture
def plan(quotasim):
    return ["plan", quotasim.write("s.yaml", TEAMS)]


def opening(quotasim, *words, status=0):
    return " ".join(quotasim(*words, status=status).stdout.split("\n\n")[0].split())


def guarantees(planned):
    return {team["name"]: team["needs"] for team in planned["split"]["teams"]}


def rerun(quotasim, scenario, settings):
    changes = [f"--set={path}={value}" for path, value in settings.items()]
    return quotasim.json("run", scenario, "--no-db", *changes)


def test_it_opens_with_what_to_buy_its_cost_and_the_assumptions(quotasim, plan):
    words = [*plan, *NODES, *NO_WAIT, "--scale-quotas", "--set", "workloads.*.scale=1.5"]
    said = opening(quotasim, *words, "--html", "p.html")
    assert said == (
        "Buy 4 more nodes: the cluster needs 6 nodes (48 GPUs), against 2 now. "
        "The cluster then costs 840,960 EUR a year, 560,640 EUR more than now. "
        "This assumes 50% more demand and quotas that keep their shares, "
        "and aims for longest wait under 1m."
    )
    assert "Buy 4 more nodes" in (quotasim.folder / "p.html").read_text()
    planned = quotasim.json(*words)
    assert planned["verdict"].startswith(said)
    advice = planned["advice"]
    assert (advice["value"], advice["present"], advice["extra_cost_per_year"]) == (6, 2, 560640)


@pytest.mark.parametrize(
    ("flags", "status", "said"),
    [
        ([*NODES, *NO_WAIT], 1, "No size from 1 to 9 nodes is enough"),
        ([*NODES, "--goal", "priorities.1-9.max_wait<=1h"], 0, "Buy nothing"),
        ([*NODES, *NO_WAIT, "--split"], 0, "Buy 2 more nodes"),
        (["--vary", "pools.p.nodes=1..3", *NO_WAIT, "--split"], 1, "32 GPUs in all"),
        ([*NO_WAIT, "--split"], 1, "32 GPUs in all, 16 more than"),
        ([*NO_WAIT, "--split", "--shared"], 1, "not enough, even if the teams share"),
        (["--split", "--goal", "mean_jct<1m"], 1, "Buying GPUs does not help"),
        (["--vary", "quotas.b.gpus=1..4", "--goal", "quotas.b.max_wait<4h"], 0, "Quota b needs 2"),
        (["--vary", "modules.DLC.max_runtime=1h..2h", "--goal", "stopped==0"], 0, "runtime of DLC"),
    ],
)
def test_no_opening_has_a_path_a_flag_or_an_error(quotasim, plan, flags, status, said):
    text = opening(quotasim, *plan, *flags, status=status)
    assert said in text
    assert text.count(". ") <= 2
    assert not any(mark in text for mark in ["pools.", "quotas.", "--", "=", "_", "invalid"])


@pytest.mark.parametrize("flags", [[], ["--vary", "pools.p.nodes=1..2"]])
@pytest.mark.parametrize("goal", ["max_wait<1m", "mean_wait<40m"])
def test_a_shared_split_names_a_cause_where_nothing_is_enough(quotasim, plan, flags, goal):
    words = [*plan, *flags, "--goal", goal, "--set", "workloads.b.count=16"]
    said = quotasim.json(*words, "--split", "--shared", status=1)["verdict"]
    assert "This is the main reason why it waits: quota" in said


@pytest.mark.parametrize(
    ("flags", "status", "said"),
    [
        (["--split"], 1, "Buying GPUs of pool p does not help"),
        (["--split", "--pool", "q"], 0, "The teams need 2 GPUs of pool q in all"),
        (["--vary", "quotas.a.gpus.q=1..4"], 0, "Quota a in pool q needs 2 GPUs"),
        (["--vary", "quotas.a.borrow.q=0..4"], 0, "borrow of a in pool q that is enough is 1."),
        (["--vary", "quotas.a.borrow.*=0..4"], 0, "borrow of a that is enough is 1."),
    ],
)
def test_with_several_pools_the_opening_names_the_pool(quotasim, flags, status, said):
    scenario = """
        pools: [{name: p, gpus: 4}, {name: q, gpus: 4}]
        quotas: {name: org, children: {name: a, gpus: {p: 1, q: 1}}}
        workloads: [{quota: a, pool: q, count: 2, duration: 1h}]
    """
    plan = ["plan", quotasim.write("s.yaml", scenario), *NO_WAIT]
    assert said in opening(quotasim, *plan, *flags, status=status)


def test_scale_quotas_is_suggested_where_quotas_make_sizes_useless_or_invalid(quotasim, plan):
    assert "--scale-quotas" in quotasim.json(*plan, *NODES, *NO_WAIT, status=1)["verdict"]
    assert "--scale-quotas" in quotasim.json(*plan, *NODES, "--goal", "max_wait<1d")["verdict"]
    assert "--scale-quotas" in quotasim.refusal(*plan, "--vary", "pools.p.nodes=1..1", *NO_WAIT)
    assert quotasim.json(*plan, *NODES, "--goal", "max_wait<1d", "--scale-quotas")["value"] == 1


def test_every_absolute_amount_keeps_its_share(quotasim):
    scenario = quotasim.write(
        "s.yaml",
        """
        pools: [{name: p, gpus: 16}, {name: q, gpus: 4}]
        quotas:
          - name: dept
            gpus: {p: 8, q: 4}
            borrow: {p: 2, q: 1}
            lend: {p: 3}
            limits: [{per: user, gpus: 6, jobs: 99, pool: p}, {gpus: 100%, preemptible: false}]
            children:
              - {name: half, gpus: 50%, borrow: unlimited}
              - {name: fixed, gpus: {"*": 25%, p: 3}}
          - {name: other, gpus: {p: 8}}
        events: [{at: 2h, quota: other, gpus: {p: 4}}]
        workloads: [{name: w, quota: other, pool: p, count: 16, duration: 1h}]
        """,
    )
    words = ["plan", scenario, "--vary", "pools.p.gpus=8..64", *NO_WAIT, "--scale-quotas"]
    planned = quotasim.json(*words)
    settings = {path: str(value).replace('"', "") for path, value in planned["settings"].items()}
    assert settings == {
        "quotas.dept.gpus": "{p: 16, q: 4}",
        "quotas.dept.borrow": "{p: 4, q: 1}",
        "quotas.dept.lend": "{p: 6}",
        "quotas.dept.limits.0.gpus": "12",
        "quotas.fixed.gpus": "{*: 25%, p: 6}",
        "quotas.other.gpus": "{p: 16}",
        "events.0.gpus": "{p: 8}",
        "pools.p.gpus": "32",
    }
    assert rerun(quotasim, scenario, planned["settings"])["summary"] == planned["summary"]


def test_quotas_follow_a_root_that_is_the_whole_cluster(quotasim):
    scenario = quotasim.write(
        "s.yaml",
        """
        quotas: [{name: a, gpus: 6}, {name: b, gpus: 2}]
        workloads: [{name: w, quota: b, count: 5, duration: 1h}]
        """,
    )
    for path in ["quotas.cluster.gpus", "pools.default.gpus"]:
        planned = quotasim.json(
            "plan", scenario, "--vary", f"{path}=1..40", *NO_WAIT, "--scale-quotas"
        )
        assert planned["settings"] == {"quotas.a.gpus": 15, "quotas.b.gpus": 5, path: 20}
        assert planned["verdict"].startswith("Buy 12 more GPUs")


def test_teams_that_take_turns_share_one_pool(quotasim):
    scenario = quotasim.write(
        "s.yaml",
        """
        pools: [{name: g, gpus: 16}]
        quotas: [{name: a, gpus: 8, borrow: unlimited}, {name: b, gpus: 8, borrow: unlimited}]
        workloads:
          - {name: x, quota: a, gpus: 16, duration: 1h}
          - {name: y, quota: b, gpus: 16, duration: 1h, submit: 2h}
        """,
    )
    words = ["plan", scenario, "--split", "--vary", "pools.g.gpus=8..40", "--goal", "p95_wait<1m"]
    shared = quotasim.json(*words, "--shared")
    assert (shared["value"], guarantees(shared)) == (16, {"a": 8, "b": 8})
    assert quotasim.json(*words)["value"] == 32
    assert quotasim.json(*words, "--set", "quotas.cluster.borrow=unlimited")["value"] == 32


def test_a_shared_split_moves_guarantees_to_the_team_that_needs_them(quotasim):
    """The service can reclaim only up to its guarantee, and the batch jobs may wait."""
    scenario = quotasim.write(
        "s.yaml",
        """
        pools: [{name: g, gpus: 16}]
        quotas:
          - {name: batch, gpus: 14, borrow: unlimited}
          - {name: urgent, gpus: 2, borrow: unlimited, preemption: {reclaim: on}}
        workloads:
          - {name: b, quota: batch, count: 60, duration: 1h}
          - {name: u, quota: urgent, count: 11, duration: 1m, submit: 10m}
        """,
    )
    goals = ["--goal", "quotas.urgent.max_wait<1m", "--goal", "quotas.batch.max_wait<5h"]
    words = ["plan", scenario, "--split", "--shared", "--vary", "pools.g.gpus=4..40", *goals]
    planned = quotasim.json(*words, "--threads", 1)
    assert (planned["value"], guarantees(planned)) == (12, {"batch": 1, "urgent": 11})
    assert rerun(quotasim, scenario, planned["settings"])["summary"] == planned["summary"]
    assert quotasim.json(*words, "--threads", 5) == planned


def test_a_shared_split_holds_each_team_to_a_goal_for_the_whole_run(quotasim, plan):
    """The mean over all jobs would hide the small team."""
    words = [*plan, "--vary", "pools.p.gpus_per_node=4..20", "--goal", "mean_wait<10m"]
    planned = quotasim.json(*words, "--split", "--shared", "--leaves")
    assert (planned["value"], guarantees(planned)) == (14, {"a": 21, "b": 7})


def test_a_team_alone_gets_nodes_with_cpus_too(quotasim, plan):
    cpus = ["--set", "pools.p.cpus_per_node=16", "--set", "workloads.*.cpus=2"]
    planned = quotasim.json(*plan, *NODES, *NO_WAIT, "--split", *cpus)
    assert (planned["value"], guarantees(planned)) == (4, {"a": 24, "b": 8})


@pytest.fixture
def burst(quotasim):
    """One burst of 100 jobs, and then one job on each of six days."""
    rows = [f"b{i},0,7200,1" for i in range(100)]
    rows += [f"d{day},{day * 86400},7200,1" for day in range(1, 7)]
    quotasim.write("jobs.csv", "\n".join(["name,submit,duration,gpus", *rows, ""]))
    scenario = quotasim.write(
        "s.yaml", "pools: [{name: g, gpus: 100}]\nworkloads: [{name: t, trace: jobs.csv}]"
    )
    return ["plan", scenario, "--vary", "pools.g.gpus=50..250", "--goal", "p95_wait<1h"]


def test_more_demand_needs_more_gpus_where_bursts_grow(quotasim, burst):
    recorded = quotasim.json(*burst)
    some, double = (quotasim.json(*burst, "--set", f"workloads.t.scale={s}") for s in (1.4, 2))
    assert "growth" not in recorded
    assert 95 == recorded["value"] < some["growth"]["in_place"] < double["growth"]["in_place"]
    assert (double["value"], double["growth"]) == (91, {"spread": 91, "in_place": 190})
    assert double["advice"]["value"] == 190
    assert double["advice"]["settings"]["workloads.t.growth"] == "in_place"
    assert double["verdict"].startswith("Buy 90 more GPUs: the cluster needs from 91 to 190 GPUs")
    assert "more demand seems to need less" in double["warnings"][0]


@pytest.mark.parametrize(("growth", "value", "warnings"), [("spread", 91, 1), ("in_place", 190, 0)])
def test_a_growth_that_is_given_is_the_only_one_planned(quotasim, burst, growth, value, warnings):
    planned = quotasim.json(
        *burst, "--set", "workloads.t.scale=2", "--set", f"workloads.*.growth={growth}"
    )
    assert (planned["value"], len(planned["warnings"])) == (value, warnings)
    assert "growth" not in planned


def test_a_range_that_is_enough_for_only_one_growth_says_so(quotasim, burst):
    burst[3] = "pools.g.gpus=50..150"
    planned = quotasim.json(*burst, "--set", "workloads.t.scale=2")
    assert planned["growth"] == {"spread": 91, "in_place": None}
    assert "is enough for the cluster if bursts grow" in planned["advice"]["text"]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ([*NODES, "--shared"], "add --split"),
        ([*NODES, "--split", "--scale-quotas"], "only one of them"),
        (["--vary", "quotas.a.gpus=1..9", "--scale-quotas"], "a pool or of the root"),
        ([*NODES, "--set", "workloads.a.growth=inplce"], "in_place"),
    ],
)
def test_refusals(quotasim, plan, flags, words):
    assert words in quotasim.refusal(*plan, *NO_WAIT, *flags)


def test_a_range_that_begins_too_high_gives_only_a_bound_on_what_to_buy(quotasim, plan):
    said = opening(quotasim, *plan, "--vary", "pools.p.nodes=7..9", *NO_WAIT, "--scale-quotas")
    assert said.startswith("Buy at most 5 more nodes: the cluster needs at most 7 nodes")
