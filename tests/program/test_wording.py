"""Answers say what their figures cover, and use the words of the scenario's own scheduler."""

import csv
import shutil

import pytest

ACCOUNTS = """
pools: [{name: p, nodes: 8, gpus_per_node: 1}]
scheduler: {kind: slurm, submit_delay: 0, qos: [{name: high}], partitions: [{name: batch}]}
quotas:
  - name: root
    overcommit: true
    children: [{name: a, gpus: 8, weight: 3}, {name: b, gpus: 8}]
workloads:
  - {name: a, quota: a, count: 8, duration: 2h, qos: high, partition: batch}
  - {name: b, quota: b, count: 8, duration: 2h}
duration: 1h
"""
ONE_JOB = "quotas: [{name: q, gpus: 2}]\nworkloads: [{name: w, duration: 1h, utilization: 50}]"


def said(quotasim, *words):
    return " ".join(quotasim(*words).stdout.split())


@pytest.mark.parametrize(("ceiling", "shares"), [(8, [8, 6, 2]), (5, [8, 5, 3])])
def test_slurm_divides_by_weight_up_to_each_ceiling(quotasim, ceiling, shares):
    run = quotasim.json("run", quotasim.write("s.yaml", ACCOUNTS), f"--set=quotas.a.gpus={ceiling}")
    assert [row["fair_share_gpus"] for row in run["fair_shares"]] == shares


def test_an_account_has_no_guarantee_to_be_denied(quotasim):
    run = quotasim.json("run", quotasim.write("s.yaml", ACCOUNTS))
    assert run["denied"] is None
    assert {row["denied_gpu_hours"] for row in [run["summary"], *run["quotas"]]} == {None}
    text = said(quotasim, "run", "s.yaml")
    assert "Denied" not in text and "a ceiling and no guarantee" in text
    page = quotasim("report", "--html", "-").stdout
    assert "denied GPU-h" not in page and "queue: best_effort" not in page
    assert "denied" not in said(quotasim, "advise", "s.yaml", "--budget", 20)


@pytest.mark.parametrize(
    ("preemption", "reason"),
    [
        ("off", "`scheduler.preemption` is off"),
        ("on", "no QOS has a `preempt` list"),
        ("{by: partition}", "no partition that allows preemption has a lower `tier`"),
    ],
)
def test_check_says_why_slurm_preempts_nobody(quotasim, preemption, reason):
    words = [
        "check",
        quotasim.write("s.yaml", ACCOUNTS),
        f"--set=scheduler.preemption={preemption}",
    ]
    assert f"Nobody: {reason}" in said(quotasim, *words)


def test_explain_names_the_partition_and_the_qos(quotasim):
    story = said(quotasim, "explain", quotasim.write("s.yaml", ACCOUNTS), "a-1")
    assert "(DLC, partition batch, QOS high, priority 1)" in story


def test_check_shows_the_queues_of_kueue(quotasim):
    changes = ["--set=scheduler.kind=kueue", "--set=quotas.q.queue=fifo"]
    assert "q 2 fifo" in said(quotasim, "check", quotasim.write("s.yaml", ONE_JOB), *changes)


def test_recorded_waits_say_which_jobs_they_cover(quotasim):
    quotasim("init", "--from", quotasim.root / "scenarios/exports/pai")
    run = said(quotasim, "run", "scenario.yaml")
    assert "All 21 jobs" in run and "covers only the 12 jobs with recorded waits" in run
    advice = said(quotasim, "advise", "scenario.yaml", "--budget", 10)
    assert "For the 12 jobs with recorded waits, the base gives a mean wait of 5m" in advice


def test_a_history_of_less_than_a_day_is_given_in_hours(quotasim):
    done = quotasim("init", "--from", quotasim.root / "scenarios/exports/slurm")
    assert "covers only 0.3 hours" in done.stderr


@pytest.mark.parametrize(
    ("goal", "words"),
    [
        ("rejected==0", "no jobs rejected"),
        ("stopped<=0", "no jobs stopped early"),
        ("preemptions<3", "fewer than 3 evictions"),
        ("completed>=1", "at least 1 job completed"),
        ("moves<=2", "at most 2 moves"),
    ],
)
def test_plan_states_a_goal_on_a_count_in_plain_words(quotasim, goal, words):
    scenario = quotasim.write("s.yaml", ONE_JOB)
    answer = said(quotasim, "plan", scenario, "--vary=quotas.q.gpus=1..2", "--goal", goal)
    assert f"aims for {words}." in answer


@pytest.mark.parametrize("cell", ["lots", "64"])
def test_a_bad_first_cell_does_not_hide_a_memory_column(quotasim, cell):
    quotasim.write("jobs.csv", f"job,submit,gpus,duration,memory\na,0,1,60,{cell}\nb,0,1,60,8GB\n")
    text = "pools: [{name: p, gpus: 8, memory: 1TB}]\nworkloads: [{trace: jobs.csv}]"
    message = quotasim.refusal("check", quotasim.write("s.yaml", text))
    assert "jobs.csv:2" in message and cell in message


def test_tables_and_charts_state_the_changes_to_the_scenario(quotasim):
    scenario = quotasim.write("s.yaml", ONE_JOB)
    quotasim("run", scenario, "--set", "quotas.q.gpus=4", "--set", 'name="`x`"')
    quotasim("report", "--csv", "out", "--plots", "out")
    with (quotasim.folder / "out/settings.csv").open() as file:
        assert list(csv.reader(file))[1:] == [["quotas.q.gpus", "4"], ["name", '"`x`"']]
    for chart in ("ledger", "cluster", "gantt"):
        texts = {file.suffix: file for file in (quotasim.folder / "out").glob(f"{chart}.*")}
        assert texts[".tsv"].read_text().startswith("# with\t--set quotas.q.gpus=4 --set")
        assert "`x`" not in texts[".gp"].read_text()
        if shutil.which("gnuplot"):
            assert ", with --set quotas.q.gpus=4 --set 'name=″`x`″'" in texts[".svg"].read_text()


@pytest.mark.parametrize(
    ("key", "section"),
    [("within_cluster_queue", "kueue"), ("default_qos", "slurm"), ("same_level", "preemption")],
)
def test_a_key_one_level_too_high_is_shown_its_place(quotasim, key, section):
    refused = quotasim.refusal(
        "check", quotasim.write("s.yaml", ONE_JOB), f"--set=quotas.q.{key}=off"
    )
    assert f"quotas.NAME.{section}.{key}" in refused


@pytest.mark.parametrize("kind", ["native", "slurm", "kueue"])
def test_overcommit_is_advised_only_where_the_scheduler_has_it(quotasim, kind):
    tree = "quotas: [{name: r, gpus: 2, children: [{name: q, gpus: 4}]}]"
    quotasim.write("s.yaml", f"scheduler: {{kind: {kind}}}\n{tree}")
    refused = quotasim.refusal("check", "s.yaml")
    assert "make them smaller" in refused and ("overcommit" in refused) == (kind != "kueue")


def test_a_small_lower_bound_has_one_sign(quotasim):
    jobs = "[{name: seen, duration: 1m, utilization: 50}, {name: unseen, duration: 1d}]"
    quotasim("run", quotasim.write("s.yaml", f"quotas: [{{name: q, gpus: 2}}]\nworkloads: {jobs}"))
    assert quotasim("report", "--html", "-").stdout.count("≥0%") == 2
