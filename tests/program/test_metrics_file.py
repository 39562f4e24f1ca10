"""The files that waste --metrics reads."""

import json
import math

import pytest

HOURS = [f"2026-03-01T0{hour}:00:00Z" for hour in range(4)]


def points(value, time="t", key="v"):
    return [{time: hour, key: value} for hour in HOURS]


def rows(header, pattern):
    return "".join([header + "\n", *(pattern.format(hour) + "\n" for hour in HOURS)])


def write(quotasim, content):
    return quotasim.write("m", content if isinstance(content, str) else json.dumps(content))


LAB = {"orgName": "lab", "series": {"gpuAllocation": points(8), "gpuUtilization": points(25)}}
MEASUREMENTS = [
    {"type": "GPU_ALLOCATION", "values": points("8", "timestamp", "value")},
    {"type": "GPU_UTILIZATION", "values": points("25", "timestamp", "value")},
]
WHOLE = {"allocatedGpu": points(8), "totalGpu": points(16), "gpuUtilization": points(12.5)}


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (rows("time,holder,allocation,utilization", "{},lab,8,25"), "lab"),
        (rows("Util (%);Project;GPUs;total_gpus;Timestamp", "25,0 %;lab;8;64;{}") * 2, "lab"),
        (rows("time,allocatedGpu,totalGpu,gpuUtilization", "{},8,16,12.5"), "cluster"),
        (LAB, "lab"),
        ({"results": [LAB, LAB]}, "lab"),
        ({**LAB, "series": {**LAB["series"], "gpuMemoryUtilization": points(math.nan)}}, "lab"),
        ({"measurements": MEASUREMENTS}, "cluster"),
        ({"series": WHOLE}, "cluster"),
    ],
)
def test_every_form_gives_the_same_figures(quotasim, content, name):
    (holder,) = quotasim.json("waste", "--metrics", write(quotasim, content))["holders"]
    figures = [holder[key] for key in ("name", "held_gpus", "avg_utilization", "idle_gpu_hours")]
    assert figures == [name, 8, 25, 24]


def test_a_cluster_wide_figure_is_capped(quotasim):
    file = write(quotasim, {"series": {**WHOLE, "gpuUtilization": points(60)}})
    done = quotasim("waste", "--metrics", file, "--json")
    assert json.loads(done.stdout)["holders"][0]["avg_utilization"] == 100
    assert "busy outside the accounting" in done.stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (rows("time,holder,utilization", "{},lab,25"), 'no column is headed "allocation"'),
        (rows("time,holder,gpus,util", "{},lab,-8,25"), 'm:2:26: gpus: "-8" is negative'),
        (rows("time,who,gpus,util", "{0},a,8,25\n{0},b,4,25"), "two different values"),
        ("time,holder,gpus,util\n", "no allocation at any time"),
        ({"series": {"allocatedGpu": points(8)}}, "export totalGpu"),
        ({"series": {"gpuAllocation": [{"t": "noon", "v": 1}]}}, "point 1:"),
        ("// exported\n{}", "m:1:1: this is not valid JSON"),
        ({"jobs": []}, 'no "series"'),
    ],
)
def test_a_refusal_names_the_cause(quotasim, content, message):
    assert message in quotasim.refusal("waste", "--metrics", write(quotasim, content))


def measurement(kind, value, hours=range(24), **more):
    times = [f"2026-03-{2 + hour // 24:02}T{hour % 24:02}:00:00Z" for hour in hours]
    values = [{"value": str(value), "timestamp": time} for time in times]
    return {"type": kind, "labels": None, "values": values, **more}


def rest(*measurements, **more):
    return json.dumps({"measurements": measurements, **more})


def project(gpus, percent, hours=range(24), **more):
    held = measurement("GPU_ALLOCATION", gpus, hours)
    return rest(held, measurement("GPU_UTILIZATION", percent, hours), **more)


def group(value, key="Nodepool"):
    return [{"key": key, "value": value}]


def analyse(quotasim, content):
    """The GPUs, utilization and idle GPU-hours of each holder, and what was said of the file."""
    done = quotasim("waste", "--metrics", write(quotasim, content), "--json")
    keys = ("held_gpus", "avg_utilization", "idle_gpu_hours")
    holders = json.loads(done.stdout)["holders"]
    return {holder["name"]: [holder[key] for key in keys] for holder in holders}, done.stderr


def test_every_group_is_a_holder(quotasim):
    kinds = {"ALLOCATED_GPU": (8, 64), "TOTAL_GPU": (8, 64), "GPU_UTILIZATION": (90, 1)}
    grouped = [
        measurement(kind, value, groups=group(pool))
        for kind, values in kinds.items()
        for pool, value in zip(("a100", "h100"), values, strict=True)
    ]
    expected = {"a100": [8, 90, 19.2], "h100": [64, 1, 1520.64]}
    assert analyse(quotasim, rest(*grouped)) == (expected, "")
    assert analyse(quotasim, rest(*grouped, measurement("ALLOCATED_GPU", 72)))[0] == expected


def test_an_allocation_in_finer_groups_is_added_up(quotasim):
    parts = [measurement("ALLOCATED_GPU", 4, groups=group(name, "Category")) for name in "ab"]
    content = rest(*parts, *parts, measurement("TOTAL_GPU", 16), measurement("GPU_UTILIZATION", 25))
    assert analyse(quotasim, content)[0] == {"cluster": [8, 50, 96]}


def test_the_gpus_of_one_holder_are_averaged(quotasim):
    gpus = [measurement("GPU_UTILIZATION", 50 * i, labels={"gpu": str(i)}) for i in range(2)]
    content = rest(measurement("GPU_ALLOCATION", 2), *gpus, name="lab")
    assert analyse(quotasim, content)[0] == {"lab": [2, 25, 36]}


def test_answers_that_differ_at_the_same_times_are_two_holders(quotasim):
    holders, said = analyse(quotasim, project(8, 2) + project(4, 80))
    assert holders == {"holder-1": [8, 2, 188.16], "holder-2": [4, 80, 19.2]}
    assert 'add a "name"' in said


@pytest.mark.parametrize(
    "content",
    [
        project(8, 25, range(13)) + project(8, 25, range(12, 24)),
        rest(measurement("GPU_ALLOCATION", 8)) + rest(measurement("GPU_UTILIZATION", 25)),
        rest(measurement("ALLOCATED_GPU", 8), measurement("GPU_UTILIZATION", 12.5))
        + rest(measurement("TOTAL_GPU", 16)),
    ],
)
def test_answers_that_agree_are_one_holder(quotasim, content):
    assert analyse(quotasim, content)[0] == {"cluster": [8, 25, 144]}


def test_a_workload_needs_no_total_but_a_cluster_does(quotasim):
    workload = [measurement("ALLOCATED_GPU", 8), measurement("GPU_UTILIZATION", 25)]
    holders, said = analyse(quotasim, rest(*workload))
    assert holders == {"cluster": [8, 25, 144]}
    assert "read as a workload's" in said
    cluster = write(quotasim, rest(*workload, measurement("GPU_QUOTA", 16)))
    assert "export totalGpu" in quotasim.refusal("waste", "--metrics", cluster)


def test_each_answer_has_its_own_step(quotasim):
    content = project(1, 0, name="short") + project(1, 0, range(0, 96, 4), name="long")
    assert analyse(quotasim, content)[0] == {"short": [1, 0, 24], "long": [1, 0, 96]}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ({**LAB, "seriesTruncated": True}, "partial (seriesTruncated)"),
        ({"meta": {"partialData": ["gpuUtilization"]}, "results": [LAB]}, "partial (partialData)"),
        ([LAB, {"code": 403, "message": "Forbidden"}], "error 403"),
        ([LAB, {"orgName": "b", "series": {"gpuUtilization": points(5)}}], "b: its utilization"),
        (project(1, 0, name="a") + project(1, 0, range(24, 96, 4), name="a"), "different lengths"),
    ],
)
def test_data_that_is_missing_gets_a_warning(quotasim, content, words):
    assert words in analyse(quotasim, content)[1]


def test_whole_data_gets_none(quotasim):
    assert analyse(quotasim, {**LAB, "seriesTruncated": False, "partialData": None})[1] == ""


def test_a_point_with_no_time_is_passed_over(quotasim):
    held = [*points(8), {"t": None, "v": 3}]
    content = {**LAB, "series": {**LAB["series"], "gpuAllocation": held}}
    assert analyse(quotasim, content)[0] == {"lab": [8, 25, 24]}


def test_a_table_may_pass_midnight_and_end_in_a_cut_row(quotasim):
    content = "time,holder,gpus,util\n23:00:00,a,1,0\n00:00:00,a,1,0\n01:00:00,a"
    holders, said = analyse(quotasim, content)
    assert holders == {"a": [1, 0, 2]}
    assert "cut short" in said


@pytest.mark.parametrize(
    ("window", "hours"),
    [("--from 3h", 1), ("--to 3h", 3), ("--from 1772330400", 2), ("--window last_7d", 4)],
)
def test_a_window_and_its_yearly_cost_follow_the_file(quotasim, window, hours):
    total = quotasim.json(
        "waste", "--metrics", write(quotasim, LAB), "--price", 1, *window.split()
    )["total"]
    assert (total["idle_cost"], total["idle_cost_per_year"]) == (6 * hours, 6 * 8760)


def test_a_window_that_misses_the_file_is_refused_in_its_terms(quotasim):
    waste = ("waste", "--metrics", write(quotasim, LAB))
    said = quotasim.refusal(*waste, "--from", "2026-04-01", "--timezone", "Europe/Paris")
    assert "the data runs from 2026-03-01 01:00:00 to 2026-03-01 05:00:00" in said
    write(quotasim, "time,holder,allocation,utilization\n0,a,1,5\n60,a,1,5\n")
    assert "have no dates" in quotasim.refusal(*waste, "--to", "2026-04-01")
