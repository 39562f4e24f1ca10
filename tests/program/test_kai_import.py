"""init --from: the objects of a cluster that KAI schedules."""

import shutil

import pytest
from kai_site import HOUR, SAMPLES, SECRET, START, Site, at, group, node, pod, queue

IN_QUOTA = {"gpus": "100%", "preemptible": False}


@pytest.fixture
def sample(quotasim):
    return Site(quotasim, "kai")


@pytest.fixture
def site(quotasim):
    return Site(quotasim)


def test_the_sample_has_its_tree(sample):
    said = sample.init()
    found = {
        name: tuple(sample.quota(name).get(key) for key in ("gpus", "borrow", "weight"))
        for name in ("research", "product", "vision", "speech", "serving", "scratch", "frozen")
    }
    assert found == {
        "research": (20, "unlimited", 2),
        "product": (12, 4, None),
        "vision": (8, "unlimited", None),
        "speech": (12, 4, 3),
        "serving": (8, None, 0),
        "scratch": (0, "unlimited", None),
        "frozen": (4, None, 0),
    }
    assert sample.quota("frozen")["limits"] == [{"gpus": 0}, IN_QUOTA]
    assert sample.quota("speech")["modules"]["DLC"] == {"min_runtime": "10m"}
    assert sample.quota("vision")["preemption"].keys() == {"within_quota", "reclaim", "fair_share"}
    assert "frozen: this queue has no GPU `limit`" in said
    assert "left out: consolidation" in said


def test_the_sample_has_its_jobs(sample):
    assert "end at 2026-03-04T00:00:00Z, which is a guess" in sample.init()
    assert sample.jobs("job, quota, module, priority, gpus, gpus * duration / 3600.0") == [
        ("api", "serving", "EAS", 3, 2, 48),
        ("notebook", "vision", "DSW", 2, 0.5, 4),
        ("train-a", "vision", "DLC", 1, 16, 96),
        ("train-b", "speech", "DLC", 1, 8, 24),
    ]


def held_gpus(site, demands):
    """What each queue holds once a steady demand for single GPUs has settled."""
    pods = [
        pod(f"{name}-{i}", name, 1, 0, 100) for name, count in demands.items() for i in range(count)
    ]
    site.list("pods.json", *pods)
    site.init()
    site.quotasim("run", "scenario.yaml", "--set", "duration=1h", "--set", "measure.to=1h")
    rows = site.quotasim.query("SELECT quota FROM jobs WHERE outcome = 'running'")
    return [rows.count((name,)) for name in demands]


@pytest.mark.parametrize(
    ("gpus", "queues", "demand", "shares"),
    [
        (100, [queue("a", 10, 3), queue("b", 10, 1)], 100, [70, 30]),
        (11, [queue("a", 2, 1), queue("b", 2, 4)], 10, [3, 8]),
        (11, [queue("a", 2, 2), queue("b", 2, 2)], 6, [6, 5]),
        (12, [queue("a", 2, 2, limit=5), queue("b", 2, 2)], 6, [5, 6]),
        (6, [queue("a", 2, 100, priority=1), queue("b", 2, 1, priority=2)], 6, [2, 4]),
        (12, [queue("a", 3, 1), queue("b", 1, 7)], 100, [4, 8]),
    ],
)
def test_the_shares_are_those_of_kais_arithmetic(site, gpus, queues, demand, shares):
    site.list("cluster.json", node("n", gpus), *queues)
    held = held_gpus(site, {"a": demand, "b": demand})
    assert sum(held) == sum(shares)
    assert all(abs(got - share) <= 1 for got, share in zip(held, shares, strict=True)), held


def test_a_higher_queue_priority_gets_the_spare_gpus_first(site):
    low = [queue("a", 0, 100, priority=1), queue("b", 0, 100, priority=5)]
    site.list("cluster.json", node("n", 20), *low, queue("c", 0, 1, priority=9))
    held = held_gpus(site, {"a": 20, "b": 20, "c": 12})
    assert held == [0, 8, 12]


def test_the_samples_shares_go_through_the_tree(sample):
    (sample.folder / "podgroups.json").unlink()
    demands = {"vision": 24, "speech": 24, "serving": 4, "scratch": 10, "frozen": 1}
    assert held_gpus(sample, demands) == [8, 12, 4, 8, 0]


def test_work_that_is_not_preemptible_stays_in_quota_and_is_not_evicted(site):
    builds = [pod(f"build-{i}", "a", 2, 0, 4, priorityClassName="build") for i in (1, 2)]
    site.list("all.json", node("n", 8), queue("a", 2), queue("b", 6), *builds)
    urgent = pod("urgent", "a", 2, 1, 2, priorityClassName="mine", priority=110)
    urgent["metadata"]["labels"]["kai.scheduler/preemptibility"] = "preemptible"
    site.list("more.json", urgent)
    site.init()
    assert site.jobs("job, first_start, preemptions") == [
        ("build-1", 0, 0),
        ("build-2", 4 * HOUR, 0),
        ("urgent", HOUR, 0),
    ]


def test_pods_make_gangs_and_keep_their_gpu_hours(site):
    uid = "pg-train-0b1f6c1e-55aa-4c3e-9d58-1a2b3c4d5e6f"
    times = [(0, 2), (0, 4), (1, 2), (5, 6), (5, 6)]
    pods = [pod(f"train-{i}", "a", 4, *time, group=uid) for i, time in enumerate(times)]
    site.list("all.json", node("n", 16), queue("a", 16), group(uid, "a", 2), *pods)
    assert "above its group's minMember" in site.init()
    assert site.jobs("job, submit, gpus, duration") == [
        ("train", 0, 8, 3 * HOUR),
        ("train", 5 * HOUR, 8, HOUR),
        ("train-2", HOUR, 4, HOUR),
    ]


def test_repeated_exports_count_a_pod_once_and_end_one_that_is_gone(site):
    site.list("cluster.json", node("n", 8), queue("a", 8))
    first = [pod("long", "a", 1, 0, None), pod("gone", "a", 1, 0, None), pod("x", "a", 1, 1, 2)]
    site.list("2.json", *first)
    site.list("1.json", pod("long", "a", 1, 0, 9), pod("x", "a", 1, 5, 6))
    assert "is not in the next" in site.init()
    assert site.jobs("job, duration / 3600") == [("gone", 2), ("long", 9), ("x", 1), ("x", 1)]


def test_a_heartbeat_gives_the_time_of_the_export(site):
    alive = node("n", 8)
    alive["status"]["conditions"] = [
        {"type": "Ready", "status": "True", "lastHeartbeatTime": at(7.5)}
    ]
    site.list("all.json", alive, queue("a", 8), pod("long", "a", 1, 0, None))
    assert "guess" not in site.init()
    assert site.jobs("duration") == [(7.5 * HOUR,)]


def test_requests_follow_the_rules_of_kubernetes(site):
    big = node("n", 8, cpu="7500m", memory="64Gi")
    big["metadata"]["labels"]["nvidia.com/gpu.memory"] = "40000"
    heavy = [{"resources": {"limits": {"cpu": "5"}}}]
    pods = [pod(name, "a", 1, 0, 1, initContainers=heavy) for name in ("one", "two")]
    part = pod("part", "a", 0, 0, 1, annotations={"gpu-memory": "10000"})
    site.list("all.json", big, queue("a", 8), *pods, part)
    site.init()
    assert site.scenario["pools"][0]["cpus_per_node"] == 7.5
    assert site.scenario["pools"][0]["memory_per_node"] == "64GiB"
    assert site.jobs("job, gpus, wait") == [("one", 1, 0), ("part", 0.25, 0), ("two", 1, HOUR)]


def test_a_limit_of_cpus_holds(site):
    cpu = {"quota": -1, "limit": 6000, "overQuotaWeight": 1}
    wanted = {"nvidia.com/gpu": 1, "cpu": "4"}
    pods = [pod(name, "a", 1, 0, 1, requests=wanted) for name in "xy"]
    site.list("all.json", node("n", 8), queue("a", 8, cpu=cpu), *pods)
    site.init()
    assert site.jobs("wait") == [(0,), (HOUR,)]


def test_node_pools_become_pools(site):
    queues = [queue("a", 8), queue("b", 4, pool="t4")]
    pods = [pod("x", "a", 1, 0, 1), pod("y", "b", 1, 0, 1), pod("z", "lost", 1, 0, 1)]
    site.list("all.json", node("n", 8), node("m", 4, "t4"), *queues, *pods)
    assert "the jobs in lost are left out" in site.init()
    assert site.jobs("job, pool") == [("x", "default"), ("y", "t4")]


def test_the_accelerator_is_guessed_or_named(site):
    def write(resource):
        wanted = pod("x", "a", 0, 0, 1, requests={resource: "2"})
        site.list("all.json", node("n", 4, resource=resource, cpu="8"), queue("a", 4), wanted)

    write("amd.com/gpu")
    site.init()
    assert site.jobs("gpus") == [(2,)]
    write("example.com/card")
    said = site.init(status=2)
    assert "example.com/card" in said
    assert "--gpu-resource NAME" in said
    site.init("--gpu-resource", "example.com/card")
    assert site.jobs("gpus") == [(2,)]


def test_a_shard_gives_a_half_life_and_turns_off_actions(sample):
    usage = {"connectionString": SECRET, "usageParams": {"halfLifePeriod": "48h0m0s"}}
    spec = {"usageDBConfig": usage, "actions": {"reclaim": {"enabled": False}}, "args": {"v": "4"}}
    shard = {"apiVersion": "kai.scheduler/v1", "kind": "SchedulingShard", "spec": spec}
    sample.list("shard.json", shard)
    said = sample.init()
    assert sample.scenario["scheduler"] == {"fair_share": {"half_life": "2d"}}
    assert sample.quota("vision")["preemption"] == {"within_quota": True}
    assert "left out: spec.args" in said
    assert SECRET not in said + sample.text


def test_queues_alone_get_a_size_and_workloads_that_are_made_up(site):
    site.list("queues.json", queue("top", 0), queue("a", 0, parentQueue="top"))
    assert "Its size, 16, is made up" in site.init()
    assert site.quotasim.json("run", "scenario.yaml")["summary"]["completed"] > 0


def test_pods_alone_get_quotas_from_their_use(sample):
    (sample.folder / "queues.json").unlink()
    assert "no file holds the site's quotas" in sample.init()
    assert len(sample.jobs("job")) == 4


def test_dcgm_readings_find_their_pods(sample):
    def series(name, value):
        labels = {"__name__": "DCGM_FI_DEV_GPU_UTIL", "pod": name, "namespace": "vision"}
        times = range(int(START.timestamp()) + 1800, int(START.timestamp()) + 7 * HOUR, 300)
        return {"metric": {**labels, "UUID": name}, "values": [[t, str(value)] for t in times]}

    result = [series("train-a-0", 80), series("train-a-1", 20)]
    sample.write(
        "dcgm.json", {"status": "success", "data": {"resultType": "matrix", "result": result}}
    )
    sample.init()
    summary = sample.quotasim.json("run", "scenario.yaml")["summary"]
    assert summary["busy_gpu_hours"] == pytest.approx(48)


def test_no_secret_reaches_any_output(sample):
    for name in ("pods.json", "queues.json", "nodes.json", "podgroups.json"):
        answer = sample.read(name)
        for item in answer["items"]:
            item["metadata"].setdefault("annotations", {})["token"] = SECRET
            item["metadata"].setdefault("labels", {})["key"] = SECRET
            item["spec"]["novel"] = SECRET
            for container in item["spec"].get("containers", []):
                container["env"] = [{"name": "KEY", "value": SECRET}]
        sample.write(name, answer)
    sample.list("secret.json", {"apiVersion": "v1", "kind": "Secret", "data": {"a": SECRET}})
    said = sample.init()
    ran = sample.quotasim("run", "scenario.yaml", "--html", "page.html")
    sample.export()
    assert SECRET not in said + ran.stdout + ran.stderr + sample.manifests + sample.said
    for name in ("scenario.yaml", "page.html", "quotasim.db"):
        assert SECRET.encode() not in (sample.quotasim.folder / name).read_bytes()


@pytest.mark.parametrize(
    ("item", "cause"),
    [
        (queue("x", 1, parentQueue="nowhere"), 'the parent of "x", nowhere, is in none'),
        (queue("x", 1, parentQueue="x"), "form a cycle"),
        (queue("x", SECRET), "quota is not a number"),
        (queue("x", -2), "or -1 for unlimited"),
        (queue("x", 1, preemptMinRuntime=SECRET), "is not a duration"),
        (pod("x", "vision", SECRET, 0, 1), "is not a quantity"),
        (pod("x", "vision", 0, 0, 1, annotations={"gpu-fraction": "2"}), "a share of one GPU"),
    ],
)
def test_a_bad_object_names_its_file_and_the_fix(sample, item, cause):
    sample.list("bad.json", item)
    said = sample.init(status=2)
    assert "site/bad.json:1:" in said
    assert cause in said
    assert SECRET not in said


def test_files_that_are_of_no_use_are_named(sample):
    volcano = {**queue("v", 1), "apiVersion": "scheduling.volcano.sh/v1beta1"}
    sample.list("volcano.json", volcano)
    sample.write("denied.json", {"kind": "Status", "message": SECRET, "code": 403})
    pods = sample.read("pods.json")
    sample.write("pods.json", {**pods, "metadata": {"continue": SECRET}})
    said = sample.init()
    assert "volcano.json: its content is not understood" in said
    assert "denied.json: it holds an error" in said
    assert "pods.json: the list goes on in a page that is missing" in said
    assert SECRET not in said
    sample.write("pods.json", (sample.folder / "pods.json").read_text()[:2000])
    assert "site/pods.json:1:" in sample.init(status=2)


@pytest.mark.parametrize(("other", "title"), [("pai", "Alibaba PAI"), ("runai", "Run:ai")])
def test_two_sites_in_one_folder_are_refused(sample, other, title):
    shutil.copytree(SAMPLES / other, sample.folder / "other")
    said = sample.init(status=2)
    assert all(part in said for part in ("KAI", title, "site/other/", "a folder of their own"))


def test_an_export_through_a_pipe_is_asked_for_as_a_file(quotasim):
    text = (SAMPLES / "kai/pods.json").read_text()
    assert (
        "save it as a file" in quotasim("init", "--from", "/dev/stdin", input=text, status=2).stderr
    )


def shard_object(**spec):
    head = {"apiVersion": "kai.scheduler/v1", "kind": "SchedulingShard"}
    return head | {"metadata": {"name": "default"}, "spec": spec}


def test_one_copy_of_each_object_is_used_and_is_named_if_they_differ(quotasim):
    def versioned(generation, made):
        return made | {"metadata": made["metadata"] | {"generation": generation}}

    site = Site(quotasim)
    old_shard = shard_object(actions={"reclaim": {"enabled": False}})
    same = queue("same", 1), node("kept", 8)
    site.list("1.json", versioned(3, queue("q", 4)), old_shard, node("gone", 8), *same)
    site.list("2.json", versioned(2, queue("q", 2)), shard_object(), *same)
    said = site.init()
    assert site.quota("q")["gpus"] == 4
    assert site.quota("q")["preemption"]["reclaim"]
    assert (
        "warning: q: the files hold different copies of this Queue, and the copy in site/1" in said
    )
    assert "this SchedulingShard, and the copy in site/2.json" in said
    assert "warning: gone: only some of the exports have this node" in said


def test_a_run_uses_the_same_copy_of_a_priority_class_as_the_import(quotasim):
    site = Site(quotasim)
    head = {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass"}
    head |= {"metadata": {"name": "urgent"}}
    site.list("1.json", queue("q", 4), head | {"value": 10})
    site.list("2.json", head | {"value": 90})
    site.list("3.json", pod("a", "q", 1, 0, 1, priorityClassName="urgent"), pod("b", "q", 1, 0, 1))
    site.init()
    assert site.jobs("job, priority") == [("a", 2), ("b", 1)]


def test_a_misspelt_key_of_a_shard_is_named_at_every_depth(site):
    spec = {"minRuntime": {"preempt": "1h"}, "actions": {"reclaim": {"enabeld": False}}}
    spec["usageDBConfig"] = {"usageParams": {"halfLife": "1h"}}
    odd = group("g", "q", 1, preemptibility="never")
    site.list("all.json", queue("q", 4), shard_object(**spec) | {"spce": 1}, odd)
    said = site.init()
    for key in "minRuntime.preempt", "reclaim.enabeld", "usageParams.halfLife", "spce":
        assert f"{key} (default)" in said
    assert "left out: a preemptibility other than" in said


def test_a_proposal_in_the_folder_of_exports_wins_if_it_is_named_last(site):
    site.list("change.json", queue("q", 2))
    site.list("queues.json", queue("q", 4))
    assert "the copy in site/change.json is used" in site.init("--from", "site/change.json")
    assert site.quota("q")["gpus"] == 2
