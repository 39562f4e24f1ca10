"""init --from: a scenario for a trace."""

import re

import pytest


def derive(quotasim, trace, *options):
    """The scenario's text and its run."""
    quotasim("init", "--from", quotasim.write("jobs.csv", trace), *options)
    text = (quotasim.folder / "scenario.yaml").read_text()
    return text, quotasim.json("run", "scenario.yaml", "--no-db")


def test_teams_are_sized_for_their_usual_use_and_their_largest_job(quotasim):
    trace = """
        team,gpus,submit,duration
        steady,4,0,100h
        steady,2,0,50h
        steady,1,1h,1h
        spiky,0.5,0,100h
        spiky,16,1h,1m
    """
    text, run = derive(quotasim, trace)
    assert re.findall(r"name: (\w+), gpus: (\d+)}", text) == [("spiky", "16"), ("steady", "6")]
    assert run["summary"]["completed"] == 5


def test_a_long_trace_is_measured_without_its_warm_up_and_drain(quotasim):
    rows = "".join(f"1,{hour}h,30d\n" for hour in range(1000))
    text, run = derive(quotasim, "gpus,submit,duration\n" + rows)
    assert "measure: {from: 3d, to: 41d}" in text
    assert run["summary"]["jobs"] == 38 * 24


def test_any_name_stays_a_name(quotasim):
    names = ["cluster", "null", "a: b", "*x", "007", "é #1", "-", "[", "a\x7f"]
    _, run = derive(quotasim, "gpus,duration,team\n1,1,\n" + "".join(f"1,1,{n}\n" for n in names))
    assert sorted(quota["name"] for quota in run["quotas"]) == sorted([*names, "cluster-2"])


def test_columns_that_cannot_be_used_yet_are_set_aside(quotasim):
    text, run = derive(quotasim, "gpus,duration,priority,pool,workers\n8,1,1000,a100,3\n")
    assert set(re.findall(r"(\w+): none", text)) == {"priority", "pool", "workers"}
    assert run["summary"]["completed"] == 1


def test_settings_say_how_to_read_the_trace(quotasim):
    trace = "lab,gpus,secs\na,1,5\na,1,x\n"
    assert "--set" in quotasim.refusal("init", "--from", quotasim.write("jobs.csv", trace))
    assert not (quotasim.folder / "scenario.yaml").exists()
    options = ["--set", "columns={duration: secs, quota: lab}", "--set", "skip_bad_rows=true"]
    _, run = derive(quotasim, trace, *options)
    assert [(quota["name"], quota["jobs"]) for quota in run["quotas"]] == [("cluster", 1), ("a", 1)]


@pytest.mark.parametrize(
    ("readings", "keys", "busy_gpu_hours"),
    [
        ("time,job,gpu\n0,a,0\n1h,a,50\n0,b,0\n", ", align: recorded}", 4),
        ("time,job,gpu\n9h,a,25\n10h,a,0\n0,b,0\n", "use.csv}", 2),
        ("time,job,gpu\n0,x,75\n0,y,75\n", "use.csv}", 0),
    ],
)
def test_measurements_are_joined_as_closely_as_they_allow(quotasim, readings, keys, busy_gpu_hours):
    options = ["--utilization", quotasim.write("use.csv", readings)]
    text, run = derive(quotasim, "job,gpus,submit,start,end\na,8,1h,1h,2h\n", *options)
    assert keys in text
    assert run["ledger"]["busy"] == busy_gpu_hours


def test_jobs_with_no_names_are_said_to_match_no_readings(quotasim):
    readings = quotasim.write("use.csv", "time,job,gpu\n0,a,50\n60,a,50\n")
    derive(quotasim, "submit,duration\n0,1h\n", "--utilization", readings)
    assert "jobs have no name to match" in quotasim("check", "scenario.yaml").stderr
