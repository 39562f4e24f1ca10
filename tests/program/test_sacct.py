"""Slurm's accounting records: each field, each form of output, and jobs that have several rows."""

import gzip
import json
import os

import pytest

HEADER = "JobID|User|Account|State|Submit|Start|End|AllocTRES"
JOBS = "SELECT job, gpus, submit, duration FROM jobs WHERE run_id = (SELECT max(run_id) FROM runs)"


def at(time):
    """'5:30' is a time on 2 March 2026, and '4 5:30' one on 4 March."""
    if time in ("None", "Unknown"):
        return time
    day, _, clock = time.rpartition(" ")
    hour, _, minute = clock.partition(":")
    return f"2026-03-{int(day or 2):02}T{int(hour):02}:{int(minute or 0):02}:00"


def row(job, times, gpus=1, *more, state="COMPLETED", user="ann"):
    """`times` are the submit, start and end, with commas between."""
    resources = f"cpu=8,gres/gpu={gpus},node=1" if isinstance(gpus, int) else gpus
    return "|".join([job, user, "lab", state, *map(at, times.split(",")), resources, *more])


def export(*rows, more=""):
    return "\n".join([HEADER + more, *rows]) + "\n"


def replay(quotasim, text, keys="", top=""):
    """The jobs, with their times in hours, and the notes."""
    quotasim.write("jobs.txt", text)
    scenario = f"{top}\nquotas: [{{name: lab, gpus: 64}}]\nworkloads: [{{trace: jobs.txt, {keys}}}]"
    said = quotasim("run", quotasim.write("s.yaml", scenario)).stderr
    return sorted((j, g, s / 3600, d / 3600) for j, g, s, d in quotasim.query(JOBS)), said


def derive(quotasim, text, *options):
    quotasim("init", "--force", "--from", quotasim.write("jobs.txt", text), *options)
    return quotasim.json("run", "scenario.yaml")


def held(run):
    return sum(run["ledger"][part] for part in ("busy", "idle", "unmeasured"))


def recorded_wait(run):
    return run["recorded_waits"][0]["recorded"]["mean_wait"]


def test_a_job_that_spans_two_exports_is_one_job(quotasim):
    spanning = row("1", "0,0,5 0", 8)
    run = derive(
        quotasim,
        export(spanning, row("2", "0,0,1", 8)) + export(spanning, row("3", "6 0,6 0,6 1", 8)),
    )
    assert (run["summary"]["jobs"], held(run)) == (3, 592)


@pytest.mark.parametrize("order", [1, -1], ids=["in order", "reversed"])
@pytest.mark.parametrize(
    "rows",
    [
        [row("1", "0,1,Unknown", state="RUNNING"), row("1", "0,1,5")],
        [row("1", "0,Unknown,Unknown", "", state="PENDING"), row("1", "0,1,5")],
        [row("1", "0,1,3", state="RUNNING"), row("1", "0,3,5")],
    ],
    ids=["running", "pending", "truncated"],
)
def test_the_export_that_knows_most_gives_the_run(quotasim, rows, order):
    jobs, said = replay(quotasim, export(*rows[::order], row("2", "0,8,9")))
    assert jobs == [("1", 1, 0, 4), ("2", 1, 0, 1)]
    assert "1 repeated by another export" in said
    assert "warning: jobs.txt" not in said


REQUEUED = [
    row("500", "0,2,6", 8, state="REQUEUED"),
    row("500", "6,6:02,10:02", 8, state="NODE_FAIL"),
    row("500", "10:02,10:04,14:04", 8, state="PREEMPTED"),
    row("500", "14:04,14:06,14:36", 8),
]


@pytest.mark.parametrize("rows", [REQUEUED, REQUEUED[::-1], REQUEUED[:3] + REQUEUED[1:]])
def test_init_counts_every_run_of_a_requeued_job(quotasim, rows):
    run = derive(quotasim, export(*rows))
    assert (run["summary"]["jobs"], held(run), recorded_wait(run)) == (1, 100, 7200)


def test_by_default_only_the_last_run_is_work_and_a_warning_says_what_is_lost(quotasim):
    jobs, said = replay(quotasim, export(*REQUEUED), top="start: 2026-03-02")
    assert jobs == [("500", 8, 0, 0.5)]
    assert "GPU-hours: 4 used, 96 left out" in said
    assert "warning: jobs.txt: 96.0% of the GPU-hours are left out" in said
    assert "set runs: all" in said
    assert recorded_wait(quotasim.json("run", "s.yaml")) == 7200


def test_a_small_loss_is_counted_with_no_warning(quotasim):
    rows = [row("1", "0,0,1", state="REQUEUED"), row("1", "1,1,7 1")]
    _, said = replay(quotasim, export(*rows))
    assert "GPU-hours: 120 used, 1 left out" in said
    assert "warning: jobs.txt" not in said


@pytest.mark.parametrize(
    ("keys", "top", "job"),
    [
        ("runs: all, carry_over: true, from: 8h", "start: 2026-03-02", (8, 6 + 32 / 60)),
        ("runs: all, carry_over: true, from: 361m", "start: 2026-03-02", (361 / 60, 8.5)),
        ("runs: last", "start: 2026-03-02T12:00", (0, 0.5)),
    ],
)
def test_a_requeued_job_is_cut_where_the_replay_begins(quotasim, keys, top, job):
    assert replay(quotasim, export(*REQUEUED), keys, top)[0][0][2:] == pytest.approx(job)


@pytest.mark.parametrize(
    "rows",
    [
        [row("7", "0,0,1"), row("7", "2,2,4")],
        [row("7", "0,0,1", state="PREEMPTED"), row("7", "2,2,4", user="bo")],
        [row("7", "0,0,1", state="PREEMPTED"), row("7", "20 2,20 2,20 4")],
    ],
    ids=["after its end", "by another user", "much later"],
)
def test_an_id_that_is_used_again_is_another_job(quotasim, rows):
    assert [job[3] for job in replay(quotasim, export(*rows))[0]] == [1, 2]


def test_one_id_in_two_clusters_is_two_jobs(quotasim):
    rows = [row("7", "0,0,1", 1, "east"), row("7", "0,0,1", 1, "west")]
    assert len(replay(quotasim, export(*rows, more="|Cluster"))[0]) == 2


def test_where_picks_a_requeued_job_by_its_last_run(quotasim):
    rows = [*REQUEUED, row("2", "0,0,3", state="FAILED")]
    jobs, said = replay(quotasim, export(*rows), "runs: all, where: {state: COMPLETED}")
    assert jobs == [("500", 8, 0, 12.5)]
    assert '3 GPU-hours not picked by "where"' in said


def test_a_resized_job_keeps_its_gpu_hours(quotasim):
    rows = [row("1", "0,0,1", 8, state="RESIZING"), row("1", "1,1,3", 4)]
    assert replay(quotasim, export(*rows))[0] == [("1", 8, 0, 2)]


def test_a_job_asks_from_when_it_is_eligible(quotasim):
    rows = [row(str(n), f"0,{8 * n},{8 * n + 7}", 4, at(str(8 * n))) for n in range(3)]
    text = export(*rows, row("9", "0,0,1", 4, "Unknown"), more="|Eligible")
    assert [job[2] for job in replay(quotasim, text)[0]] == [0, 8, 16, 0]
    assert recorded_wait(quotasim.json("run", "s.yaml")) == 0
    assert [job[2] for job in replay(quotasim, text, "columns: {eligible: none}")[0]] == [0] * 4


@pytest.mark.parametrize(
    ("more", "cells"),
    [
        ("|Suspended|Elapsed", ["08:00:00", "02:00:00"]),
        ("|Suspended|ElapsedRaw", ["08:00:00", "7200"]),
        ("|Elapsed", ["02:00:00"]),
    ],
)
def test_a_suspended_job_keeps_its_gpus(quotasim, more, cells):
    assert held(derive(quotasim, export(row("1", "0,0,10", 4, *cells), more=more))) == 40


def test_a_clock_change_is_no_suspension(quotasim):
    text = export(row("1", "29 1,29 1,29 5", 1, "03:00:00"), more="|Elapsed")
    assert replay(quotasim, text)[0] == [("1", 1, 0, 3)]


def test_the_components_of_a_heterogeneous_job_start_together(quotasim):
    parts = [row(f"8+{n}", "0:10,1,2", gpus) for n, gpus in enumerate([4, 4, "cpu=2"])]
    derive(quotasim, export(row("1", "0,0,1", 4), *parts))
    assert quotasim.query("SELECT job, start FROM attempts") == [("1", 0), ("8", 3600)]
    assert quotasim.query(JOBS)[1] == ("8", 8, 600, 3600)


@pytest.mark.parametrize(
    ("resources", "keys", "gpus", "warning"),
    [
        ("gres/shard=4", "per_gpu: {shard: 8}", 0.5, None),
        ("gres/shard:a100=2,gres/shard=2", "per_gpu: {shard: 8}", 0.25, None),
        ("gres/shard=12", "per_gpu: {shard: 8}", 1.5, None),
        ("gres/mps=50", "", 0.5, "per_gpu: {mps: COUNT}"),
        ("gres/mps=50", "per_gpu: {mps: 200}", 0.25, None),
        ("gres/gpu:1g.10gb=1,gres/gpu=1", "", 0.142, "per_gpu: {mig: COUNT}"),
        ("gres/gpu:a100_3g.20gb=3,gres/gpu=3", "per_gpu: {mig: 7}", 1.284, None),
        ("gres/gpu:a30_2g.12gb=1,gres/gpu:a30=1", "per_gpu: {mig: 4}", 1.5, None),
        ("gres/gpu:3g.20gb=2,gres/gpu=2", "per_gpu: {mig: 1}", 2, None),
    ],
)
def test_shares_of_a_gpu(quotasim, resources, keys, gpus, warning):
    jobs, said = replay(quotasim, export(row("1", "0,0,1", resources)), keys)
    assert jobs == [("1", gpus, 0, 1)]
    assert warning in said if warning else "warning: jobs.txt" not in said


def test_shards_of_unknown_size_are_left_out_with_a_warning(quotasim):
    jobs, said = replay(quotasim, export(row("1", "0,0,1"), row("2", "0,0,1", "gres/shard=4")))
    assert len(jobs) == 1
    assert "1 row with gres/shard is left out" in said
    assert "set per_gpu: {shard: COUNT}" in said


def test_seven_mig_slices_are_one_gpu(quotasim):
    rows = [row(str(n), "0,0,1", "gres/gpu:1g.10gb=1,gres/gpu=1") for n in range(7)]
    run = derive(quotasim, export(*rows))
    assert "\n    gpus: 1\n" in (quotasim.folder / "scenario.yaml").read_text()
    assert run["summary"]["max_wait"] == 0


def usage(percent):
    return f"cpu=00:50:00,gres/gpumem=72000M,gres/gpuutil={percent},mem=1G"


@pytest.mark.parametrize(
    ("steps", "busy"),
    [
        ([("0", "0,0,1", 360)], 3.6),
        ([("batch", "0,0,1", 0), ("0", "0,0,0:30", 400), ("1", "0:30,0:30,1", 200)], 3),
    ],
)
def test_the_steps_give_the_utilization(quotasim, steps, busy):
    rows = [row(f"1.{name}", times, 4, usage(percent)) for name, times, percent in steps]
    text = export(row("1", "0,0,1", 4, ""), *rows, row("2", "0,0,1", 1, ""), more="|TRESUsageInTot")
    ledger = derive(quotasim, text)["ledger"]
    assert (ledger["busy"], ledger["unmeasured"]) == (busy, 1)
    replay(quotasim, text, "utilization: 20")
    assert quotasim.json("run", "s.yaml")["ledger"]["busy"] == 1


def test_limits_and_nodes_are_read_where_columns_names_them(quotasim):
    cells = [
        (4, "30:00", "2"),
        (3, "UNLIMITED", "2"),
        (1, "Partition_Limit", "1"),
        (1, "1-00:00:00", "1"),
    ]
    rows = [row(str(n), "0,0,1", *more) for n, more in enumerate(cells)]
    keys = "columns: {max_runtime: Timelimit, workers: NNodes}"
    replay(quotasim, export(*rows, more="|Timelimit|NNodes"), keys)
    assert quotasim.query("SELECT finish FROM attempts ORDER BY job") == [(1800,), *[(3600,)] * 3]


def fixed(text, widths):
    """As sacct prints without -P."""
    lines = [line.split("|") for line in text.splitlines()]
    lines.insert(1, ["-" * width for width in widths])
    return "".join(
        "".join(
            (cell if len(cell) <= width else cell[: width - 1] + "+").rjust(width) + " "
            for cell, width in zip(cells, widths, strict=True)
        )
        + "\n"
        for cells in lines
    )


SAMPLE = export(
    row("1", "0,0,1", 2, state="CANCELLED by 1001"),
    row("1.batch", "0,0,1", 2, user=""),
    row("2", "0,None,1", "", state="CANCELLED by 0"),
    row("3", "1,2,4", 4),
)


@pytest.mark.parametrize("state_width", [10, 20])
def test_fixed_widths_are_read_where_nothing_needed_is_cut(quotasim, state_width):
    text = fixed(SAMPLE, [12, 9, 10, state_width, 19, 19, 19, 60])
    (quotasim.folder / "raw.txt").write_text(text * 2)
    scenario = "quotas: [{name: lab, gpus: 8}]\nworkloads: [{trace: raw.txt, where: {state: %s}}]"
    for states, jobs in [("[cancelled, completed]", 2), ("cancelled", 1)]:
        quotasim("run", quotasim.write("s.yaml", scenario % states))
        assert quotasim.query(JOBS) == [("1", 2, 0, 3600), ("3", 4, 3600, 7200)][:jobs]


@pytest.mark.parametrize(
    ("text", "widths", "message"),
    [
        (SAMPLE, [12, 9, 10, 10, 19, 19, 19, 10], 'AllocTRES: "cpu=8,gre+" is cut short'),
        (
            SAMPLE.replace("lab", "laboratory-1"),
            [12, 9, 10, 10, 19, 19, 19, 60],
            '"laborator+" is cut',
        ),
        ("JobID|Account|AllocCPUS|State\n1|lab|8|COMPLETED", [12, 10, 10, 10], "no column gives"),
    ],
)
def test_fixed_widths_that_lack_something_are_refused_with_the_command(
    quotasim, text, widths, message
):
    (quotasim.folder / "raw.txt").write_text(fixed(text, widths))
    said = quotasim.refusal("init", "--from", "raw.txt")
    assert message in said
    assert "sacct -a -X -D -P -S DATE -o JobID," in said
    assert all(f",{field}," in said for field in ("Partition", "Timelimit", "NNodes", "ReqTRES"))
    assert "skip_bad_rows" not in said


def json_job(wraps, job_id, state, hours, array=(0, None), het=(0, None), percent=None):
    def number(value):
        return (
            {"set": value is not None, "infinite": False, "number": value or 0} if wraps else value
        )

    submit, start, end = (0 if hour is None else 1772409600 + 3600 * hour for hour in hours)
    gpus = [{"type": "cpu", "name": None, "count": 8}, {"type": "gres", "name": "gpu", "count": 2}]
    used = [] if percent is None else [{"type": "gres", "name": "gpuutil", "count": percent}]
    return {
        "account": "lab",
        "user": "ann",
        "job_id": job_id,
        "array": {"job_id": array[0], "task_id": number(array[1])},
        "het": {"job_id": het[0], "job_offset": number(het[1])},
        "state": {"current": [state] if wraps else state},
        "time": {
            "submission": submit,
            "eligible": submit,
            "start": start,
            "end": end,
            "limit": number(60),
        },
        "steps": [
            {
                "time": {"start": number(start), "end": number(end)},
                "tres": {"requested": {"total": used}},
            }
        ],
        "tres": {"allocated": gpus if start else [], "requested": gpus},
    }


@pytest.mark.parametrize("wraps", [False, True], ids=["plain numbers", "wrapped numbers"])
def test_json(quotasim, wraps):
    jobs = [
        json_job(wraps, 1, "PREEMPTED", (0, 0, 1)),
        json_job(wraps, 1, "COMPLETED", (1, 2, 4)),
        json_job(wraps, 3, "COMPLETED", (0, 0, 1), array=(2, 0), percent=150),
        json_job(wraps, 4, "RUNNING", (0, 1, None), het=(4, 0)),
        json_job(wraps, 5, "RUNNING", (0, 1, None), het=(4, 1)),
        json_job(wraps, 6, "PENDING", (0, None, None)),
    ]
    text = json.dumps(
        {"meta": {"plugin": {}}, "jobs": jobs, "errors": [{"error": "timeout"}]}, indent=1
    )
    got, said = replay(quotasim, text, "runs: all")
    assert got == [("1", 2, 0, 3), ("2_0", 2, 0, 1), ("4", 4, 0, 3)]
    assert "sacct reported 1 error" in said
    assert derive(quotasim, text)["ledger"]["busy"] == 1.5


def test_a_pipe_is_read_like_a_file(quotasim):
    rows = [row(str(n), "0,0,1") for n in range(1000, 16000)]
    quotasim.write("s.yaml", "quotas: [{name: lab, gpus: 20000}]\nworkloads: [{trace: /dev/stdin}]")
    said = quotasim("run", "s.yaml", "--no-db", input=export(*rows, *REQUEUED)).stderr
    assert "GPU-hours: 15004 used, 96 left out" in said


@pytest.mark.skipif(bool(os.environ.get("SANITIZE")), reason="a sanitizer runs with no memory cap")
def test_more_rows_than_fit_in_memory_are_refused(quotasim):
    rows = gzip.compress(f"{row('1', '0,0,1')}\n".encode() * 10000)
    (quotasim.folder / "big.gz").write_bytes(gzip.compress(export().encode()) + rows * 300)
    assert "give it more memory" in quotasim.capped_refusal("init", "--from", "big.gz")
