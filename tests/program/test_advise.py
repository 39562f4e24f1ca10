"""advise: planted settings, guards, goals, held-out runs, --keep, --for and Ctrl-C."""

import json
import random
import shlex
import signal
import subprocess
import time
from pathlib import Path

import pytest

# One team is short of GPUs while the other has too many.
LOPSIDED = """
    duration: 5d
    quotas:
      - name: lab
        gpus: 16
        children:
          - {name: busy, gpus: 4}
          - {name: quiet, gpus: 12}
    workloads:
      - {name: a, quota: busy, arrivals: {rate: 1.5/h}, duration: {exponential: 2h}}
      - {name: b, quota: quiet, arrivals: {rate: 0.3/h}, duration: {exponential: 2h}}
"""
# Notebooks work for half an hour and then hold their GPUs, or with another profile stay busy.
NOTEBOOKS = """
    quotas: [{name: lab, gpus: 4}]
    workloads:
      - name: notebook
        module: DSW
        arrivals: {rate: 0.6/h, until: 5d}
        duration: 6h
        utilization: [{for: 30m, gpu: 80}, {gpu: 0}]
"""
QUICK = ("--budget", 400, "--seeds", 8)


def flags(settings, flag="--set"):
    return [word for path, value in settings.items() for word in (flag, f"{path}={value}")]


def mean_wait(result):
    return result["summary"]["mean_wait"]


def best_of(quotasim, text, *words):
    advice = quotasim.json("advise", quotasim.write("s.yaml", text), *QUICK, *words)
    assert advice["proposals"], advice["verdict"]
    return advice["proposals"][0]


def test_the_figures_are_those_of_compare_on_the_held_out_seeds(quotasim):
    advice = quotasim.json("advise", quotasim.write("s.yaml", LOPSIDED), *QUICK)
    best = advice["proposals"][0]
    again = quotasim.json("compare", "s.yaml", "--seeds", 8, *flags(best["settings"], "--try"))
    assert advice["held_out"] == "seeds"
    assert 0 < advice["runs"] <= 400
    assert advice["base"]["summary"] == again["results"][0]["summary"]
    assert best["summary"] == again["results"][1]["summary"]
    assert best["change"] == again["results"][1]["change"]
    assert mean_wait(best) < mean_wait(advice["base"]) / 20
    assert all(change["effect"] < 0 or change["needed_for"] for change in best["changes"])


def test_any_number_of_threads_gives_the_same_answer(quotasim):
    quotasim.write("s.yaml", LOPSIDED)
    one, many = (quotasim("advise", "s.yaml", *QUICK, "--json", "--threads", n) for n in (1, 5))
    assert one.stdout == many.stdout


def test_the_printed_variant_loads_and_has_the_given_changes(quotasim):
    quotasim.write("s.yaml", LOPSIDED)
    printed = quotasim("advise", "s.yaml", *QUICK, "--set", "duration=4d").stdout
    with (quotasim.folder / "s.yaml").open("a") as file:
        file.write("variants:\n" + printed.split("variants:\n")[1])
    assert "    duration: 4d\n" in printed
    assert quotasim.json("run", "s.yaml", "--no-db", "--variant", "best")["variant"] == "best"


def test_sizes_move_where_nothing_else_may(quotasim):
    kept = ["quotas.*.borrow", "quotas.*.preemption", "quotas.*.queue"]
    best = best_of(quotasim, LOPSIDED, *(word for path in kept for word in ("--keep", path)))
    sizes = best["settings"]
    assert set(sizes) == {"quotas.busy.gpus", "quotas.quiet.gpus"}
    assert sizes["quotas.busy.gpus"] >= 8
    assert sum(sizes.values()) == 16


def test_a_kept_quota_is_left_out_of_a_change_to_all(quotasim):
    best = best_of(quotasim, LOPSIDED, "--keep", "quotas.quiet")
    assert not [path for path in best["settings"] if "quiet" in path or "*" in path]


def test_idle_notebooks_are_stopped_and_that_is_said(quotasim):
    advice = quotasim.json("advise", quotasim.write("s.yaml", NOTEBOOKS), *QUICK)
    assert any(path.endswith("DSW.idle_timeout") for path in advice["proposals"][0]["settings"])
    assert "more jobs early" in advice["verdict"]
    assert "idle_notebooks" in [symptom["kind"] for symptom in advice["symptoms"]]


def test_a_timeout_that_kills_busy_jobs_needs_its_guard_lifted(quotasim):
    text = NOTEBOOKS.replace("{gpu: 0}]", "{for: 3h, gpu: 0}, {gpu: 80}]")
    kept = ("--keep", "quotas", "--keep", "scheduler")
    guarded = quotasim.json("advise", quotasim.write("s.yaml", text), *QUICK, *kept)
    assert guarded["proposals"] == []
    assert best_of(quotasim, text, *kept, "--allow", "work")["summary"]["stopped"] > 0


def test_busy_jobs_are_not_evicted_for_good_on_a_full_cluster(quotasim):
    """The cluster is always busy, so killing the long jobs would cost no busy hours."""
    text = """
        duration: 3d
        quotas: [{name: lab, gpus: 4}]
        modules: {DLC: {on_preempt: stop, checkpoint: 1s, utilization: 100}}
        workloads:
          - {name: long, priority: 1, arrivals: {rate: 0.5/h}, duration: 12h}
          - {name: short, priority: 8, arrivals: {rate: 2/h}, duration: 20m}
    """
    advice = quotasim.json("advise", quotasim.write("s.yaml", text), *QUICK)
    assert all(proposal["summary"]["stopped"] == 0 for proposal in advice["proposals"])
    assert best_of(quotasim, text, "--allow", "work")["summary"]["stopped"] > 0


def test_a_base_that_cannot_be_beaten_is_kept(quotasim):
    """With equal jobs in one queue, every order has the same mean wait."""
    text = """
        quotas: [{name: lab, gpus: 2}]
        workloads: [{arrivals: {rate: 1.7/h, until: 4d}, duration: 1h, utilization: 90}]
    """
    advice = quotasim.json("advise", quotasim.write("s.yaml", text), *QUICK)
    assert mean_wait(advice["base"]) > 600
    assert advice["proposals"] == []
    assert "nothing that was tried is clearly better" in advice["verdict"]


STARVED = """
    quotas: [{name: lab, gpus: 8}]
    workloads:
      - {name: small, arrivals: {rate: 5/h, until: 3d}, duration: {exponential: 1h}}
      - {name: gang, gpus: 8, submit: 5h, duration: 1h}
"""


def test_a_goal_is_met_even_at_a_cost(quotasim):
    goal = ("--goal", "jobs.gang.wait<12h", "--allow", "p95_wait")
    best = best_of(quotasim, STARVED, *goal)
    again = quotasim.json(
        "compare", "s.yaml", "--seeds", 8, *flags(best["settings"], "--try"), *goal[:2]
    )
    assert [result["met"] for result in again["results"]] == [False, True]


def test_a_goal_out_of_reach_is_status_1(quotasim):
    text = LOPSIDED + "    expect: [mean_jct < 1m]\n"
    advice = quotasim.json("advise", quotasim.write("s.yaml", text), "--budget", 60, status=1)
    assert (advice["met"], advice["proposals"]) == (False, [])
    assert "mean_jct < 1m" in advice["verdict"]


def test_another_figure_can_be_minimised(quotasim):
    best = best_of(quotasim, STARVED, "--minimize", "max_wait", "--allow", "p95_wait")
    assert best["change"]["summary"]["max_wait"] < -24 * 3600


def write_trace(quotasim, later_team):
    """Team a floods the first half, and `later_team` the second."""
    draw = random.Random(1)
    rows = ["submit,duration,gpus,quota"]
    for number in range(600):
        team = "a" if number < 300 else later_team
        rows.append(f"{number * 900},{draw.randrange(600, 5400)},1,{team}")
    quotasim.write("t.csv", "\n".join(rows))
    text = "quotas: [{name: a, gpus: 3}, {name: b, gpus: 3}]\nworkloads: [{trace: t.csv}]"
    return quotasim.write("s.yaml", text)


def test_a_trace_is_reported_on_its_second_half(quotasim):
    advice = quotasim.json("advise", write_trace(quotasim, "a"), "--budget", 100)
    assert advice["held_out"] == "time"
    assert advice["base"]["summary"]["jobs"] == 300
    assert advice["set"] == {}
    assert mean_wait(advice["proposals"][0]) < mean_wait(advice["base"]) / 10


def test_what_helps_only_the_first_half_is_not_proposed(quotasim):
    kept = [
        word for key in ("borrow", "queue", "preemption") for word in ("--keep", f"quotas.*.{key}")
    ]
    advice = quotasim.json("advise", write_trace(quotasim, "b"), "--budget", 100, *kept)
    assert advice["proposals"] == []
    assert "did not hold" in advice["verdict"]


def test_for_pai_gives_what_export_can_carry(quotasim):
    text = LOPSIDED.replace(
        "    quotas:", "    pools: [{name: p, nodes: 4, gpus_per_node: 4}]\n    quotas:"
    )
    best = best_of(quotasim, text, "--for", "pai")
    assert "aliyun" in quotasim("export", "s.yaml", "--to", "pai", *flags(best["settings"])).stdout


def test_an_imported_site_goes_from_advise_to_export(quotasim):
    quotasim("init", "--from", quotasim.root / "scenarios/exports/pai")
    busier = ("--set", "workloads.0.scale=2", "--budget", 150, "--seeds", 4)
    advice = quotasim.json("advise", "scenario.yaml", *busier, "--allow", "evictions")
    assert advice["for"] == "pai"
    assert advice["proposals"]
    for proposal in advice["proposals"]:
        script = quotasim("export", "scenario.yaml", *flags(proposal["settings"])).stdout
        assert "aliyun paistudio" in script
        assert quotasim(*shlex.split(proposal["export"])[1:]).stdout == script


def test_a_few_listed_jobs_are_said_not_to_be_held_out(quotasim):
    text = """
        quotas: [{name: lab, gpus: 8, queue: fifo}]
        workloads:
          - {name: first, gpus: 4, duration: 5h, utilization: {uniform: [80, 90]}}
          - {name: gang, gpus: 8, submit: 1m, duration: 1h}
          - {name: small, count: 4, submit: 2m, duration: 1h}
    """
    advice = quotasim.json("advise", quotasim.write("s.yaml", text))
    assert advice["held_out"] == "nothing"
    assert "the run that the search used" in advice["verdict"]
    assert list(advice["proposals"][0]["settings"]) == ["quotas.lab.queue"]


def is_deferring_ctrl_c(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.split("SigBlk:")[1].split()[0], 16) & 1 << (signal.SIGINT - 1)


def test_ctrl_c_gives_the_best_so_far(quotasim):
    quotasim.write("s.yaml", LOPSIDED.replace("5d", "100d"))
    command = [
        quotasim.program,
        "advise",
        "s.yaml",
        "--budget",
        "1000000",
        "--seeds",
        "2",
        "--json",
    ]
    with subprocess.Popen(
        command,
        cwd=quotasim.folder,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not is_deferring_ctrl_c(process.pid):
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        advice = json.loads(process.communicate(timeout=100)[0])
    assert process.returncode == 0
    assert not advice["complete"]
    assert "interrupted" in advice["verdict"]


def test_the_page_opens_with_the_advice(quotasim):
    page = quotasim("advise", quotasim.write("s.yaml", LOPSIDED), *QUICK, "--html", "-").stdout
    assert "That cuts the mean wait" in page
    assert "<pre>  best:\n    quotas." in page


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--keep", "quotas.bsy.gpus"], 'did you mean "busy"'),
        (["--keep", "quotas.busy.borow"], 'did you mean "borrow"'),
        (["--keep", "schedular"], 'did you mean "scheduler"'),
        (["--for", "mesos"], "no target"),
        (["--allow", "anything"], "unserved"),
        (["--minimize", "completed"], "no gain"),
        (["--minimize", "idle_cost"], "price"),
        (["--budget", "0"], "--budget"),
        (["--goal", "wait"], "--goal"),
    ],
)
def test_bad_usage_is_refused(quotasim, words, message):
    assert message in quotasim.refusal("advise", quotasim.write("s.yaml", LOPSIDED), *words)
