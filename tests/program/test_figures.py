"""No answer shows an unknown as 0, or hides what was changed and left unserved to get it."""

import html
import re
import shutil
from xml.etree import ElementTree

import pytest

SERVICE_BEFORE_MEASURE = """
    duration: 10d
    measure: {from: 1d, to: 10d}
    quotas:
      - name: org
        gpus: 8
        preemption: {child_level: {priority: 9, victim_priority: 1-5}}
        children: [{name: serving, gpus: 8}]
    workloads:
      - {name: api, quota: serving, module: EAS, priority: 5, gpus: 8, duration: 10d,
         utilization: 50}
      - {name: train, quota: org, priority: 9, gpus: 8, submit: 2d, duration: 5d, utilization: 90}
    expect: [downtime == 0, preemptions == 0]
"""
NO_READINGS = """
    quotas: [{name: a, gpus: 8}]
    workloads: [{name: j, quota: a, gpus: 8, duration: 10h, count: 2}]
    variants: {slow: {workloads.j.duration: 20h}}
"""
ALL_KILLED = """
    pools: [{name: g, gpus: 8}]
    workloads:
      - {name: j, gpus: 1, duration: 4h, max_runtime: 10m, arrivals: {every: 30m, until: 7d},
         utilization: 90}
"""
HARMLESS_TIMEOUT = """
    quotas: [{name: a, gpus: 8}]
    workloads:
      - {name: nb, quota: a, module: DSW, gpus: 8, duration: 100h,
         utilization: [{for: 1h, gpu: 50}, {gpu: 0}]}
"""
PARENT_AND_TEAMS = """
    quotas:
      - {name: org, gpus: 112, children: [{name: small, gpus: 4}, {name: stalls, gpus: 8}]}
    workloads:
      - {quota: org, gpus: 100, duration: 1d, utilization: 70}
      - {quota: small, gpus: 4, duration: 1d, utilization: 1}
      - {quota: stalls, gpus: 8, duration: 1d, utilization: [{for: 18h, gpu: 100}, {gpu: 0}]}
"""
DAY_S = 86400
TIMEOUT = "modules.DSW.idle_timeout"
STUDIES = [
    ["compare", "--try", "quotas.a.gpus=16"],
    ["sweep", "--vary", "quotas.a.gpus=8,16"],
    ["plan", "--vary", "quotas.a.gpus=8..16:8", "--goal", "max_wait<1h"],
]


def one_line(text):
    return " ".join(text.split())


def page_markup(quotasim):
    return (quotasim.folder / "page.html").read_text().partition("<main>")[2].split("<script>")[0]


def plain(markup):
    return one_line(html.unescape(re.sub(r"<[^>]*>", " ", markup)))


def answers(quotasim, *words, status=0):
    """What a command says on the terminal, and what it says on its page."""
    done = quotasim(*words, "--html", "page.html", status=status)
    return one_line(done.stdout + done.stderr), plain(page_markup(quotasim))


@pytest.mark.parametrize(
    ("measure", "days_down", "evictions"),
    [
        ("{from: 1d, to: 10d}", 5, 1),
        ("{from: 2d, to: 3d}", 1, 1),
        ("{from: 3d, to: 10d}", 4, 0),
        ("{from: 1d, to: 2d}", 0, 0),
        ("{from: 7d, to: 10d}", 0, 0),
    ],
)
def test_a_service_from_before_counts_for_the_measured_time(
    quotasim, measure, days_down, evictions
):
    quotasim.write("s.yaml", SERVICE_BEFORE_MEASURE)
    run = quotasim.json("run", "s.yaml", "--set", f"measure={measure}", status=int(days_down > 0))

    for summary in (run["summary"], *run["quotas"]):
        assert (summary["downtime"], summary["preemptions"]) == (days_down * DAY_S, evictions)
    assert sum(pair["count"] for pair in run["evictions"]) == evictions
    assert [goal["met"] for goal in run["goals"]] == [days_down == 0, evictions == 0]


def test_a_group_that_has_only_a_service_from_before_is_shown(quotasim):
    quotasim.write("s.yaml", SERVICE_BEFORE_MEASURE)
    assert re.search(r"serving +8 +0 .* 5d\n", quotasim("run", "s.yaml", status=1).stdout)

    words = ["compare", "s.yaml", "--try", "workloads.train.duration=1d", "--by", "module"]
    changes = quotasim.json(*words)["results"][1]["change"]["groups"]
    assert {group["name"]: group["downtime"] for group in changes} == {"DLC": 0, "EAS": -4 * DAY_S}


def test_labels_tell_measured_jobs_from_measured_time(quotasim):
    quotasim.write("s.yaml", SERVICE_BEFORE_MEASURE.replace("module: EAS, ", ""))
    text, page = answers(quotasim, "run", "s.yaml")

    assert "0 GPU-h lost by measured jobs" in page
    assert re.search(r"lost work in the measured time [^0-9]* 384 ", page)
    assert "1,728 GPU-hours of measured time" in text
    assert "cover the whole lives of the jobs" in text


@pytest.mark.parametrize("startup", ["0s", "1m"])
@pytest.mark.parametrize("goal", ["idle_gpu_hours<1", "idle_gpu_hours<999", "busy_gpu_hours==0"])
def test_an_unknown_figure_meets_no_goal(quotasim, goal, startup):
    quotasim.write("s.yaml", NO_READINGS)
    change = ["--set", f"workloads.j.startup={startup}"]
    expect = ["--set", f"expect=[{goal}, quotas.*.{goal}]"]
    run = quotasim.json("run", "s.yaml", *change, *expect, status=1)

    assert [(g["met"], g["unmeasured_gpu_hours"]) for g in run["goals"]] == [(False, 160)] * 2
    assert run["summary"]["busy_gpu_hours"] == 0
    words = ["plan", "s.yaml", *change, "--vary", "quotas.a.gpus=8..9", "--goal", goal]
    for answer in answers(quotasim, *words, status=1):
        assert "fails because the figure is unknown (no reading for 160 GPU-hours)" in answer


@pytest.mark.parametrize(
    ("goal", "is_met"), [("<5", False), ("<=14", True), (">3", True), (">5", False), ("==4", False)]
)
def test_a_goal_must_hold_whatever_the_missing_readings_were(quotasim, goal, is_met):
    scenario = f"""
        pools: [{{name: g, gpus: 2}}]
        workloads: [{{duration: 8h, utilization: 50}}, {{duration: 10h}}]
        expect: [idle_gpu_hours {goal}]
    """
    done = quotasim("run", quotasim.write("s.yaml", scenario), status=int(not is_met))
    assert is_met or "the run has 4 to 14 (no reading for 10 GPU-hours)" in one_line(done.stdout)


@pytest.mark.parametrize("study", STUDIES[:2])
def test_a_study_shows_idle_hours_as_unknown(quotasim, study):
    words = [study[0], quotasim.write("s.yaml", NO_READINGS), *study[1:]]

    for answer in answers(quotasim, *words):
        assert "Idle hours are unknown" in answer
        assert re.search(r"idle( GPU-h)? unknown unknown|8 5h unknown", answer)
    summary = quotasim.json(*words)["results"][0]["summary"]
    assert (summary["idle_gpu_hours"], summary["unmeasured_gpu_hours"]) == (0, 160)


def test_losing_the_readings_saves_nothing(quotasim):
    quotasim.write("blind.yaml", NO_READINGS)
    quotasim.write("read.yaml", NO_READINGS.replace("count: 2", "count: 2, utilization: 10"))
    text = one_line(quotasim("compare", "read.yaml", "blind.yaml").stdout)

    assert "saves" not in text
    assert "GPU-hours idle 144 unknown unknown" in text


def test_a_run_and_the_list_of_runs_show_unknown_use(quotasim):
    quotasim.write("s.yaml", NO_READINGS)
    page = answers(quotasim, "run", "s.yaml")[1]

    assert "Busy unknown no readings Held idle unknown" in page
    assert " 10h unknown 8 2 160 160 " in page
    assert " unknown " in quotasim("runs").stdout


def test_every_study_says_that_a_limit_ends_every_job(quotasim):
    quotasim.write("s.yaml", ALL_KILLED)
    plan = ["plan", "s.yaml", "--vary", "pools.g.gpus=1..10", "--goal", "p95_wait<1h"]
    compare = ["compare", "s.yaml", "--try", "pools.g.gpus=1"]

    assert "max_runtime ends every job" in quotasim.json(*plan)["verdict"]
    for answer in (*answers(quotasim, *plan), *answers(quotasim, *compare)):
        assert "max_runtime ends every job" in answer
    for answer in answers(quotasim, "sweep", "s.yaml", "--vary", "pools.g.gpus=1,2"):
        assert "every job is stopped early" in answer
    quotasim("run", "s.yaml")
    assert "max_runtime ends every job" in quotasim("waste").stdout


def test_a_plan_says_that_jobs_never_start(quotasim):
    quotasim.write("s.yaml", NO_READINGS)
    words = ["--set", "duration=5h", "--vary", "quotas.a.gpus=8..16", "--goal", "max_wait<6h"]
    assert "But at 8, 1 job never starts" in quotasim.json("plan", "s.yaml", *words)["verdict"]


@pytest.mark.parametrize(
    ("rest", "sentence"),
    [
        ("{gpu: 0}", "None of the time cut short would have been busy."),
        ("{for: 98h, gpu: 0}, {gpu: 50}", "would have been busy for another 4 GPU-hours."),
    ],
)
def test_a_comparison_says_what_a_timeout_costs(quotasim, rest, sentence):
    quotasim.write("s.yaml", HARMLESS_TIMEOUT.replace("{gpu: 0}", rest))

    for answer in answers(quotasim, "compare", "s.yaml", "--try", f"{TIMEOUT}=1h"):
        assert sentence in answer
    verdict = quotasim.json("sweep", "s.yaml", "--vary", f"{TIMEOUT}=1h,off")["verdict"]
    assert ("none of which would have been busy" in verdict) == sentence.startswith("None")


def test_the_biggest_waste_has_the_most_idle_hours(quotasim):
    quotasim.write("s.yaml", PARENT_AND_TEAMS)

    for answer in answers(quotasim, "run", "s.yaml"):
        assert "Biggest waste: org (own jobs) held 100.0 GPUs at 70%" in answer
        assert "Of the under-used holders, small has most idle hours. stalls still holds" in answer
        assert "its own jobs only" in answer
    holders = quotasim.json("waste", "--holder", "org")["holders"]
    assert [holder["name"] for holder in holders] == ["org"]


def test_an_expired_service_is_not_unfinished(quotasim):
    quotasim.write("s.yaml", SERVICE_BEFORE_MEASURE.replace("measure:", "#"))
    run = quotasim.json("run", "s.yaml", "--set", "workloads.api.duration=3d", status=1)

    assert run["verdict"].startswith("1 of 2 jobs completed (1 expired).")
    assert run["expired"] == 1


@pytest.mark.parametrize("command", [["run"], *STUDIES])
def test_every_answer_states_its_changes(quotasim, command):
    changes = ["--variant", "slow", "--set", "workloads.j.utilization=30"]
    words = [command[0], quotasim.write("s.yaml", NO_READINGS), *command[1:], *changes]
    stated = changes[2:] if command[0] == "compare" else changes

    for answer in answers(quotasim, *words):
        assert f"With {' '.join(stated)}" in answer
        assert command[0] != "compare" or "slow sets workloads.j.duration=20h" in answer
    assert quotasim.json(*words)["set"] == {"workloads.j.utilization": 30}


def test_a_saved_run_and_a_story_state_their_changes(quotasim):
    changes = ["--variant", "slow", "--set", "workloads.j.count=1"]
    name = quotasim.json("run", quotasim.write("s.yaml", NO_READINGS), *changes)["name"]
    [(job,)] = quotasim.query("SELECT job FROM jobs")
    page = answers(quotasim, "report", "--run", name)[1]

    for answer in (
        page,
        quotasim("waste").stdout,
        quotasim("explain", "s.yaml", job, *changes).stdout,
    ):
        assert f"With {' '.join(changes)}" in one_line(answer)
    assert f"With {' '.join(changes)}" in one_line(quotasim("check", "s.yaml", *changes).stdout)


@pytest.fixture
def warning(quotasim):
    """Write s.yaml, whose trace has a bad row, and give the warning that a run has."""
    quotasim.write("good.csv", "job,submit,duration,gpus\na,0,60,1\n")
    quotasim.write("bad.csv", "job,submit,duration,gpus\na,0,60,1\nb,0,soon,1\n")
    scenario = """
        quotas: [{name: a, gpus: 8}]
        workloads: [{name: t, trace: bad.csv, quota: a, skip_bad_rows: true}]
        measure: {to: 1h}
    """
    return quotasim.json("run", quotasim.write("s.yaml", scenario))["warnings"][0]


@pytest.mark.parametrize("command", [["run"], *STUDIES])
def test_every_answer_shows_the_warnings(quotasim, warning, command):
    words = [command[0], "s.yaml", *command[1:]]

    for answer in answers(quotasim, *words):
        assert one_line(warning) in answer
    assert warning in quotasim.json(*words)["warnings"]


def test_warnings_of_a_saved_run_and_of_any_case_are_shown(quotasim, warning):
    good = ["s.yaml", "--set", "workloads.t.trace=good.csv"]
    compared = answers(quotasim, "compare", *good, "--try", "workloads.t.trace=bad.csv")
    swept = answers(quotasim, "sweep", "s.yaml", "--vary", "workloads.t.trace=good.csv,bad.csv")

    for answer in (*answers(quotasim, "report"), quotasim("waste").stderr, *compared, *swept):
        assert one_line(warning) in one_line(answer)


def test_a_page_has_all_that_the_terminal_has(quotasim):
    quotasim.write("s.yaml", NO_READINGS)
    short = ["s.yaml", "--set", "duration=5h", "--vary", "quotas.a.gpus=8,16"]
    text, page = answers(quotasim, "sweep", *short)
    for title in ("p95 wait", "never started"):
        assert title in text.partition("With")[2]
        assert title in page.partition("Every setting")[2]

    page = answers(quotasim, "plan", "s.yaml", *STUDIES[2][1:])[1]
    assert "mean wait" in page
    assert "planned: quotas.a.gpus: 16" in page


@pytest.mark.skipif(not shutil.which("gnuplot"), reason="needs gnuplot")
@pytest.mark.parametrize(
    "name",
    [
        "a&#xZ;b&#x0;",
        "R&D <a> ]]> &amp;",
        "\\uFFFF\\uFFFE",
        "#@^_{/x} `a` $1 'b",
        "\u200b" * 600 + "x",
    ],
    ids=range(5),
)
def test_any_name_gives_valid_svg(quotasim, name):
    scenario = SERVICE_BEFORE_MEASURE.replace("serving", f'"{name}"').replace("api", f'"{name}"')
    quotasim("run", quotasim.write("s.yaml", scenario), status=1)
    quotasim("report", "--plots", "plots")

    pictures = list((quotasim.folder / "plots").glob("*.svg"))
    assert {"gantt", "waste", "evictions"} <= {picture.stem for picture in pictures}
    for picture in pictures:
        assert ElementTree.parse(picture).getroot().tag.endswith("svg")


@pytest.mark.skipif(not shutil.which("gnuplot"), reason="needs gnuplot")
def test_the_waste_chart_names_a_holder_with_no_readings(quotasim):
    quotasim("run", quotasim.write("s.yaml", NO_READINGS))
    quotasim("report", "--plots", "plots")

    texts = ElementTree.parse(quotasim.folder / "plots/waste.svg").getroot().itertext()
    assert {"a", "unknown"} <= {text.strip() for text in texts}
