"""`waste`: its options, its words, and series from a real cluster."""

import json
import shlex
import subprocess

import pytest

CLUSTER = """
    duration: 7d
    pools: [{name: main, gpus: 64}, {name: old, gpus: 8}]
    quotas:
      - name: west
        gpus: {main: 40}
        children:
          - {name: blue team, gpus: {main: 8}, borrow: unlimited}
          - {name: green, gpus: {main: 16}}
      - name: east
        gpus: {main: 24, old: 8}
        children:
          - {name: gray, gpus: {old: 8}}
          - {name: gone, gpus: {main: 8}}
    workloads:
      - {name: alpha, quota: blue team, user: ann, module: DSW, gpus: 8, duration: 8d,
         utilization: {gpu: 2, memory: 80}}
      - {name: beta, quota: blue team, user: bo, module: DSW, gpus: 4, duration: 8d,
         utilization: {gpu: 2, memory: 80}}
      - {name: train, quota: green, user: ann, gpus: 8, duration: 8d,
         utilization: [{for: 6h, gpu: 72}, {for: 17h, gpu: 8}, {for: 1h, gpu: 0}]}
      - {name: dark, quota: gray, pool: old, gpus: 2, duration: 8d}
      - {name: done, quota: gone, gpus: 4, duration: 2d, utilization: 90}
"""


@pytest.fixture
def saved(quotasim):
    quotasim("run", quotasim.write("cluster.yaml", CLUSTER))
    return quotasim


def words_of(quotasim, *options):
    return " ".join(quotasim("waste", *options).stdout.split())


def run_one(quotasim, job):
    scenario = f"duration: 1d\nquotas: [{{name: lab, gpus: 100}}]\nworkloads: [{job}]"
    quotasim("run", quotasim.write("one.yaml", scenario))
    return words_of(quotasim)


def test_a_saved_run_gives_the_report_that_the_run_gave(quotasim):
    assert quotasim.json("demo")["waste"] == quotasim.json("waste")


def test_the_report_in_order(saved):
    text = words_of(saved)
    parts = [
        "Biggest waste: blue team held 12.0 GPUs at 2%",
        "blue team IDLE 12.0 2% 2% 11.8 ≈1,976 1,976 memory-loaded; over its quota of 8",
        "green UNDER_UTILIZED 8.0 24% 72% 6.1 ≈1,021 1,026 bursty, not idle",
        "gone WELL_UTILIZED 4.0 90% peak 90% 0.4 ≈19 19.2",
        "gray UNKNOWN 2.0 - - - - - no readings",
        "blue team has 12.0 GPUs idle in 2 jobs: alpha (8), beta (4).",
        "18.2 idle GPUs and ≈3,016 idle GPU-hours",
        "28 samples 6h apart; 4 of 4 holders checked.",
        "8 of 28 samples for gone",
        "the hours cover only part of the window.",
        "Next quotasim waste",
    ]
    places = [text.index(part) for part in parts]
    assert places == sorted(places) and places[0] == 0


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ("--scope department", ["west", "east"]),
        ("--scope pool", ["main", "old"]),
        ("--scope cluster", ["cluster"]),
        ("--scope module", ["DSW", "DLC"]),
        ("--scope user", ["ann", "bo", "(none)"]),
        ("--scope workload", ["alpha", "train", "beta", "done", "dark"]),
        ("--pool old", ["gray"]),
        ("--within east", ["gone", "gray"]),
        ("--held-now", ["blue team", "green", "gray"]),
        ("--max-entities 2", ["blue team", "green"]),
        ("--holder west", ["west"]),
        ("--rank efficiency", ["gone", "green", "blue team", "gray"]),
        ("--window last_24h", ["blue team", "green", "gray"]),
    ],
)
def test_who_is_checked(saved, options, names):
    assert [holder["name"] for holder in saved.json("waste", *options.split())["holders"]] == names


@pytest.mark.parametrize(
    ("options", "start", "end", "samples"),
    [
        ("--window last_1h", 601200, 604800, 12),
        ("--window last_24h --to 2d", 86400, 172800, 24),
        ("--window last_30d", -23 * 86400, 604800, 30),
        ("--from 2026-01-06 --to 2026-01-07T00:00:01Z", 86400, 172801, 28),
        ("--from 6d --samples 100", 518400, 604800, 100),
    ],
)
def test_windows(saved, options, start, end, samples):
    window = saved.json("waste", *options.split())["window"]
    assert window == {"from": start, "to": end, "samples": samples, "step": (end - start) / samples}


def test_thresholds_are_compared_unrounded(saved):
    def classes(*options):
        return [holder["class"] for holder in saved.json("waste", *options)["holders"][:2]]

    assert classes("--idle-threshold", "2", "--well-utilized-threshold", "24") == [
        "UNDER_UTILIZED",
        "WELL_UTILIZED",
    ]
    assert classes("--idle-threshold", "2.001", "--well-utilized-threshold", "24.001") == [
        "IDLE",
        "UNDER_UTILIZED",
    ]


@pytest.mark.parametrize(
    ("options", "jobs"),
    [
        ("", ["alpha", "beta"]),
        ("--drill-limit 1", ["alpha"]),
        ("--holder green", ["train"]),
        ("--scope department", []),
        ("--scope department --idle-now", ["alpha", "beta", "train"]),
    ],
)
def test_idle_now(saved, options, jobs):
    assert [job["job"] for job in saved.json("waste", *options.split())["idle_now"]] == jobs


def test_a_named_holder_is_checked_whatever_it_holds(saved):
    assert words_of(saved, "--holder", "gone", "--from", "3d").startswith("gone held no GPUs")
    assert words_of(saved, "--holder", "gray").startswith("Waste cannot be judged: gray has no")
    assert "1d after the run" in saved("waste", "--to", "8d").stderr


def test_holders_left_out_are_counted_and_named(saved):
    assert "2 of 4 holders checked, but not gray and gone." in words_of(saved, "--max-entities=2")


@pytest.mark.parametrize(
    "options", ["", "--scope department", "--scope pool --window last_24h", "--scope user --run 1"]
)
def test_the_next_command_runs_as_printed(saved, options):
    for _ in range(3):
        line = saved("waste", *shlex.split(options)).stdout.splitlines()[-1]
        assert line.startswith("Next") and line.split("quotasim waste ")[1] != options
        options = line.split("quotasim waste ")[1]


@pytest.mark.parametrize(
    ("job", "words"),
    [
        ("{duration: 1d, utilization: 61}", "the lowest average is 61%"),
        ("{duration: 1d}", "has no readings"),
        ("{duration: 2h, utilization: 0}", "try a shorter window"),
        ("{duration: 1d, gpus: 0.5, utilization: 9}", "approximate"),
        ("{duration: 1d, gpus: 2, utilization: 0}, {duration: 1d, gpus: 98}", "IDLE 2.0 2% 0%"),
        ("{duration: 1d, utilization: [{for: 1m, gpu: 99}, {for: 59m, gpu: 0}]}", "over 10%"),
        (
            "{duration: 1d, utilization: [{for: 5h, gpu: 80}, {gpu: 0}]}",
            "GPUs, idle since 2026-01-05 05:00",
        ),
        (
            "{duration: 1d, utilization: [{for: 5h, gpu: 80}, {for: 5h, gpu: 0}, {for: 9d}]}",
            "every sample seen",
        ),
    ],
)
def test_what_the_report_says(quotasim, job, words):
    text = run_one(quotasim, job)
    assert words in text
    assert ("Next" in text) == ("WELL_UTILIZED" not in text and "UNKNOWN" not in text)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--scope projcet", "project"),
        ("--holder gren", 'did you mean "green"?'),
        ("--pool mian", 'did you mean "main"?'),
        ("--within wets", 'did you mean "west"?'),
        ("--from 3d --to 2d", "is empty"),
        ("--window last_1h --from 1d", "do not go together"),
        ("--samples 0", "--samples"),
        ("--idle-threshold 60 --well-utilized-threshold 40", "is above --well-utilized-threshold"),
        ("--timezone UTC", "--metrics"),
        ("--metrics m.csv --pool main", "do not go together"),
    ],
)
def test_bad_options(saved, options, message):
    assert message in saved.refusal("waste", *options.split())


def test_metrics_in_a_table_skip_gaps(quotasim):
    rows = [f"2026-03-02T{hour:02}:00:00Z,blue,12,2,80" for hour in range(24)]
    rows += [
        f"2026-03-02T{hour:02}:00:00Z,red,4,{90 if hour < 6 else 0 if hour < 12 else ''},"
        for hour in range(24)
    ]
    quotasim.write("m.csv", "\n".join(["time,holder,allocation,utilization,memory", *rows]))
    waste = quotasim.json("waste", "--metrics", "m.csv")
    blue, red = waste["holders"]
    assert (waste["window"]["samples"], waste["window"]["step"]) == (24, 3600)
    assert (blue["class"], blue["flags"]) == ("IDLE", ["memory-loaded"])
    assert blue["idle_gpu_hours"] == pytest.approx(11.76 * 24)
    assert (red["samples"], red["avg_utilization"], red["unmeasured_gpu_hours"]) == (12, 45, 48)
    assert red["exact_idle_gpu_hours"] is None
    assert "idle in every sample seen since 2026-03-02 06:00" in words_of(
        quotasim, "--metrics", "m.csv"
    )
    morning = quotasim.json("waste", "--metrics=m.csv", "--holder=red", "--to=2026-03-02T06:00Z")
    assert [(h["class"], h["samples"]) for h in morning["holders"]] == [("WELL_UTILIZED", 6)]


def test_metrics_count_only_times_in_both_series(quotasim):
    def series(values):
        return [{"t": f"2026-03-02T0{hour}:00:00Z", "v": v} for hour, v in enumerate(values)]

    both = {"gpuAllocation": series([8] * 6), "gpuUtilization": series([25] * 4)}
    quotasim.write("m.json", json.dumps({"orgName": "vision", "series": both}))
    (holder,) = quotasim.json("waste", "--metrics", "m.json")["holders"]
    assert (holder["name"], holder["samples"], holder["idle_gpu_hours"]) == ("vision", 4, 24)


def test_a_sample_for_every_second_gives_the_exact_hours(saved):
    waste = saved.json("waste", "--window", "last_24h", "--samples", 86400)
    assert waste["total"]["idle_gpu_hours"] == pytest.approx(waste["total"]["exact_idle_gpu_hours"])


@pytest.mark.parametrize("rank", ["idle", "efficiency"])
def test_a_screenful_is_the_top_of_the_whole_ranking(quotasim, rank):
    quotasim("demo")
    options = ["waste", "--scope", "workload", "--samples", 1000, "--rank", rank]
    names = [holder["name"] for holder in quotasim.json(*options)["holders"]]
    rows = [line.split() for line in quotasim(*options).stdout.splitlines()]
    shown = [
        row[0] for row in rows if row[1:2] in (["IDLE"], ["WELL_UTILIZED"], ["UNDER_UTILIZED"])
    ]
    assert len(names) > 800 and shown == names[:20]


def test_the_next_command_names_the_program_as_it_was_typed(saved):
    (saved.folder / "build").mkdir()
    (saved.folder / "build/quotasim").symlink_to(saved.program)
    done = subprocess.run(["build/quotasim", "waste"], cwd=saved.folder, capture_output=True)
    assert done.stdout.splitlines()[-1].split()[:3] == [b"Next", b"build/quotasim", b"waste"]


def test_metrics_take_a_scope_and_keep_their_own_holders(quotasim):
    words = ["waste", "--metrics", quotasim.root / "scenarios/exports/metrics.csv", "--json"]
    scoped = quotasim(*words, "--scope", "department")
    assert scoped.stdout == quotasim(*words).stdout and "those of the file" in scoped.stderr
