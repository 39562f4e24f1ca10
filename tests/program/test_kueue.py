"""The kueue scheduler: its keys, what it refuses, its reasons, its loops and its accelerators."""

import json
import os

import pytest
from kueue_site import random_scenario

COHORT = """
scheduler: {kind: kueue}
quotas:
  - name: lab
    gpus: 8
    children:
      - {name: a, gpus: 4, borrow: unlimited}
      - {name: b, gpus: 4, borrow: unlimited, kueue: {reclaim_within_cohort: any}}
workloads:
  - {name: borrower, quota: a, gpus: 8, duration: 100, priority: 5}
  - {name: owner, quota: b, gpus: 4, duration: 50, submit: 10}
"""
LOOP = "scenarios/examples/kueue-loop.yaml"
ENDLESS = [
    "workloads.steady.count=0",
    "workloads.small.gpus=5",
    "workloads.mid.gpus=9",
    "quotas.vision.kueue.borrow_within_cohort=on",
]


def sets(*settings):
    return [word for setting in settings for word in ("--set", setting)]


def attempts(quotasim, *settings, text=COHORT):
    (quotasim.folder / "quotasim.db").unlink(missing_ok=True)
    quotasim("run", quotasim.write("s.yaml", text), *sets(*settings))
    return quotasim.query("SELECT job, start, finish, rule FROM attempts ORDER BY start, job")


def story(quotasim, job, *words):
    done = quotasim("explain", quotasim.write("s.yaml", COHORT), job, *words)
    return " ".join(done.stdout.split())


def test_an_owner_reclaims_in_the_same_second(quotasim):
    assert attempts(quotasim) == [
        ("borrower", 0, 10, "InCohortReclamation"),
        ("owner", 10, 60, None),
        ("borrower", 60, 160, None),
    ]


def test_a_setting_reaches_a_queues_policy(quotasim):
    assert attempts(quotasim, "quotas.b.kueue.reclaim_within_cohort=LowerPriority") == [
        ("borrower", 0, 100, None),
        ("owner", 100, 150, None),
    ]


def test_a_victim_keeps_its_checkpoint_or_stops(quotasim):
    assert attempts(quotasim, "workloads.borrower.checkpoint=4")[-1] == ("borrower", 60, 152, None)
    assert len(attempts(quotasim, "workloads.borrower.on_preempt=stop")) == 2


def test_a_job_that_gives_up_lets_a_strict_queue_go_on(quotasim):
    text = """
    scheduler: {kind: kueue}
    quotas: [{name: lab, gpus: 4, queue: fifo}]
    workloads:
      - {name: first, gpus: 3, duration: 100}
      - {name: wide, gpus: 4, duration: 100, submit: 1, cancel_after: 20}
      - {name: narrow, gpus: 1, duration: 100, submit: 2}
    """
    assert attempts(quotasim, text=text) == [("first", 0, 100, None), ("narrow", 21, 121, None)]


def test_the_jobs_of_a_cohort_always_borrow(quotasim):
    assert attempts(quotasim, "workloads.borrower.quota=lab")[0][-1] == "InCohortReclamation"
    found = quotasim.json("check", "s.yaml", "--set", "workloads.borrower.quota=lab")
    assert [(w["kind"], w["quotas"]) for w in found["warnings"]] == [("jobs_in_cohort", ["lab"])]


def test_a_resize_makes_inadmissible_jobs_ready_and_never_overfills_the_pool(quotasim):
    text = """
    scheduler: {kind: kueue, root_is_cohort: false}
    quotas: [{name: a, gpus: 6}, {name: b, gpus: 2}]
    events: [{at: 10, quota: a, gpus: 2}, {at: 10, quota: b, gpus: 6}]
    workloads:
      - {name: old, quota: a, gpus: 4, duration: 100}
      - {name: fits, quota: b, gpus: 3, duration: 200, priority: 2}
      - {name: late, quota: b, gpus: 3, duration: 50}
    """
    starts = {job: start for job, start, *_ in attempts(quotasim, text=text)}
    assert starts == {"old": 0, "fits": 10, "late": 100}


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        (["quotas.a.borrow=2"], "asks for 8 GPUs, and queue a can have at most 6 GPUs"),
        (["quotas.b.lend=1"], "queue a can have at most 5 GPUs"),
        (
            ["quotas.a.kueue.flavors=[{name: default, cpus: 8}]", "workloads.borrower.cpus=9"],
            "and 9 CPUs, but queue a can have at most 8 CPUs",
        ),
    ],
)
def test_a_job_that_can_never_fit_is_rejected(quotasim, settings, reason):
    run = quotasim.json("run", quotasim.write("s.yaml", COHORT), *sets(*settings))
    assert [(r["job"], reason in r["reason"]) for r in run["rejections"]] == [("borrower", True)]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("quotas.a.preemption.reclaim=on", "preemption: the kueue scheduler cannot honour"),
        ("quotas.a.queue=sjf", "write fifo for StrictFIFO"),
        ("quotas.a.limits=[{gpus: 2}]", "or write `limits: none`"),
        ("quotas.lab.overcommit=true", "a cohort has all that its children have"),
        ("pools=[{name: p, nodes: 1, gpus_per_node: 8}]", "places nothing"),
        ("workloads.owner.spot=allowed", "or write `spot: never`"),
        ("workloads.owner.preemptible=false", "preemptible: the kueue scheduler"),
        ("modules.DLC.grace=30s", "grace: the kueue scheduler"),
        ("quotas.a.modules.DSW.min_runtime=1m", "min_runtime: the kueue scheduler"),
        ("scheduler.victim_order=idlest", "victim_order"),
        ("scheduler.kind=native", "set `scheduler.kind: kueue`, or write `kueue: off`"),
        ("scheduler.root_is_cohort=false", '"a" has no cohort to borrow from'),
        ("quotas.a.kueue.flavors=[{name: h100}]", 'there is no pool named "h100"'),
        ("quotas.a.kueue.flavors=[{name: default, cpu_lending_limit: 1}]", "add `cpus`"),
        ("quotas.a.kueue.borrow_within_cohort=on", "set `reclaim_within_cohort`"),
        ("quotas.a.kueue.preference=preemption_over_borrowing", "to try_next_flavor"),
    ],
)
def test_what_kueue_cannot_honour_is_refused(quotasim, settings, words):
    assert words in quotasim.refusal("check", quotasim.write("s.yaml", COHORT), "--set", settings)


def test_a_refusal_gives_the_line_of_the_key_or_of_the_row(quotasim):
    quotasim.write("s.yaml", COHORT + "  - name: late\n    duration: 1\n    spot: only\n")
    assert quotasim.refusal("check", "s.yaml").startswith("s.yaml:13:5: spot:")
    quotasim.write(
        "t.csv", "name,quota,gpus,submit,duration,spot\nx,a,1,0,1,never\ny,a,1,0,1,only\n"
    )
    quotasim.write("s.yaml", COHORT + "  - {name: log, trace: t.csv}\n")
    message = quotasim.refusal("check", "s.yaml")
    assert "t.csv:3" in message and "`columns: {spot: none}`" in message
    quotasim("check", "s.yaml", "--set", "workloads.log.columns.spot=none")


def test_a_variant_can_take_back_the_keys_of_another_scheduler(quotasim):
    native = ["scheduler.kind=native", "quotas.*.kueue=off", "quotas.b.preemption.reclaim=on"]
    assert attempts(quotasim, *native)[0] == ("borrower", 0, 10, "reclaim")
    neutral = ["quotas.*.preemption=off", "modules.DLC={spot: never, grace: 0, preemptible: yes}"]
    assert attempts(quotasim, *neutral) == attempts(quotasim)


def test_check_shows_the_keys_and_says_who_can_preempt_whom(quotasim):
    flavors = "quotas.b.kueue.flavors=[{name: default, memory: 1GiB}]"
    found = quotasim.json(
        "check", quotasim.write("s.yaml", COHORT), *sets(flavors, "quotas.a.weight=2")
    )
    assert found["scheduler"] == {"kind": "kueue", "fair_sharing": None, "root_is_cohort": True}
    own = found["quotas"][2]["kueue"]
    assert (own["reclaim_within_cohort"], own["flavors"][0]["memory"]) == ("any", 1 << 30)
    assert [(rule["kind"], rule["quotas"]) for rule in found["rules"]] == [("reclaim", ["b"])]
    assert [(w["kind"], w["quotas"]) for w in found["warnings"]] == [("no_effect", ["a"])]


def test_explain_gives_kueues_reasons(quotasim):
    told = story(quotasim, "borrower")
    assert "under the InCohortReclamation rule" in told
    assert "insufficient unused quota, 4 GPUs short: cohort lab uses 4 GPUs of the 8" in told
    assert "Its queue never preempts" in told
    assert "InCohortReclamation evicts it" in story(quotasim, "owner", "--at", "10")
    lower = sets("quotas.b.kueue.reclaim_within_cohort=lower_priority")
    told = story(quotasim, "owner", "--at", "20", *lower)
    assert "no set of candidates would make room" in told
    assert "InCohortReclamation takes only lower priorities" in told


def test_explain_names_the_head_of_a_strict_queue(quotasim):
    behind = ["quotas.a.queue=fifo", "workloads.borrower.count=3"]
    assert "holds it behind borrower-2" in story(quotasim, "borrower-1", *sets(*behind))


def test_a_loop_is_followed_named_and_saved(quotasim):
    run = quotasim.json("run", quotasim.root / LOOP)
    (loop,) = run["eviction_loops"]["loops"]
    assert (loop["from"], loop["cut_short"]) == (120, False)
    assert 599 <= loop["to"] <= 600 and sorted(loop["jobs"]) == ["big", "mid", "small"]
    assert quotasim.query("SELECT count(rule) FROM attempts") == [(loop["evictions"],)]
    quotasim("report", "--html", "run.html")
    assert "There was an eviction loop among" in (quotasim.folder / "run.html").read_text()


def test_an_endless_loop_is_cut_short_after_a_day(quotasim):
    run = quotasim.json("run", quotasim.root / LOOP, "--no-db", *sets(*ENDLESS))
    loop = run["eviction_loops"]["loops"][0]
    assert loop["cut_short"] and loop["to"] - loop["from"] == 24 * 3600
    assert run["summary"]["completed"] == 3


@pytest.mark.parametrize("seed", range(24))
def test_the_accelerators_change_nothing(quotasim, seed):
    scenario, jobs = random_scenario(seed)
    quotasim.write("jobs.csv", jobs)
    quotasim.write("s.yaml", json.dumps(scenario))
    runs = {
        quotasim(
            "run", "s.yaml", "--no-db", "--json", env=os.environ | {"QUOTASIM_ACCEL": mode}
        ).stdout
        for mode in ("on", "off", "check")
    }
    assert len(runs) == 1
