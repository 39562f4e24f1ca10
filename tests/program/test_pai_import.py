"""init --from: the exports of Alibaba PAI."""

import copy
import gzip
import json

import pytest
from conftest import cap_resources
from pai_site import SECRET, PaiSite

HOURS = {"DLC": 1484.8, "DSW": 88, "EAS": 192 + 120}
SELF_RULE = {"priority": "6-9", "victim_priority": 4, "modules": ["DLC", "DSW"]}
START_S = 1772409600  # 2026-03-02


@pytest.fixture
def site(quotasim):
    return PaiSite(quotasim)


def test_the_tree_has_its_sizes_queues_and_rules(site):
    said = site.init()
    assert site.scenario["pools"] == [
        {"name": "A100", "nodes": 16, "gpus_per_node": 8, "gpu_memory": "80GB"}
        | {"cpus_per_node": 128, "memory_per_node": "1024GiB"}
    ]
    assert site.scenario["quotas"] == [
        {
            "name": "aurora",
            "queue": "best_effort",
            "preemption": {"child_level": {"victim_priority": "1-3", "modules": ["DLC", "DSW"]}},
            "children": [
                {"name": "language", "gpus": 80, "queue": "intelligent"},
                {
                    "name": "vision",
                    "gpus": 48,
                    "queue": "fifo",
                    "preemption": {"same_level": SELF_RULE},
                },
            ],
        }
    ]
    assert site.scenario["variants"]["self-is-within-quota"] == {
        "quotas.vision.preemption.same_level": False,
        "quotas.vision.preemption.within_quota": SELF_RULE,
    }
    for line in (
        "exact: PaiStrategyStrictFIFO",
        "approximated: the self rule",
        "left out: QuotaConfig.SupportRDMA",
    ):
        assert line in said
        assert "# - " + line.split(": ")[1] in site.text
    assert "page is missing" not in said
    site.quotasim("check", "scenario.yaml")


def test_a_job_lasts_from_running_to_finished_and_not_for_its_duration(site):
    assert "ends at 2026-03-04T00:00:00Z" in site.init()
    assert site.hours() == HOURS
    jobs = site.jobs(
        "substr(job, -2), quota, user, priority, gpus, submit, duration", "module = 'DLC'"
    )
    assert jobs == [
        ("01", "vision", "u1", 4, 32, 0, 36000),
        ("02", "vision", "u2", 4, 16, 3600, 18000),
        ("03", "vision", "u1", 8, 16, 18000, 7200),
        ("04", "language", "u3", 3, 64, 1800, 43920),
        ("05", "language", "u4", 1, 4, 7200, 10800),
        ("08", "vision", "u1", 5, 24, 143280, 28800),
        ("10", "language", "u4", 1, 8, 50400, 9000),
        ("11", "language", "u3", 6, 8, 72000, 21600),
    ]
    assert site.quotasim.query("SELECT job FROM attempts WHERE spot") == [("dlcdemo000000010",)]
    assert "dlcdemo000000001" not in site.text.split("\nstart:")[1]


def test_only_the_jobs_that_were_measured_have_readings(site):
    site.init()
    summary = site.quotasim.json("run", "scenario.yaml")["summary"]
    assert summary["busy_gpu_hours"] == pytest.approx(
        32 * 0.85 + 2 * (0.5 + 0.5333 + 0.5), abs=0.01
    )
    site.remove("*000005.Gpu*")
    site.init()
    summary = site.quotasim.json("run", "scenario.yaml")["summary"]
    assert summary["busy_gpu_hours"] + summary["idle_gpu_hours"] == pytest.approx(32)


def notebook_readings(site, name, hours, value):
    points = [
        {"Time": START_S + 1800 * i, "Value": value} for i in range(2 * hours[0], 2 * hours[1])
    ]
    answer = {"PodMetrics": [{"PodId": "p", "Metrics": points}], "Success": True}
    site.write(f"get-instance-metrics.{name}.GpuCoreUsage.json", answer)


def test_a_culler_stops_an_idle_notebook_and_each_session_has_its_own_readings(site):
    site.remove("get-job-metrics*")
    notebook_readings(site, "dsw-demo000000001", (24, 48), 9)
    notebook_readings(site, "dsw-demo000000002", (1, 31), 50)
    site.init()
    assert site.jobs("finish - first_start", "job = 'dsw-demo000000001'") == [(7200,)]
    summary = site.quotasim.json("run", "scenario.yaml")["summary"]
    assert summary["busy_gpu_hours"] == pytest.approx(2 * 0.09 + 56 / 2)


def test_readings_of_an_unknown_metric_are_not_taken_for_the_gpus(site):
    site.remove("*000005.Gpu*")
    path = next(site.folder.glob("get-job-metrics*")).rename(site.folder / "m.json")
    assert "pai/m.json: neither the answer nor the file's name says" in site.init()
    path.rename(site.folder / "get-job-metrics.dlcdemo000000003.CpuCoreUsage.json")
    assert "left out: metrics that are not of the GPUs" in site.init()
    assert "utilization" not in site.scenario["workloads"][0]


def test_services_keep_their_scalers(site):
    site.init()
    chat, embed = site.workload("chat_api"), site.workload("embed_api")
    assert (chat["priority"], chat["gpus"], chat["replicas"]["min"], chat["replicas"]["max"]) == (
        9,
        2,
        2,
        8,
    )
    assert embed["replicas"] == {
        "schedule": [{"cron": "0 9 * * 1-5", "size": 4}, {"cron": "0 21 * * 1-5", "size": 1}],
        "timezone": "Asia/Shanghai",
    }


@pytest.mark.parametrize(
    ("members", "key", "value"),
    [
        ({"Gpu": 0, "GPUCorePercentage": 25, "GPUMemory": 40}, "gpus", 0.5),
        ({"ServiceConfig": '{"unit": {"size": 2}}'}, "gpus", 4),
        ({"AutoscalerEnabled": False}, "replicas", 2),
        ({"CreateTime": "2026-03-03T12:00:00Z"}, "duration", "12h"),
        (
            {"QuotaId": "", "ServiceConfig": '{"metadata": {"quota_id": "quotavision001"}}'},
            "quota",
            "vision",
        ),
    ],
)
def test_forms_of_a_service(site, members, key, value):
    site.change("ServiceName", "chat_api", **members)
    site.init()
    assert site.workload("chat_api")[key] == value


def test_what_ran_before_the_history_is_there_at_its_start(site):
    events = [
        ("Starting", "02-01T00"),
        ("Running", "02-01T01"),
        ("Stopped", "02-02T00"),
        ("Running", "02-20T00"),
    ]
    newest_first = [{"Status": s, "GmtCreateTime": f"2026-{t}:00:00Z"} for s, t in reversed(events)]
    site.write("get-lifecycle.dsw-demo000000001.json", {"Lifecycle": [newest_first]})
    site.init()
    assert site.jobs("submit, duration", "job = 'dsw-demo000000001'") == [(0, 48 * 3600)]


def test_a_notebook_with_no_lifecycle_is_one_session_of_its_running_time(site):
    site.remove("get-lifecycle*")
    assert "get-lifecycle" in site.init()
    assert site.hours() == HOURS


def test_the_order_the_names_and_the_packing_of_the_files_change_nothing(site):
    site.init()
    expected = site.jobs("*")
    pages = [site.read("list-jobs.2.json"), site.read("list-jobs.1.json")]
    (site.folder / "a").write_bytes(gzip.compress(json.dumps(pages).encode()))
    site.write(
        "z.txt",
        json.dumps(site.read("list-quotas.2.json")) + json.dumps(site.read("list-quotas.1.json")),
    )
    site.remove("list-jobs*", "list-quotas*")
    files = [
        word for path in sorted(site.folder.iterdir(), reverse=True) for word in ("--from", path)
    ]
    assert "missing" not in site.quotasim("init", "--force", *files).stderr
    assert site.jobs("*") == expected


@pytest.mark.parametrize("name", ["a.json", "z.json"])
def test_a_later_export_of_a_job_replaces_the_earlier(site, name):
    job = site.read("list-jobs.1.json")["Jobs"][1]
    job.update(Status="Succeeded", GmtFinishTime="2026-03-04T02:00:00Z")
    site.write(name, {"Jobs": [job]})
    site.init()
    assert site.jobs("duration", "job = 'dlcdemo000000008'") == [(36000,)]


def test_many_pages_are_referred_to_as_their_folder(site):
    jobs = site.read("list-jobs.1.json")["Jobs"] + site.read("list-jobs.2.json")["Jobs"]
    site.remove("list-jobs*")
    for page, job in enumerate(jobs):
        site.write(f"list-jobs.{page}.json", {"Jobs": [job], "TotalCount": 12})
    site.write("notes.txt", "Exported on Tuesday: all of it.\n")
    assert "pai/notes.txt: its content is not understood" in site.init()
    assert site.scenario["workloads"][0]["trace"] == "pai"
    assert site.hours() == HOURS
    (site.quotasim.folder / "plans").mkdir()
    site.quotasim("init", "--from", "pai/", "plans/a.yaml")
    site.quotasim("check", "plans/a.yaml")


def test_a_large_file_is_never_held_whole(site):
    job = site.read("list-jobs.2.json")["Jobs"][-1] | {"UserCommand": "x" * 50_000}
    site.write("big.json", {"Jobs": [job | {"JobId": f"j{i}"} for i in range(1500)]})
    assert (site.folder / "big.json").stat().st_size > 64 << 20
    said = site.quotasim("init", "--from", "pai", preexec_fn=cap_resources).stderr
    assert "1516 rows read" in said


@pytest.mark.parametrize(
    ("config", "rules"),
    [
        (
            {"EnablePreemptSubquotaWorkloads": True},
            {"child_level": {"victim_priority": "1-9", "modules": ["DLC", "DSW", "EAS"]}},
        ),
        (
            {
                "EnableSubQuotaPreemption": "true",
                "SubQuotaPreemptionConfig": {
                    "PreemptedPriorityUpperBound": "2",
                    "PreemptedProducts": ["dlc", "Tensorboard"],
                },
            },
            {"child_level": {"victim_priority": "1-2", "modules": ["DLC"]}},
        ),
        (
            {
                "EnableSelfQuotaPreemption": True,
                "SelfQuotaPreemptionConfig": {
                    "PreemptorPriorities": [3, 9],
                    "PreemptedPriorities": [1, 5],
                    "PreemptedProducts": ["PAI-EAS"],
                },
            },
            {"same_level": {"priority": [3, 9], "victim_priority": 1, "modules": ["EAS"]}},
        ),
        (
            {"EnableSelfQuotaPreemption": True},
            {
                "within_quota": {
                    "priority": "1-9",
                    "victim_priority": "1-9",
                    "modules": ["DLC", "DSW", "EAS"],
                }
            },
        ),
    ],
)
def test_spellings_of_the_rules(site, config, rules):
    site.change("QuotaName", "vision", QuotaConfig=config)
    site.init()
    assert site.quota("vision")["preemption"] == rules
    site.quotasim("check", "scenario.yaml")


def test_sizes_come_from_whichever_answer_has_them(site):
    site.remove("list-node*", "list-resource*")
    site.init()
    assert site.scenario["pools"] == [{"name": "A100", "nodes": 16, "gpus_per_node": 8}]
    site.change("QuotaName", None, Min=None)
    assert "counted and not placed" in site.init()
    assert site.scenario["pools"] == [{"name": "A100", "gpus": 128}]
    site.change("QuotaName", None, QuotaDetails=None)
    assert "no file says how many GPUs the quota" in site.init(status=2)


def test_a_quota_has_what_it_got_and_not_what_was_ordered(site):
    site.change("QuotaName", "vision", QuotaDetails={"ActualMinQuota": {"GPU": "40"}})
    assert "ActualMinQuota is 40" in site.init()
    assert site.quota("vision")["gpus"] == 40


def test_each_root_has_its_own_pools_and_its_jobs_go_there(site):
    root = site.read("get-quota.quotaaurora001.json")
    other = copy.deepcopy(root) | {"QuotaId": "q2", "QuotaName": "cluster", "SubQuotas": []}
    cpus = {"QuotaId": "q3", "QuotaName": "cpu", "QuotaDetails": {"ActualMinQuota": {"GPU": "0"}}}
    site.write("more.json", {"Quotas": [other, cpus]})
    site.change("JobId", "dlcdemo000000002", ResourceId="q2")
    assert "trees of quotas that have no GPUs (cpu)" in site.init()
    assert set(site.jobs("quota, pool")) == {
        ("cluster", "A100-cluster"),
        *((name, "A100-aurora") for name in ("aurora", "language", "vision")),
    }
    assert site.hours() == HOURS


@pytest.mark.parametrize(
    "name",
    ["007", "no", "1e3", "a: b # c", "视觉", "x\ny\u2028z", "it's $(x)", "*", "a.b", "language"],
)
def test_any_name_stays_text(site, name):
    site.change("QuotaName", "vision", QuotaName=name)
    site.init()
    name = "language-2" if name == "language" else name
    assert site.quota(name)["gpus"] == 48
    assert site.jobs("quota", "job = 'dlcdemo000000001'") == [(name,)]
    site.quotasim("check", "scenario.yaml")


def test_roles_of_unequal_size_and_priority_0(site):
    roles = [
        {"PodCount": n, "ResourceConfig": {"GPU": gpus}} for n, gpus in [(1, "1"), (2, 8), (3, "")]
    ]
    site.change("JobId", "dlcdemo000000002", JobSpecs=roles, Priority=0)
    assert "priority 0 is merged with priority 1 (dlcdemo000000002)" in site.init()
    assert site.jobs("gpus, priority, outcome", "job = 'dlcdemo000000002'") == [
        (17, 1, "completed")
    ]


def test_configuration_alone_gets_made_up_workloads(site):
    site.remove("*job*", "*instances*", "*lifecycle*", "*service*")
    assert "made up" in site.init()
    assert {row[0] for row in site.jobs("quota", "job LIKE 'made-up-%'")} == {"language", "vision"}


def test_jobs_alone_get_quotas_from_their_use(site):
    site.remove("*quota*", "*node*", "*resource*")
    assert "no file holds the site's quotas" in site.init()
    assert site.quota("vision")["gpus"] == 48
    assert site.hours() == HOURS
    assert len(site.quota("cluster")["children"]) == 2


def test_work_in_a_quota_that_no_file_has_is_left_out_with_a_warning(site):
    site.change("JobId", "dlcdemo000000002", ResourceId="quotagone")
    assert "get-quota --quota-id quotagone" in site.init()
    assert site.hours()["DLC"] == pytest.approx(1484.8 - 80)


def test_a_missing_page_is_a_warning_with_its_command(site):
    site.write("list-jobs.2.json", site.read("list-jobs.1.json"))
    said = site.init()
    assert "list-jobs.1.json: its TotalCount is 12, but the pages hold only 8" in said
    assert "aliyun pai-dlc list-jobs --page-number" in said


def test_a_missing_parent_or_a_cycle_is_an_error(site):
    site.change("QuotaName", "aurora", ParentQuotaId="quotavision001")
    assert "form a cycle" in site.init(status=2)
    site.remove("get-quota*", "list-quotas.2.json")
    error = site.init(status=2).splitlines()[-1]
    assert error.startswith("pai/list-quotas.1.json:1:")
    assert "quotaaurora001, is in none of the files" in error
    assert not (site.quotasim.folder / "scenario.yaml").exists()


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"Code": "Forbidden.RAM", "Message": SECRET, "RequestId": "1"}),
        json.dumps({"Code": "Forbidden.RAM", "Success": False, "Instances": [], "Message": SECRET}),
        f"\033[1;31mERROR: SDK.ServerError\nErrorCode: Forbidden.RAM\nMessage: {SECRET}",
    ],
)
def test_an_error_that_was_saved_as_a_file(site, text):
    site.write("list-jobs.3.json", text)
    fault = "pai/list-jobs.3.json: it holds an error (Forbidden.RAM) in place of an answer"
    for said in (
        site.init(),
        site.quotasim.refusal("init", "--from", "pai/list-jobs.3.json", "b.yaml"),
    ):
        assert fault in said
        assert SECRET not in said


def test_a_cut_off_page_or_a_bad_field_is_an_error_that_quotes_nothing(site):
    site.plant_secrets()
    whole = (site.folder / "list-jobs.2.json").read_text()
    for text, fault in [
        (whole[: whole.rindex(SECRET) + len(SECRET)], "cut off"),
        (whole.replace(f'"{SECRET}"', SECRET), "not valid JSON"),
        (whole.replace('FinishTime": "', f'FinishTime": "{SECRET}'), "GmtFinishTime is not a date"),
    ]:
        site.write("list-jobs.2.json", text)
        said = site.init(status=2)
        assert said.startswith("pai/list-jobs.2.json:1:")
        assert fault in said
        assert SECRET not in said


def test_no_secret_reaches_any_output(site):
    site.plant_secrets()
    site.write("env.txt", f"ACCESS_KEY,{SECRET}\n1,2\n")
    said = site.init()
    assert "may hold secrets" in said
    run = site.quotasim("run", "scenario.yaml", "--html", "page.html")
    outputs = [said.encode(), run.stdout.encode(), run.stderr.encode()]
    outputs += [path.read_bytes() for path in site.quotasim.folder.iterdir() if path.is_file()]
    assert len(outputs) >= 6
    assert not any(SECRET.encode() in output for output in outputs)


def test_a_site_with_no_gpus_is_refused(site):
    site.remove("list-node*", "list-resource*")
    site.change("QuotaName", None, QuotaDetails={"ActualMinQuota": {"CPU": "64", "GPU": "0"}})
    assert "has no GPUs" in site.init(status=2)


def test_settings_reach_the_job_history(site):
    site.init("--set", "where={module: DSW}")
    assert site.hours() == {"DSW": 88, "EAS": 312}


def test_an_old_job_outside_the_quotas_does_not_stretch_the_replay(site):
    site.change("JobId", "dlcdemo000000012", GmtCreateTime="2022-06-23T06:30:01Z")
    site.init()
    assert site.hours() == HOURS


def test_a_table_stands_in_for_the_job_history(site):
    site.remove("*job*", "*instances*", "*lifecycle*", "*service*")
    site.write("jobs.csv", "name,team,gpus,submit,duration\na,vision,8,0,1h\n")
    site.write("early.csv", "time,job,gpu\n0,a,25\n900,a,25\n")
    site.write("late.csv", "job,time,gpu\na,1800,75\na,2700,75\n")
    site.init()
    assert site.quotasim.json("run", "scenario.yaml")["summary"]["busy_gpu_hours"] == 4


def test_the_scenario_may_lie_among_the_exports_but_never_replaces_one(site):
    site.quotasim("init", "--from", "pai", "pai/s.yaml")
    site.quotasim("run", "pai/s.yaml", "--db", "pai/runs.db")
    assert (
        "passed over" not in site.quotasim("init", "--force", "--from", "pai", "pai/s.yaml").stderr
    )
    assert "is one of the exports" in site.init("pai/list-jobs.1.json", status=2)


def test_cpus_and_memory_can_keep_a_job_from_the_nodes(site):
    site.init()
    assert site.workload("chat_api")["cpus"] == 16
    assert site.jobs("count(*)", "outcome = 'rejected'") == [(0,)]
    for size in ({"CPU": "129"}, {"Memory": "1025G"}):
        role = {"PodCount": 1, "ResourceConfig": {"GPU": "1", **size}}
        site.change("JobId", "dlcdemo000000002", JobSpecs=[role])
        site.init()
        assert site.jobs("job", "outcome = 'rejected'") == [("dlcdemo000000002",)]


@pytest.mark.parametrize(
    ("date", "queue", "used"),
    [(None, "fifo", "z"), ("2026-02-10T08:30:00Z", "best_effort", "get-quota.quotaaurora001")],
)
def test_a_quota_with_no_date_is_a_proposal_and_the_copy_in_use_is_named(site, date, queue, used):
    assert "different copies" not in site.init()
    root = {"QuotaId": "quotaaurora001", "QuotaName": "aurora"}
    root |= {"QueueStrategy": "PaiStrategyStrictFIFO"} | ({"GmtModifiedTime": date} if date else {})
    site.write("z.json", {"Quotas": [root]})
    assert f"copies of this quota, and the copy in pai/{used}.json is used" in site.init()
    assert site.quota("aurora")["queue"] == queue
    assert "child_level" in site.quota("aurora")["preemption"]


def test_a_misspelt_key_of_a_quota_is_named_at_every_depth(site):
    assert "left out: a quota's" not in site.init()
    config = {"EnableSelfQuotaPreemption": True, "SelfQuotaPreemptionConfig": "6-9"}
    nodes = {"NodeSpec": 1, "NodeSpecs": [{"Type": "ml.demo8.8xlarge", "Cuont": 6}]}
    site.change("QuotaName", "vision", ParentId="x", Min=nodes, QuotaConfig=config)
    site.change("JobId", "dlcdemo000000004", JobSpecs=[{"ResourceConfig": {"GPU": "8"}}])
    said = site.init()
    for key in "a quota's ParentId", "Min.NodeSpec", "Min.NodeSpecs.Cuont":
        assert f"left out: {key} (vision)" in said
    assert "list-quotas.1.json:1: SelfQuotaPreemptionConfig is not a mapping" in said
    assert "no PodCount counts as one pod (dlcdemo000000004)" in said
