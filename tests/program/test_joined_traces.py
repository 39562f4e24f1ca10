"""A trace that is a list of files, or a folder of them."""

import json

import pytest

MONDAY = """JobID|User|Account|State|Submit|Start|End|AllocTRES
1|ann|lab|COMPLETED|2026-03-02T00:00:00|2026-03-02T00:00:00|2026-03-02T01:00:00|gres/gpu=1
2|ann|lab|RUNNING|2026-03-02T02:00:00|2026-03-02T02:00:00|Unknown|gres/gpu=2
"""
TUESDAY = """Account|JobID|State|Submit|Start|End|AllocTRES
lab|2|COMPLETED|2026-03-02T02:00:00|2026-03-02T02:00:00|2026-03-03T02:00:00|gres/gpu=2
lab|3|COMPLETED|2026-03-03T00:00:00|2026-03-03T00:00:00|2026-03-03T01:00:00|gres/gpu=4
"""


def replay(quotasim, trace, status=0):
    (quotasim.folder / "logs").mkdir(exist_ok=True)
    quotasim.write("logs/monday.txt", MONDAY)
    quotasim.write("logs/tuesday.txt", TUESDAY)
    quotasim.write("s.yaml", f"quotas: [{{name: lab, gpus: 8}}]\nworkloads: [{{trace: {trace}}}]")
    return quotasim("run", "s.yaml", status=status)


@pytest.mark.parametrize(
    "trace", ["logs", "[logs/monday.txt, logs/tuesday.txt]", "[logs/tuesday.txt, logs]"]
)
def test_a_job_that_two_exports_hold_is_taken_from_the_one_that_saw_it_end(quotasim, trace):
    assert "1 repeated by another export" in replay(quotasim, trace).stderr
    assert quotasim.query("SELECT job, duration FROM jobs ORDER BY job") == [
        ("1", 3600),
        ("2", 86400),
        ("3", 3600),
    ]


def test_an_error_names_the_file_and_the_line_that_it_is_in(quotasim):
    quotasim.write("bad.txt", TUESDAY.replace("lab|3|COMPLETED|2026-03", "lab|9|COMPLETED|2026-13"))
    assert replay(quotasim, "[logs, bad.txt]", status=2).stderr.startswith("bad.txt:3: Submit:")
    assert "cannot open gone.txt" in replay(quotasim, "[logs, gone.txt]", status=2).stderr


def prometheus(job, first_s, value):
    labels = {"__name__": "DCGM_FI_DEV_GPU_UTIL", "hpc_job": job, "gpu": "0"}
    result = {
        "metric": labels,
        "values": [[first_s + at, str(value)] for at in range(0, 3600, 600)],
    }
    return json.dumps({"status": "success", "data": {"resultType": "matrix", "result": [result]}})


def test_init_joins_the_jobs_and_the_readings_in_a_folder(quotasim):
    (quotasim.folder / "logs").mkdir()
    quotasim.write("logs/a", MONDAY)
    quotasim.write("logs/b", prometheus("1", 1772409600, 100))
    quotasim.write("logs/c", TUESDAY)
    quotasim.write("logs/d", prometheus("3", 1772496000, 50))
    quotasim("init", "--from", "logs", "--utilization", "logs/d")
    summary = quotasim.json("run", "scenario.yaml")["summary"]
    assert (summary["jobs"], summary["busy_gpu_hours"]) == (3, 1 + 2)


@pytest.mark.parametrize("trace", ["[logs/monday.txt, named.txt]", "[named.txt, logs/monday.txt]"])
def test_a_job_counts_once_if_only_one_export_names_its_cluster(quotasim, trace):
    quotasim.write("named.txt", MONDAY.replace("\n", "|east\n").replace("east", "Cluster", 1))
    assert "2 repeated by another export" in replay(quotasim, trace).stderr
    assert quotasim.query("SELECT job FROM jobs ORDER BY job") == [("1",), ("2",)]
