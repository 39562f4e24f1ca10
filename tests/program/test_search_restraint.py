"""Searches do not propose eviction loops, fit noise, or follow a run that keeps evicting."""

import pytest


def import_sample(quotasim, *names):
    exports = quotasim.root / "scenarios/exports"
    quotasim("init", *(word for name in names for word in ("--from", exports / name)), "s.yaml")
    return "s.yaml"


@pytest.fixture
def kueue(quotasim):
    return import_sample(quotasim, "kueue/queues.json", "kueue-jobs.csv")


def test_a_loop_is_passed_over_unless_it_is_allowed(quotasim, kueue):
    words = ("advise", kueue, "--keep", "quotas", "--budget", 30)
    advice = quotasim.json(*words)
    assert all(
        proposal["change"]["summary"]["preemptions"] <= 0 for proposal in advice["proposals"]
    )
    [passed] = advice["passed_over"]
    assert list(passed["settings"]) == ["scheduler.fair_sharing"]
    assert passed["guards"] == ["evictions"]
    assert "by 35s" in passed["text"]
    assert "in a loop (evictions +2,430" in passed["text"]
    assert "--allow evictions" in quotasim(*words, "--html", "-").stdout
    allowed = quotasim.json(*words, "--allow", "evictions")
    assert allowed["proposals"][0]["settings"] == passed["settings"]
    assert allowed["passed_over"] == []


@pytest.mark.parametrize(("low_duration", "is_proposed"), [("20s", False), ("20m", True)])
def test_evictions_must_be_in_proportion_to_the_gain(quotasim, low_duration, is_proposed):
    """Each urgent job would evict once, which saves it nearly the whole of the low job's time."""
    rows = [
        f"{hour * 3600 + delay},{duration},1,{priority}"
        for hour in range(20)
        for delay, duration, priority in [(0, low_duration, 1), (1, "1s", 9)]
    ]
    quotasim.write("jobs.csv", "\n".join(["submit,duration,gpus,priority", *rows]))
    quotasim.write("s.yaml", "quotas: [{name: lab, gpus: 1}]\nworkloads: [{trace: jobs.csv}]")
    advice = quotasim.json("advise", "s.yaml", "--budget", 60, "--allow", "work")
    assert bool(advice["proposals"]) == is_proposed
    passed_guards = [passed["guards"] for passed in advice["passed_over"]]
    assert passed_guards == ([] if is_proposed else [["evictions"]])


def test_a_remedy_that_keeps_evicting_is_stopped_and_named(quotasim, kueue):
    remedy = quotasim.json("explain", kueue, "job-20", "--remedy", "--budget", 20)["remedy"]
    assert remedy["kept_evicting"] > 0
    assert "stopped and has no result: set every quota's within_cluster_queue" in remedy["text"]


@pytest.mark.parametrize("words", [[], ["--vary", "pools.a100.nodes=4..8"]])
def test_a_real_log_that_is_matched_is_not_fitted(quotasim, words):
    fit = quotasim.json("calibrate", import_sample(quotasim, "slurm"), *words)
    assert (fit["settings"], fit["within_noise"]) == ({}, True)
    assert "Nothing was changed" in fit["verdict"]


@pytest.mark.parametrize(
    ("step", "wait", "is_noise"), [(61, 1, True), (60, 60, True), (61, 20, False)]
)
def test_an_error_is_noise_up_to_the_resolution_of_the_log(quotasim, step, wait, is_noise):
    """No simulated job waits, so every job's error is its recorded wait."""
    rows = [f"{job * step},{job * step + wait},5,1" for job in range(40)]
    quotasim.write("log.csv", "\n".join(["submit,start,duration,gpus", *rows]))
    quotasim.write("s.yaml", "quotas: [{name: lab, gpus: 4}]\nworkloads: [{trace: log.csv}]")
    assert quotasim.json("calibrate", "s.yaml", "--budget", 20)["within_noise"] == is_noise
