"""Measured utilization: its formats, its gaps, and how it is joined to jobs."""

import json

import pytest

EPOCH = 1772359200  # 2026-03-01T10:00:00Z


@pytest.fixture
def scenario(quotasim):
    def write(readings, keys="", job="name: a, duration: 600"):
        quotasim.write("use", readings if isinstance(readings, str) else json.dumps(readings))
        entry = f"{{{job}, utilization: {{file: use, {keys}}}}}"
        return quotasim.write("s.yaml", f"quotas: [{{name: q, gpus: 8}}]\nworkloads: [{entry}]\n")

    return write


@pytest.fixture
def seconds(quotasim, scenario):
    """The GPU-seconds that were busy, and those that had no reading."""

    def run(*arguments, **options):
        ledger = quotasim.json("run", scenario(*arguments, **options), "--no-db")["ledger"]
        return round(ledger["busy"] * 3600, 2), round(ledger["unmeasured"] * 3600)

    return run


GAPPED = "time,gpu\n1000,100\n1010,50\n1020,100\n1070,100\n1080,0\n1200,100\n"


@pytest.mark.parametrize(
    ("keys", "busy", "unmeasured"),
    [
        ("", 85, 110 + 390),
        ("max_gap: 49", 45, 40 + 110 + 390),
        ("max_gap: 2m", 85, 390),
        ("repeat: true", 85 * 2 + 75, 110 * 2 + 90),
    ],
)
def test_a_reading_holds_across_a_short_gap_only(seconds, keys, busy, unmeasured):
    assert seconds(GAPPED, keys) == (busy, unmeasured)


@pytest.mark.parametrize("blank", ["[N/A]", "", "NaN", "-1", "100.5", "2147483632", "9.2e18"])
def test_a_blank_is_no_reading(seconds, blank):
    assert seconds(f"time,gpu\n0,50\n200,{blank}\n400,50\n") == (200, 200)


TWO = "time,series,gpu\n300,b,10\n0,a,100\n0,b,10\n300,a,40\n300,a,60\n"


@pytest.mark.parametrize(
    ("readings", "keys", "job", "result"),
    [
        (TWO, "", "a", (450, 0)),
        (TWO, "", "c", (0, 600)),
        (TWO, "series: b", "a", (60, 0)),
        ("Time,a,b\n0,100,10\n300,50,10\n", "", "a", (450, 0)),
        ("t;x;y\n0;k;1\n300;k;0,5\n", "columns: {gpu: y, series: x}", "a", (4.5, 0)),
        ("minutes,util (ratio)\n0,1\n5,0.5\n", "", "a", (450, 0)),
    ],
)
def test_which_series_a_job_gets(seconds, readings, keys, job, result):
    assert seconds(readings, keys, job=f"name: {job}, duration: 600") == result


def test_entries_that_name_series_of_one_file_share_it(quotasim):
    quotasim.write("use", TWO)
    jobs = [{"duration": 600, "utilization": {"file": "use", "series": name}} for name in "ab"]
    quotasim.write("s.yaml", json.dumps({"quotas": [{"name": "q", "gpus": 2}], "workloads": jobs}))
    done = quotasim("run", "s.yaml", "--no-db", "--json")
    assert json.loads(done.stdout)["ledger"]["busy"] * 3600 == pytest.approx(450 + 60)
    assert done.stderr.count("readings in 2 series") == 1


def test_any_series_is_drawn_whatever_the_order_of_rows(seconds):
    header, *rows = TWO.splitlines(keepends=True)
    job = "count: 41, duration: 1"
    busy, _ = seconds(TWO, "series: any", job=job)
    assert 4.1 < busy < 41
    assert seconds(header + "".join(reversed(rows)), "series: any", job=job) == (busy, 0)


SMI = """
    timestamp, index, name, utilization.gpu [%], utilization.memory [%], memory.used [MiB], memory.total [MiB]
    2026/03/01 10:00:00.101, 0, NVIDIA A100, 4 %, 0 %, 60000 MiB, 80000 MiB
    2026/03/01 10:00:00.105, 1, NVIDIA H100, 0 %, 0 %, 60000 MiB, 80000 MiB
    2026/03/01 10:05:00.101, 0, NVIDIA A100, 3 %, 0 %, 60000 MiB, 80000 MiB
    2026/03/01 10:05:00.105, 1, NVIDIA H100, [N/A], [N/A], [N/A], [N/A]
"""  # noqa: E501


def flags(quotasim, scenario):
    return quotasim.json("run", scenario, "--no-db")["waste"]["holders"][0]["flags"]


def test_nvidia_smi(quotasim, scenario, seconds):
    assert seconds(SMI) == (6 + 9, 0)
    assert seconds(SMI, "series: 1") == (0, 300)
    assert flags(quotasim, scenario(SMI)) == ["memory-loaded"]


def series(name, values, **labels):
    points = [[EPOCH + 300 * i, str(value)] for i, value in enumerate(values)]
    return {"metric": {"__name__": f"DCGM_FI_{name}", "job": "dcgm", **labels}, "values": points}


def answer(*results):
    return {"status": "success", "data": {"resultType": "matrix", "result": results}}


DCGM = answer(
    series("DEV_GPU_UTIL", [4, 2147483632], gpu="0", pod="exporter", exported_pod="a"),
    series("DEV_GPU_UTIL", [2, 1], gpu="1", pod="exporter", exported_pod="a"),
    series("DEV_GPU_UTIL", [90, 90], gpu="2", pod="exporter", exported_pod="b", Hostname="n2"),
    series("DEV_GPU_UTIL", [0, 0], gpu="3", pod="exporter"),
    series("DEV_MEM_COPY_UTIL", [99, 99], gpu="0", pod="exporter", exported_pod="a"),
    series("DEV_FB_USED", [60, 9223372036854775794], gpu="0", exported_pod="a"),
    series("DEV_FB_FREE", [20, 20], gpu="0", exported_pod="a"),
)


def test_dcgm(quotasim, scenario, seconds):
    assert seconds(DCGM) == (9 + 3, 0)
    assert seconds(DCGM, "series: n2") == (540, 0)
    assert seconds(DCGM, "columns: {series: gpu}", job="name: 0, duration: 600") == (12, 300)
    assert seconds(answer(series("PROF_GR_ENGINE_ACTIVE", [0.5, 1]))) == (450, 0)
    assert flags(quotasim, scenario(DCGM)) == ["memory-loaded"]


def test_answers_saved_one_after_another(seconds):
    halves = [json.dumps(answer(series("DEV_GPU_UTIL", [v, v], pod="a"))) for v in (10, 30)]
    assert seconds("\n".join(halves)) == (120, 0)


def test_aligned_readings_are_those_of_the_recorded_run(quotasim, seconds):
    quotasim.write("jobs", f"name,submit,start,end\na,{EPOCH - 99},{EPOCH + 200},{EPOCH + 700}\n")
    assert seconds(DCGM, "align: recorded", job="trace: jobs") == (3 + 3, 100)


@pytest.mark.parametrize(
    ("readings", "words"),
    [
        ("time,gpu\n0,0.9\n60,1\n", '"(ratio)"'),
        ("time,pod,gpu\n0,a,5\n60,A,5\n", '"a" and "A" count as two names'),
        (DCGM, "5 readings in 2 series, mean 37.40%; 1 blank"),
        (DCGM, "2 series of other metrics or of no workload left out"),
    ],
)
def test_what_the_run_says_of_the_file(quotasim, scenario, readings, words):
    assert words in quotasim("run", scenario(readings), "--no-db").stderr


@pytest.mark.parametrize(
    ("readings", "keys", "message"),
    [
        ("time,gpu\n0,high\n", "", 'use:2:3: gpu: "high" is not a percentage'),
        ("time,gpu\n", "", "holds no readings"),
        ("when,gpu\n0,1\n", "", 'no column is headed "time"'),
        ("time,pod,watts\n0,a,1\n", "", "columns: {gpu: HEADING}"),
        ("time,gpu\n0,1\n2026-03-01,1\n", "", "write them all one way"),
        ("time,gpu,used (GiB)\n0,1,8\n", "columns: {memory: used}", "an amount"),
        ("time,series,gpu\n0,pod-1,1\n", "series: pod1", 'did you mean "pod-1"'),
        (TWO, "align: recorded, repeat: true", "cannot repeat"),
        ('{"data":\n {"result": [', "", "use:2:13: this is not valid JSON"),
        ({"status": "error", "error": "bad step"}, "", 'Prometheus answered "bad step"'),
        (answer({"metric": {}, "value": [1, "1"]}), "", "query_range"),
        (answer(series("DEV_POWER_USAGE", [70])), "", "columns: {gpu: METRIC}"),
        (answer(series("DEV_GPU_UTIL", [1, "x"])), "", "series 1, point 2:"),
    ],
)
def test_a_refusal_names_the_cause(quotasim, scenario, readings, keys, message):
    assert message in quotasim.refusal("run", scenario(readings, keys))


@pytest.mark.parametrize("head", ["time,gpu,gpu_pct,fan", "#Time,gpu,sm,mem"])
def test_a_column_that_numbers_the_gpus_is_no_reading(seconds, head):
    assert seconds(f"{head}\n0,0,80,9\n0,1,20,9\n300,0,80,9\n300,1,20,9\n") == (300, 0)


def test_readings_that_may_be_the_numbers_of_gpus_get_a_warning(quotasim, scenario):
    said = quotasim("check", scenario("time,gpu,other\n0,0,80\n0,1,20\n")).stderr
    assert 'column "gpu" is read as percentages, but may number the GPUs' in said


DMON_HEAD = "#Time  gpu  pwr  sm  mem\n#HH:MM:SS  Idx  W  %  %\n"
DATED_HEAD = "#Date  Time  gpu  pwr  sm  mem\n#YYYYMMDD  HH:MM:SS  Idx  W  %  %\n"
NIGHT = [("23:58:00", 100), ("23:59:00", 100), ("00:00:00", 0), ("00:01:00", 0)]
DMON_ROWS = [f" {time}  0  -  {value}  40\n" for time, value in NIGHT]
DATED_ROWS = [f" 2026030{2 + i // 2} {row}" for i, row in enumerate(DMON_ROWS)]


@pytest.mark.parametrize(
    "log",
    [
        DMON_HEAD + "".join(DMON_ROWS),
        DMON_HEAD + DMON_HEAD.join(DMON_ROWS),
        DATED_HEAD + DATED_HEAD.join(DATED_ROWS),
        "time,util\n" + "".join(f"{time},{value}\n" for time, value in NIGHT),
    ],
)
def test_a_log_goes_on_past_midnight(seconds, log):
    assert seconds(log, job="duration: 3m") == (120, 0)


def test_times_of_day_in_no_order_stay_in_one_day(seconds):
    log = "time,util\n20:00:00,0\n10:00:00,0\n00:00:00,100\n"
    assert seconds(log, job="duration: 30h") == (36000, 0)


GROWING = (
    "timestamp, index, memory.used [MiB], utilization.gpu [%]\n"
    "2026/03/02 10:00:00.123, 0, 40000 MiB, 100 %\n"
    "2026/03/02 10:01:00.123, 0, 40000 MiB, 100 %\n"
)
LAST_ROW = "2026/03/02 10:02:00.123, 0, 40000 MiB, 100 %"


@pytest.mark.parametrize("length", [3, 21, 27, 38, 40, 41, 42])
def test_a_last_row_that_is_cut_is_left_out_with_a_note(quotasim, scenario, seconds, length):
    assert seconds(GROWING + LAST_ROW[:length], job="duration: 4m") == (120, 120)
    assert "use:4: the last row is cut short" in quotasim("check", "s.yaml").stderr


def test_only_a_last_row_may_be_cut(quotasim, scenario, seconds):
    assert seconds(GROWING + LAST_ROW, job="duration: 4m") == (180, 60)
    cut = f"{GROWING}{LAST_ROW[:21]}\n{LAST_ROW}\n"
    assert "use:4: the row has 1 cell" in quotasim.refusal("run", scenario(cut))


@pytest.mark.parametrize("blank", ["ERR!", "[Not Supported]", "[Function Not Found]"])
def test_nvidia_smi_says_why_it_has_no_reading(seconds, blank):
    assert seconds(GROWING + LAST_ROW.replace("100 %", blank) + "\n") == (120, 480)


def test_dmon_with_no_time_is_told_to_add_it(quotasim, scenario):
    assert "-o DT" in quotasim.refusal("run", scenario("# gpu sm mem\n# Idx % %\n 0 50 9\n"))


def renamed(name, values):
    return {**series("", values), "metric": {"__name__": name, "pod_name": "a-0"}}


@pytest.mark.parametrize(
    "readings",
    [
        "time,utilization.gpu,memory.used,memory.free\n0,1,60,20\n300,1,60,20\n",
        answer(
            renamed("dcgm_gpu_utilization", [1, 1]),
            renamed("dcgm_fb_used", [60, 60]),
            renamed("dcgm_fb_free", [20, 20]),
        ),
        answer(
            renamed("DCGM_FI_DEV_GPU_UTIL", [1, 1]),
            renamed("DCGM_FI_DEV_FB_USED", [60, 60]),
            renamed("DCGM_FI_DEV_FB_TOTAL", [80, 80]),
        ),
    ],
)
def test_memory_comes_from_what_is_used_and_what_is_free_or_there(quotasim, scenario, readings):
    assert flags(quotasim, scenario(readings)) == ["memory-loaded"]


TENSOR = "PROF_PIPE_TENSOR_ACTIVE"


@pytest.mark.parametrize(
    ("readings", "keys"),
    [
        (answer(series(TENSOR, [0.5, 1])), f"columns: {{gpu: DCGM_FI_{TENSOR}}}"),
        ("time,DCGM_FI_PROF_GR_ENGINE_ACTIVE\n0,0.5\n300,1\n", ""),
        ("time,gpu\n0,0.5\n300,1\n", "unit: ratio"),
    ],
)
def test_shares_of_1(seconds, readings, keys):
    assert seconds(readings, keys) == (450, 0)


def test_a_fault_in_another_series_does_not_stop_a_job_that_names_its_own(seconds):
    assert seconds(TWO + "600,a,high\n", "series: b") == (60, 0)


@pytest.mark.parametrize("heading", ["slurm_job", "workload_name", "k8s_pod", "JobIDRaw"])
def test_any_heading_of_a_job_names_the_series(seconds, heading):
    assert seconds(TWO.replace("series", heading)) == (450, 0)


def test_rows_that_only_an_unknown_column_tells_apart_get_a_warning(quotasim, scenario):
    readings = TWO.replace("series", "notebook")
    assert "same time are averaged" in quotasim("check", scenario(readings)).stderr
    named = scenario(readings, "columns: {series: notebook}")
    assert "same time are averaged" not in quotasim("check", named).stderr
