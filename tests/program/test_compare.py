"""`compare`: the same jobs under several policies, and a verdict that hides no cost."""

import statistics

import pytest

SIBLINGS = """
    quotas:
      - {name: a, gpus: 2}
      - {name: b, gpus: 2}
    workloads:
      - {name: first, quota: a, gpus: 2, duration: 1h, utilization: 100}
      - {name: urgent, quota: a, gpus: 2, priority: 8, submit: 10m, duration: 10m}
      - {name: other, quota: b, gpus: 2, priority: 4, duration: 2h, utilization: 50}
    variants:
      same-level: {quotas.a.preemption.same_level: {priority: 6-9, victim_priority: 4}}
"""

RANDOM = """
    duration: 1d
    quotas: [{name: lab, gpus: 4}]
    workloads:
      - name: notebook
        module: DSW
        user: {choice: [ann, bob]}
        arrivals: {rate: 3/h}
        duration: {exponential: 1h}
        utilization: [{for: 10m, gpu: 80}, {for: 20m, gpu: 0}]
    variants:
      timeout: {modules.DSW.idle_timeout: 10m}
      shortest-first: {quotas.lab.queue: sjf}
      busier: {workloads.notebook.scale: 2}
"""


def test_each_result_is_what_run_gives(quotasim):
    scenario = quotasim.write("s.yaml", RANDOM)
    results = quotasim.json("compare", scenario)["results"]
    assert [result["name"] for result in results] == ["base", "timeout", "shortest-first", "busier"]
    assert results[3]["settings"] == {"workloads.notebook.scale": 2}
    for result, flags in zip(results, ([], ["--variant", "timeout"]), strict=False):
        run = quotasim.json("run", scenario, "--no-db", *flags)
        assert (result["summary"], result["ledger"]) == (run["summary"], run["ledger"])
    assert not (quotasim.folder / "quotasim.db").exists()


def test_a_change_can_be_tried_without_a_variant(quotasim):
    words = ["compare", quotasim.write("s.yaml", RANDOM)]
    [_, tried] = quotasim.json(*words, "--try", "modules.DSW.idle_timeout=10m")["results"]
    assert tried["change"] == quotasim.json(*words)["results"][1]["change"]


def test_a_gain_by_eviction_names_who_pays(quotasim):
    scenario = quotasim.write("s.yaml", SIBLINGS)
    verdict = quotasim.json("compare", scenario)["results"][1]["verdict"]
    assert "cuts the mean wait from 16m40s to 3m20s" in verdict
    assert (
        "0s from who may use siblings' free GPUs" in verdict and "-13m20s from eviction" in verdict
    )
    assert (
        "Quota a gains most in mean wait (-25m). Quota b pays most in mean wait (+10m)" in verdict
    )
    assert quotasim("compare", scenario).stdout.startswith("same-level cuts")


def test_a_gain_from_free_gpus_is_not_credited_to_eviction(quotasim):
    scenario = quotasim.write("s.yaml", SIBLINGS)
    result = quotasim.json("compare", scenario, "--set", "workloads.other.submit=3h")["results"][1]
    assert result["change"]["mean_wait_without_eviction"] == -1000
    assert result["change"]["summary"]["over_quota_gpu_hours"] == pytest.approx(1 / 3)
    assert "None of the change in mean wait comes from evictions by" in result["verdict"]


def test_another_rule_s_evictions_are_not_credited_to_free_gpus(quotasim):
    swap = "--try=quotas.a.preemption={within_quota: on}"
    rule = "--set=quotas.a.preemption.same_level={priority: 6-9, victim_priority: 5}"
    result = quotasim.json("compare", quotasim.write("s.yaml", SIBLINGS), rule, swap)["results"][1]
    assert result["change"]["summary"]["preemptions"] == 1
    assert "evictions by same_level" in result["verdict"]
    assert "another setting that differs" in result["verdict"]


def test_stopping_notebooks_does_not_look_free(quotasim):
    scenario = quotasim.write("s.yaml", RANDOM)
    [_, result] = quotasim.json("compare", scenario, "--variant", "timeout")["results"]
    for words in "stopped early", "GPU-hours cut short", "would have been busy":
        assert words in result["verdict"]


def test_changes_are_paired_by_seed(quotasim):
    words = ["compare", quotasim.write("s.yaml", RANDOM), "--variant", "timeout"]
    singles = [quotasim.json(*words, "--seed", seed)["results"] for seed in (7, 8, 9)]
    changes = [b["summary"]["mean_wait"] - a["summary"]["mean_wait"] for a, b in singles]
    change = quotasim.json(*words, "--seed", 7, "--seeds", 3)["results"][1]["change"]
    assert change["summary"]["mean_wait"] == pytest.approx(statistics.mean(changes))
    margin = 4.3027 * statistics.stdev(changes) / 3**0.5
    assert change["summary_ci95"]["mean_wait"] == pytest.approx(margin)


def test_a_change_within_its_interval_is_no_clear_difference(quotasim):
    words = ["compare", quotasim.write("s.yaml", RANDOM), "--seeds", 2]
    result = quotasim.json(*words)["results"][2]
    assert (
        0
        < -result["change"]["summary"]["mean_wait"]
        < result["change"]["summary_ci95"]["mean_wait"]
    )
    assert "makes no clear difference to the mean wait" in result["verdict"]


def test_threads_change_nothing(quotasim):
    words = ["compare", quotasim.root / "scenarios/demo.yaml", "--seeds", 3, "--json", "--threads"]
    assert quotasim(*words, 1).stdout == quotasim(*words, 5).stdout


@pytest.mark.parametrize(
    ("by", "names"),
    [("priority", ["1"]), ("module", ["DSW"]), ("user", ["ann", "bob"]), ("quota", ["lab"])],
)
def test_groups(quotasim, by, names):
    results = quotasim.json("compare", quotasim.write("s.yaml", RANDOM), "--by", by)["results"]
    assert sorted(group["name"] for group in results[1]["groups"]) == names


def test_files_run_under_the_first_ones_seed_and_other_jobs_are_pointed_out(quotasim):
    quotasim.write("a.yaml", RANDOM)
    quotasim.write("b.yaml", RANDOM + "    seed: 9\n")
    quotasim.write("c.yaml", RANDOM.replace("3/h", "4/h"))
    a, b, c = quotasim.json("compare", "a.yaml", "b.yaml", "c.yaml")["results"]
    assert (b["name"], b["same_jobs"], b["summary"]) == ("b", True, a["summary"])
    assert not c["same_jobs"] and "not the same as those of a" in c["verdict"]


def test_a_long_table_keeps_the_groups_that_change_most(quotasim):
    quotas = ", ".join(f"{{name: q{i}, gpus: 1}}" for i in range(1, 41))
    jobs = ", ".join(f"{{quota: q{i}, count: 2, duration: {i}m}}" for i in range(1, 41))
    scenario = quotasim.write(
        "s.yaml",
        f"quotas: [{quotas}]\nworkloads: [{jobs}]\npools: [{{name: p, gpus: 99}}]\n"
        "variants: {lend: {quotas.q40.borrow: 1, quotas.q30.borrow: 1}}",
    )
    text = quotasim("compare", scenario).stdout
    assert "\n q40 " in text and "\n q30 " in text and "38 others" in text
    assert quotasim("compare", scenario, "--all").stdout.count("\n q") == 40


def test_runs_are_saved_only_with_db(quotasim):
    quotasim("compare", quotasim.write("s.yaml", SIBLINGS), "--db", "c.db", "--seeds", 2)
    assert quotasim.query("SELECT variant, seed FROM runs", "c.db") == [
        (variant, seed) for variant in (None, "same-level") for seed in (1, 2)
    ]


def test_refusals(quotasim):
    scenario = quotasim.write("s.yaml", SIBLINGS)
    quotasim.write("plain.yaml", SIBLINGS.split("variants")[0])
    quotasim.write("bad.yaml", SIBLINGS + "      wrong: {quotas.c.gpus: 1}\n")
    assert "has no variants" in quotasim.refusal("compare", "plain.yaml")
    assert "same-level" in quotasim.refusal("compare", scenario, "--variant", "same-levl")
    assert "bad.yaml:10" in quotasim.refusal("compare", "bad.yaml", "--db", "c.db")
    assert "priority" in quotasim.refusal("compare", scenario, "--by", "priorty")
    assert not (quotasim.folder / "c.db").exists()


def test_a_change_that_is_given_with_set_is_sent_to_try(quotasim):
    quotasim.write("s.yaml", SIBLINGS.split("    variants")[0])
    assert "with --try instead" in quotasim.refusal("compare", "s.yaml", "--set=quotas.a.gpus=1")
