"""Local times in the hour that occurs twice when summer time ends."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

ZONE = "Europe/Berlin"
CHANGE = 1792890000  # 2026-10-25T01:00:00Z, when 03:00 became 02:00


def log(header, row, step=600, form="%Y-%m-%d %H:%M:%S", arrange=list):
    """Four hours at 10%, but for the first 02:00 to 03:00 at 90%."""
    rows = [
        row.format(
            datetime.fromtimestamp(at, ZoneInfo(ZONE)).strftime(form),
            90 if CHANGE - 3600 <= at < CHANGE else 10,
        )
        for at in range(CHANGE - 7200, CHANGE + 7200, step)
    ]
    return "\n".join([header, *arrange(rows), ""])


def run(quotasim, readings, zone=ZONE):
    quotasim.write("use.csv", readings)
    scenario = f"""
        timezone: {zone}
        quotas: [{{name: q, gpus: 1}}]
        workloads: [{{name: a, duration: 4h, utilization: {{file: use.csv}}}}]
    """
    done = quotasim("run", quotasim.write("s.yaml", scenario))
    return quotasim.query("SELECT busy, unmeasured FROM ledgers")[0], done.stderr


@pytest.mark.parametrize(
    "readings",
    [
        log("time,gpu", "{},{}"),
        log("time,gpu", "{},{}", step=3600),
        log("time,gpu", "{},{}", arrange=reversed),
        log("time,gpu", "{},{}", step=3600, arrange=reversed),
        log("time,gpu", "{},{}", arrange=lambda rows: rows[:15] + rows[3:]),
        log("time,a", "{},{}"),
        log("timestamp, utilization.gpu [%]", "{0}, {1} %\n{0}, {1} %"),
    ],
    ids=["plain", "hourly", "newest first", "both", "overlap", "wide", "two GPUs"],
)
def test_readings_keep_both_hours(quotasim, readings):
    hours, notes = run(quotasim, readings)
    assert hours == pytest.approx((1.2, 0))
    assert f"this time occurs twice in {ZONE}" in notes


def test_a_time_with_an_offset_is_never_moved(quotasim):
    readings = log("time,gpu", "{},{}", form="%FT%T%z", arrange=lambda rows: rows[:12] + rows[7:])
    hours, notes = run(quotasim, readings)
    assert hours == pytest.approx((1.2, 0))
    assert "twice" not in notes


def test_readings_that_lack_their_zone_get_a_warning(quotasim):
    _, notes = run(quotasim, log("time,gpu", "{},{}"), zone="UTC")
    assert "warning: use.csv:14: the times go back by an hour" in notes


def test_metrics_keep_both_hours(quotasim):
    name = quotasim.write("m.csv", log("time,holder,allocation,utilization", "{},a,1,{}"))
    waste = quotasim.json("waste", "--metrics", name, "--timezone", ZONE)
    assert waste["total"]["idle_gpu_hours"] == pytest.approx(2.8)
    refusal = quotasim.refusal("waste", "--metrics", name)
    assert "m.csv:14: the times go back by an hour" in refusal


JOBS = """
    job,start,end
    over,2026-10-25 02:50,2026-10-25 02:10
    after,2026-10-25 04:00,2026-10-25 05:00
"""


def test_init_takes_the_zone_that_it_asks_for(quotasim):
    init = ("init", "--from", quotasim.write("jobs.csv", JOBS))
    assert '"timezone" (here, with --set KEY=VALUE)' in quotasim.refusal(*init)
    assert ZONE in quotasim.refusal(*init, "--set", "timezone=Europe/Berln")
    quotasim(*init, "--set", f"timezone={ZONE}")
    notes = quotasim("run", "scenario.yaml").stderr
    assert f"in 1 row (first on line 2), a time occurs twice in {ZONE}" in notes
    assert quotasim.query("SELECT duration FROM jobs") == [(1200,), (3600,)]
    assert quotasim.query("SELECT measure_to FROM scenarios") == [(11400,)]
