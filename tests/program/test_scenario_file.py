"""Scenario files as editors save them, their limits, and `scale` on a trace."""

import collections

import pytest

DAY = 86400
SCENARIO = """\
# café
quotas:
  - {name: équipe, gpus: 8}
workloads:
  - name: train
    duration: 2h
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_any_encoding_reads_alike(quotasim, encoding, newline):
    (quotasim.folder / "s.yaml").write_text(SCENARIO, encoding=encoding, newline=newline)
    (team,) = quotasim.json("check", "s.yaml")["quotas"]
    assert (team["name"], team["gpu_hours"]) == ("équipe", 2)


def test_no_break_spaces_from_a_web_page_are_spaces(quotasim):
    file = quotasim.write("s.yaml", SCENARIO.replace(" ", "\u00a0"))
    assert quotasim.json("check", file)["quotas"][0]["gpu_hours"] == 2


def test_paths_are_relative_to_the_scenario(quotasim):
    (quotasim.folder / "plans").mkdir()
    quotasim.write("plans/jobs.csv", "submit,gpus,duration\n0,1,60\n")
    file = quotasim.write(
        "plans/s.yaml", "quotas: {name: a, gpus: 1}\nworkloads: {trace: jobs.csv}"
    )
    assert quotasim.json("check", file)["jobs"] == 1


def test_too_many_pools(quotasim):
    pools = "".join(f"- {{name: p{number}, gpus: 1}}\n" for number in range(1001))
    message = quotasim.refusal("check", quotasim.write("s.yaml", "pools:\n" + pools))
    assert message.startswith("s.yaml:1002:3: pools: there are more than 1,000 pools")


def test_too_many_quotas(quotasim):
    quotas = "".join(f"- {{name: q{number}, gpus: 1}}\n" for number in range(100_001))
    message = quotasim.refusal("check", quotasim.write("s.yaml", "quotas:\n" + quotas))
    assert message.startswith("s.yaml:100002:3: ")
    assert "more than 100,000 quotas" in message


def scaled_jobs(quotasim, scale, days):
    """By name, the submit times of a trace of 20 jobs a day once it is scaled."""
    rows = "".join(f"j{number},{number * DAY // 20},1,60\n" for number in range(days * 20))
    quotasim.write("jobs.csv", "name,submit,gpus,duration\n" + rows)
    quotasim.write("s.yaml", "quotas: [{name: a, gpus: 9}]\nworkloads: [{trace: jobs.csv}]")
    quotasim("run", "s.yaml", "--set", f"workloads.*.scale={scale}", "--db", f"{scale}.db")
    return dict(quotasim.query("SELECT job, submit FROM jobs", f"{scale}.db"))


def test_a_larger_scale_keeps_the_jobs_of_a_smaller(quotasim):
    scales = [0.3, 0.6, 1, 1.4, 2.5]
    runs = [scaled_jobs(quotasim, scale, 50) for scale in scales]

    assert [len(jobs) for jobs in runs] == pytest.approx([1000 * s for s in scales], abs=70)
    assert all(runs[i].items() <= runs[i + 1].items() for i in range(len(runs) - 1))


@pytest.mark.parametrize(("days", "lap"), [(10, DAY), (45, 7 * DAY)])
def test_added_jobs_move_by_whole_days_or_weeks_within_the_trace(quotasim, days, lap):
    jobs = scaled_jobs(quotasim, 2, days)
    copies = {name[:-2]: submit for name, submit in jobs.items() if name.endswith("+1")}
    moves = collections.Counter(submit - jobs[name] for name, submit in copies.items())

    assert len(copies) == days * 20
    assert all(move != 0 and move % lap == 0 for move in moves)
    assert len(moves) > 10
    assert max(jobs.values()) < days * DAY


def test_off_may_have_been_rewritten_as_false(quotasim):
    text = """
        quotas: [{name: q, gpus: 8, borrow: false, preemption: false}]
        modules: {DLC: {max_runtime: 10, user: li}}
        workloads: [{duration: 60, max_runtime: false, user: null}]
        """
    assert quotasim.json("run", quotasim.write("s.yaml", text))["summary"]["completed"] == 1


def test_a_quota_may_borrow_more_than_its_parent_has(quotasim):
    text = """
        pools: [{name: p, gpus: 64}]
        quotas:
          - {name: a, gpus: 8, borrow: unlimited, children: [{name: b, gpus: 4, borrow: 200%}]}
          - {name: c, gpus: 56}
        workloads: [{quota: b, gpus: 20, duration: 1}, {quota: b, gpus: 21, duration: 1}]
        """
    quotasim("run", quotasim.write("s.yaml", text))
    assert quotasim.query("SELECT outcome FROM jobs") == [("completed",), ("rejected",)]


def test_a_bomb_of_merges_is_refused_in_little_memory(quotasim):
    keys = ", ".join(f"k{n}: 1" for n in range(5000))
    quotasim.write("s.yaml", f"a: &a {{{keys}}}\nb:\n" + "- {<<: *a}\n" * 5000)
    said = quotasim.capped_refusal("check", "s.yaml")
    assert "s.yaml:1001:8: more than 10 million YAML nodes" in said


def test_a_listed_job_leaves_the_draws_of_a_nameless_generator_alone(quotasim):
    generated = "{duration: 5, arrivals: {rate: 1/h, limit: 3}}"
    for name, before in [("a.yaml", ""), ("b.yaml", "{duration: 1},")]:
        quotasim.write(name, f"quotas: [{{name: q, gpus: 8}}]\nworkloads: [{before} {generated}]")
        quotasim("run", name)
    submits = quotasim.query("SELECT submit FROM jobs WHERE duration = 5 ORDER BY run_id, submit")
    assert submits[:3] == submits[3:]


@pytest.mark.parametrize(
    "name",
    ["pai", "pai/list-jobs.1.json", "pai/list-quotas.1.json", "kueue/queues.json", "sacct.txt"],
)
def test_an_export_in_place_of_a_scenario_is_sent_to_init(quotasim, name):
    assert "init --from" in quotasim.refusal("run", quotasim.root / "scenarios/exports" / name)


@pytest.mark.parametrize("copies", [1, 2])
def test_manifests_in_place_of_a_scenario_are_sent_to_init(quotasim, copies):
    quotasim.write("change.yaml", "---\napiVersion: v1\nkind: ClusterQueue\n" * copies)
    assert "init --from" in quotasim.refusal("run", "change.yaml")
