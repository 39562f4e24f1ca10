"""init --from: the answers of Run:ai's API."""

import pytest
from kai_site import HOUR, SECRET, Site, at

TRAIN_A = "ffd1290a-439f-570f-b70d-43edfe4d540f"
JOBS = [
    ("api", "serving", "EAS", 3, 2, 48),
    ("notebook", "vision", "DSW", 2, 0.5, 4),
    ("train-a", "vision", "DLC", 1, 16, 96),
    ("train-b", "speech", "DLC", 1, 8, 24),
]
COLUMNS = "job, quota, module, priority, gpus, gpus * duration / 3600.0"


@pytest.fixture
def site(quotasim):
    return Site(quotasim, "runai")


def change(site, kind, name, /, **members):
    answer = site.read(f"{kind}.json")
    for record in answer[kind]:
        if name in (None, record["name"]):
            record.update(members)
    site.write(f"{kind}.json", answer)


def readings(value, first_hour, hours):
    values = [{"timestamp": at(first_hour + i / 4), "value": str(value)} for i in range(4 * hours)]
    return {"measurements": [{"type": "GPU_UTILIZATION", "labels": None, "values": values}]}


def test_the_sample_has_its_tree_rules_and_jobs(site):
    said = site.init()
    assert site.scenario["pools"] == [{"name": "default", "gpus": 32}]
    assert [site.quota("speech")[key] for key in ("gpus", "borrow", "weight")] == [12, 4, 3]
    assert site.quota("vision")["modules"] == {
        "DLC": {"max_runtime": "1d"},
        "DSW": {"idle_timeout": "2h"},
    }
    assert site.jobs(COLUMNS) == JOBS
    assert "deleted=true" in said


def test_pages_are_joined_and_a_missing_one_is_named(site):
    workloads = site.read("workloads.json")["workloads"]
    site.write("workloads.json", {"workloads": workloads[:3], "next": 3})
    assert "workloads.json: a page is missing" in site.init()
    earlier = {**workloads[0], "totalRunningTimeSeconds": 60, "completedAt": None}
    site.write("z.json", {"workloads": [*workloads[3:], earlier]})
    assert "a page is missing" not in site.init()
    assert site.jobs(COLUMNS) == JOBS


def test_a_workloads_own_readings_feed_the_replay(site):
    site.write(f"metrics.{TRAIN_A}.json", readings(50, 0.5, 6))
    site.write("metrics.notebook.json", readings(0, 2, 8))
    site.write("metrics.vision.json", readings(99, 0, 8))
    assert "metrics.vision.json: this has no GPU_UTILIZATION of a workload" in site.init()
    assert ("notebook", "idle_stopped", 4 * HOUR) in site.jobs("job, outcome, finish")
    summary = site.quotasim.json("run", "scenario.yaml")["summary"]
    assert summary["busy_gpu_hours"] == pytest.approx(48)


def test_few_readings_ask_for_more_and_not_for_a_label(site):
    site.write("metrics.notebook.json", readings(0, 2, 8))
    said = site.init()
    assert "export the readings of each job" in said
    assert "columns:" not in said


def test_node_pools_and_nodes(site):
    def resources(**deserved):
        gpu = {"limit": None, "overQuotaWeight": 1}
        return [
            {"nodePool": {"name": k}, "gpu": {**gpu, "deserved": n}} for k, n in deserved.items()
        ]

    sizes = {"default": 32, "t4": 8}
    nodes = [{"name": k, "nodePool": k, "gpuInfo": {"gpuCount": n}} for k, n in sizes.items()]
    site.write("nodes.json", {"nodes": nodes})
    change(site, "departments", "research", resources=resources(default=20, t4=8))
    change(site, "projects", "speech", resources=resources(default=12, t4=8))
    change(site, "workloads", "train-b", requestedNodePools=["t4", "default"])
    site.init()
    assert site.quota("speech")["gpus"] == {"default": 12, "t4": 8}
    assert ("train-b", "t4") in site.jobs("job, pool")
    assert {"speech", "speech-t4"} <= site.export("--partial").keys()


def test_a_project_keeps_the_name_that_it_shares_with_a_department(site):
    change(site, "departments", "research", name="vision")
    site.init()
    assert site.quota("vision-2")["gpus"] == 20
    assert site.jobs(COLUMNS) == JOBS


def test_a_project_cannot_raise_its_departments_time_limit(site):
    change(site, "departments", "research", schedulingRules={"trainingJobTimeLimitSeconds": 7200})
    site.init()
    assert [row for row in site.jobs("job, outcome") if row[1] == "timed_out"] == [
        ("train-a", "timed_out"),
        ("train-b", "timed_out"),
    ]


def test_priorities_in_words_keep_their_order(site):
    for name, word in (("vision", "Low"), ("speech", "VeryHigh")):
        gpu = {"deserved": 8, "limit": -1, "overQuotaWeight": 1}
        change(site, "projects", name, resources=[{"gpu": gpu, "priority": word}])
    site.init()
    assert (site.quota("vision")["weight"], site.quota("speech").get("weight", 1)) == (0, 1)


def test_no_secret_reaches_any_output(site):
    change(site, "workloads", None, environmentVariables={"KEY": SECRET}, command=SECRET)
    change(site, "projects", None, description=SECRET)
    site.write("denied.json", {"code": 401, "message": SECRET})
    said = site.init()
    assert "denied.json: it holds an error" in said
    site.quotasim("run", "scenario.yaml", "--html", "page.html")
    assert SECRET not in said
    for name in ("scenario.yaml", "page.html", "quotasim.db"):
        assert SECRET.encode() not in (site.quotasim.folder / name).read_bytes()


@pytest.mark.parametrize(
    ("kind", "members", "cause"),
    [
        ("projects", {"parentId": "7"}, "department 7, is in none of the files"),
        ("projects", {"clusterId": "other"}, "one cluster at a time"),
        ("workloads", {"createdAt": SECRET}, "createdAt is not a date"),
        ("workloads", {"totalRunningTimeSeconds": -5}, "is not a whole number"),
    ],
)
def test_a_bad_record_names_its_file_and_the_fix(site, kind, members, cause):
    change(site, kind, None, **members)
    said = site.init(status=2)
    assert f"site/{kind}.json:1:" in said
    assert cause in said
    assert SECRET not in said


@pytest.mark.parametrize(("hour", "gpus", "used"), [(2, 5, "z"), (0, {"b": 3, "default": 8}, "y")])
def test_the_newer_copy_of_a_project_replaces_all_its_node_pools(site, hour, gpus, used):
    vision = site.read("projects.json")["projects"][0]
    both = [{"nodePool": {"name": "b"}, "gpu": {"deserved": 3}}, *vision["resources"]]
    one = [{"gpu": {"deserved": 5}}]
    site.write("y.json", {"projects": [vision | {"updatedAt": at(1), "resources": both}]})
    site.write("z.json", {"projects": [vision | {"updatedAt": at(hour), "resources": one}]})
    assert f"copies of this project, and the copy in site/{used}.json is used" in site.init()
    assert site.quota("vision")["gpus"] == gpus


def test_a_misspelt_key_of_a_project_is_named_at_every_depth(site):
    resources = [{"nodePool": "h100", "gpu": {"deserverd": 8}}]
    change(site, "projects", "vision", resources=resources, schedulingRule={"a": 1})
    said = site.init()
    assert "left out: resources.gpu.deserverd (vision)" in said
    assert "no gpu.deserved, the quota is 0 GPUs (vision)" in said
    assert "left out: schedulingRule (vision)" in said
    assert "projects.json:1: nodePool is not a mapping" in said
    change(site, "projects", "vision", resources=[{"memory": {"limit": 5, "units": "Gigs"}}])
    assert "units is not a unit such as" in site.init(status=2)


def test_a_repeated_page_does_not_hide_a_missing_one(site):
    workloads = site.read("workloads.json")["workloads"]
    for name in "workloads.json", "2.json":
        site.write(name, {"workloads": workloads[:1], "next": 1})
    site.write("3.json", {"workloads": workloads[2:3], "next": 3})
    site.write("4.json", {"workloads": workloads[3:]})
    assert "a page is missing" in site.init()
    site.write("5.json", {"workloads": workloads[1:2], "next": 2})
    assert "a page is missing" not in site.init()
