"""`--goal` in compare and sweep, the ranking of cases, and the error of a study's base."""

import pytest

# Four jobs of an hour, of which the first is urgent. The last waits 3h on 1 GPU, and 1h on 2.
SCENARIO = """
    duration: 1d
    currency: $
    pools: [{name: p, gpus: 1, price: 1}]
    workloads:
      - {name: urgent, priority: 9, duration: 1h, utilization: 50}
      - {name: batch, count: 3, duration: 1h, utilization: 50}
    variants:
      two: {pools.p.gpus: 2}
      four: {pools.p.gpus: 4}
      refusing: {workloads.batch.gpus: 8}
"""
SIZES = ["--vary", "pools.p.gpus=1,2,4"]
GOALS = ["--goal", "priorities.1-8.max_wait<=1h", "--goal", "cost<50"]


@pytest.fixture
def scenario(quotasim):
    return quotasim.write("s.yaml", SCENARIO)


def column(document, key):
    return [result[key] for result in document["results"]]


def test_several_variants_open_with_one_ranked_table(quotasim, scenario):
    lines = quotasim("compare", scenario).stdout.splitlines()
    assert [line.split()[0] for line in lines[:5]] == ["case", "four", "two", "base", "refusing"]
    compared = quotasim.json("compare", scenario)
    assert column(compared, "rank") == [3, 2, 1, 4]
    assert "The capacity costs $8,760 more a year." in compared["results"][1]["verdict"]
    assert "met" not in compared["results"][0]


def test_the_cases_that_meet_the_goals_rank_first(quotasim, scenario):
    compared = quotasim.json("compare", scenario, *GOALS)
    assert column(compared, "met") == [False, True, False, False]
    assert compared["verdict"].startswith("two meets every goal and ranks first")
    assert compared["results"][2]["goals"][1] == {"goal": "cost<50", "met": False, "value": 96}
    missed = quotasim.json("compare", scenario, "--goal", "cost<1", status=1)
    assert missed["verdict"].startswith("No case meets every goal")


@pytest.mark.parametrize("study", [["compare"], ["sweep", *SIZES]])
def test_a_study_with_goals_names_those_of_expect_that_it_leaves_out(quotasim, scenario, study):
    words = [*study, scenario, "--set", "expect=[cost < 50, mean_wait < 1s]"]
    assert quotasim.json(*words)["notes"] == []
    assert quotasim.json(*words, *GOALS)["notes"] == [
        "the scenario's `expect` is not judged here; to judge it too, add --goal 'mean_wait < 1s'"
    ]


@pytest.mark.parametrize(
    ("change", "count"),
    [("pools.p.gpus=4", 1), ("pools.*.gpus=4", 1), ("pools.p.gpus=2", 0), ("pools.p.price=2", 0)],
)
def test_compare_warns_where_set_undoes_a_variant(quotasim, scenario, change, count):
    said = quotasim("compare", scenario, "--variant", "two", "--set", change).stderr
    assert said.count("replaces pools.p.gpus=2 of the variant two") == count


def test_only_settings_that_meet_the_goals_are_unbeaten(quotasim, scenario):
    assert column(quotasim.json("sweep", scenario, *SIZES), "unbeaten") == [False, False, True]
    swept = quotasim.json("sweep", scenario, *SIZES, *GOALS)
    assert column(swept, "unbeaten") == column(swept, "met") == [False, True, False]
    assert quotasim.json("sweep", scenario, *SIZES, *GOALS) == swept
    assert "misses cost<50" in quotasim("sweep", scenario, *SIZES, *GOALS).stdout
    assert quotasim.query("SELECT count(*), sum(met) FROM sweep_goals") == [(6, 4)]

    missed = quotasim.json(
        "sweep", scenario, *SIZES, "--goal", "cost<1", "--html", "p.html", status=1
    )
    assert missed["verdict"] == "No setting meets every goal."
    assert not any(column(missed, "unbeaten"))


def test_merged_shards_keep_their_goals(quotasim, scenario):
    for shard in range(2):
        quotasim("sweep", scenario, *SIZES, *GOALS, "--shard", f"{shard}/2", "--db", f"{shard}.db")
    merged = quotasim.json("merge", "0.db", "1.db")
    assert (
        merged["results"] == quotasim.json("sweep", scenario, *SIZES, *GOALS, "--no-db")["results"]
    )
    assert merged["currency"] == "$"


def test_a_goal_must_be_met_under_every_seed(quotasim, scenario):
    words = ["sweep", scenario, "--no-db", "--vary", "workloads.batch.duration={exponential: 1h}"]
    waits = [
        column(quotasim.json(*words, "--seed", seed), "summary")[0]["max_wait"]
        for seed in (1, 2, 3)
    ]
    swept = quotasim.json(*words, "--seeds", 3, "--goal", f"max_wait<{max(waits)}", status=1)
    assert min(waits) < max(waits) == swept["results"][0]["goals"][0]["value"]


@pytest.mark.parametrize("study", [["compare"], ["sweep", *SIZES]])
def test_a_bad_goal_is_refused(quotasim, scenario, study):
    assert "--goal" in quotasim.refusal(*study, scenario, "--goal", "quotas.nobody.jobs>0")


@pytest.mark.parametrize(
    "study",
    [
        ["compare", "--try", "pools.p.gpus=2"],
        ["sweep", "--vary", "pools.p.gpus=2,3"],
        ["plan", "--vary", "pools.p.gpus=1..9", "--goal", "jobs>0", "--set", "workloads.*.scale=2"],
    ],
)
def test_a_study_states_how_far_its_base_is_from_the_recorded_waits(quotasim, study):
    quotasim.write("jobs.csv", "name,submit,start,duration,gpus\na,0,0,3600,1\nb,0,7200,3600,1\n")
    scenario = quotasim.write(
        "s.yaml", "pools: [{name: p, gpus: 1}]\nworkloads: [{trace: jobs.csv}]"
    )
    error = quotasim.json(*study, scenario)["base_error"]
    assert (error["recorded"]["mean_wait"], error["simulated"]["mean_wait"]) == (3600, 1800)
    said = "mean wait of 30m against 1h (50% too short)"
    assert said in " ".join(quotasim(*study, scenario, "--html", "p.html").stdout.split())
    assert said in (quotasim.folder / "p.html").read_text()
