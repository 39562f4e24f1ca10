"""`init --from` on Kueue's objects, and `export --to kueue`."""

import json

import pytest
import yaml
from kueue_site import GPU, cluster_queue, group, kube, local_queue, random_scenario, workload

SAMPLE = "scenarios/exports/kueue"
JOBS = "SELECT job, quota, priority, gpus FROM jobs ORDER BY submit, job"
ATTEMPTS = "SELECT job, pool, start, finish, rule FROM attempts ORDER BY 3, 1, 4"


def save(quotasim, objects, name="site.json"):
    listed = {"apiVersion": "v1", "kind": "List", "items": objects}
    return quotasim.write(name, json.dumps(listed, indent=1))


def load(quotasim, *paths, more=()):
    """The scenario that some files make, and what `init` says of them."""
    sources = [word for path in paths for word in ("--from", path)]
    said = quotasim("init", *sources, "--force", *more).stderr
    return yaml.safe_load((quotasim.folder / "scenario.yaml").read_text()), said


def exported(quotasim, *words):
    documents = yaml.safe_load_all(quotasim("export", *words, "--to", "kueue").stdout)
    return {(d["kind"], d.get("metadata", {}).get("name")): d for d in documents}


def test_the_sample_site_replays_its_workloads(quotasim):
    scenario, said = load(quotasim, quotasim.root / SAMPLE)
    assert scenario["pools"] == [{"name": "a100", "gpus": 32}, {"name": "t4", "gpus": 4}]
    vision, speech = scenario["quotas"][0]["children"]
    assert vision["borrow"] == {"a100": 8, "t4": "unlimited"}
    assert (speech["lend"], speech["queue"]) == ({"a100": 8}, "fifo")
    assert "1 with no GPUs, 1 that never ran" in said and "still exist" in said
    quotasim("run", "scenario.yaml")
    assert quotasim.query(JOBS) == [
        ("train-a", "vision", 2, 16),
        ("train-b", "speech", 2, 8),
        ("tune", "vision", 1, 8),
        ("eval", "vision", 3, 1),
    ]
    assert quotasim.query("SELECT pool, finish - start FROM attempts ORDER BY start") == [
        ("a100", 6 * 3600),
        ("a100", 5400),
        ("a100", 3 * 3600),
        ("t4", 7 * 3600),
    ]


@pytest.mark.parametrize("order", [1, -1])
def test_repeated_exports_count_each_workload_once(quotasim, order):
    monday = save(quotasim, [cluster_queue("q"), workload("x", "q", [1, 2])], "monday.json")
    later = [workload("x", "q", [1, 2, 5]), workload("x", "q", [3, 3, 9], namespace="other")]
    _, said = load(quotasim, *[monday, save(quotasim, later)][::order])
    quotasim("run", "scenario.yaml")
    assert quotasim.query("SELECT job, finish - start FROM attempts ORDER BY start") == [
        ("x", 3 * 3600),
        ("other/job-x-1a2b", 6 * 3600),
    ]
    assert "hunter2" not in said + (quotasim.folder / "scenario.yaml").read_text()


def test_workloads_alone_make_a_native_scenario(quotasim):
    scenario, said = load(quotasim, save(quotasim, [workload("x", "q", [1, 2, 5], priority=-7)]))
    assert "scheduler" not in scenario and "no file holds the site's quotas" in said
    assert quotasim.json("run", "scenario.yaml")["summary"]["completed"] == 1


def test_the_workloads_of_an_unknown_queue_are_left_out(quotasim):
    objects = [cluster_queue("q"), workload("x", "q", [1, 2, 5]), workload("y", "gone", [1, 2, 5])]
    assert "jobs that ran in queue gone" in load(quotasim, save(quotasim, objects))[1]
    assert quotasim.json("run", "scenario.yaml")["summary"]["completed"] == 1


def test_v1beta1_and_the_managers_config_map(quotasim):
    old = cluster_queue("q", cohort="c", flavorFungibility={"whenCanPreempt": "Preempt"})
    old["apiVersion"] = "kueue.x-k8s.io/v1beta1"
    old["spec"]["admissionChecks"] = ["prov"]
    for enable, fair in ((True, {"strategies": "initial_share"}), (False, None)):
        config = {
            "apiVersion": "config.kueue.x-k8s.io/v1beta1",
            "kind": "Configuration",
            "fairSharing": {"enable": enable, "preemptionStrategies": ["LessThanInitialShare"]},
            "waitForPodsReady": {"enable": True},
        }
        held = kube("ConfigMap", "kueue-manager-config", api="v1")
        held["data"] = {"controller_manager_config.yaml": yaml.safe_dump(config)}
        scenario, said = load(quotasim, save(quotasim, [old, held]))
        assert scenario["scheduler"].get("fair_sharing") == fair
    assert scenario["quotas"][0]["children"][0]["kueue"] == {"when_can_preempt": "may_stop_search"}
    assert "left out: admission checks" in said and "waitForPodsReady" in said
    spec = exported(quotasim, "scenario.yaml")["ClusterQueue", "q"]["spec"]
    assert spec["admissionChecksStrategy"] == {"admissionChecks": [{"name": "prov"}]}


def test_a_table_names_local_queues_and_priority_classes(quotasim):
    policy = {"policy": "LowerPriority", "maxPriorityThreshold": 500}
    preemption = {"reclaimWithinCohort": "Any", "borrowWithinCohort": policy}
    objects = [
        cluster_queue("a", cohortName="c", preemption=preemption),
        cluster_queue("b", cohortName="c"),
        local_queue("one", "main", "a"),
        local_queue("two", "main", "b"),
        kube("WorkloadPriorityClass", "urgent") | {"value": 10000},
    ]
    site, header = save(quotasim, objects), "name,namespace,queue,priority,gpus,submit,duration\n"
    rows = "x,one,main,urgent,1,0,9\ny,two,main,,1,1,9\nz,two,b,100,1,2,9\n"
    scenario, _ = load(quotasim, site, quotasim.write("jobs.csv", header + rows))
    quotasim("run", "scenario.yaml")
    assert quotasim.query(JOBS) == [("x", "a", 3, 1), ("y", "b", 1, 1), ("z", "b", 2, 1)]
    own = scenario["quotas"][0]["children"][0]["kueue"]
    assert own["borrow_within_cohort"] == {"max_priority_threshold": 2}
    assert exported(quotasim, "scenario.yaml")["ClusterQueue", "a"]["spec"]["preemption"] == (
        preemption | {"withinClusterQueue": "Never"}
    )
    quotasim.write("jobs.csv", header + "x,,main,1,1,0,9\n")
    message = quotasim.refusal("init", "--from", site, "--from", "jobs.csv", "--force")
    assert "jobs.csv:2" in message and "write NAMESPACE/main" in message


def test_a_home_made_accelerator_must_be_named(quotasim):
    site = save(quotasim, [kube("ClusterQueue", "q", {"resourceGroups": [group(card=4, cpu=8)]})])
    assert "Its resources are card and cpu" in quotasim.refusal("init", "--from", site)
    assert load(quotasim, site, more=["--gpu-resource", "card"])[0]["quotas"][0]["gpus"] == 4


@pytest.mark.parametrize(
    ("objects", "words"),
    [
        ([cluster_queue("q", gpus="many")], "nominalQuota"),
        ([cluster_queue("q", gpus=-1)], "nominalQuota"),
        ([cluster_queue("q", queueingStrategy="LIFO")], "BestEffortFIFO or StrictFIFO"),
        ([cluster_queue("")], "no metadata.name"),
        (
            [cluster_queue("q", preemption={"borrowWithinCohort": {"policy": "LowerPriority"}})],
            "set reclaimWithinCohort",
        ),
        (
            [
                cluster_queue("q", cohortName="x"),
                kube("Cohort", "x", {"parentName": "y"}),
                kube("Cohort", "y", {"parentName": "x"}),
            ],
            "cycle",
        ),
    ],
)
def test_a_bad_object_is_refused_with_its_place(quotasim, objects, words):
    message = quotasim.refusal("init", "--from", save(quotasim, objects))
    assert message.startswith("site.json:") and message[10].isdigit() and words in message


def test_a_change_keeps_what_the_scenario_does_not_model(quotasim):
    groups = [group(gpu=(8, 2), pods=100, memory="64Gi"), group("any", cpu=500)]
    selector = {"matchLabels": {"team": "on"}}
    spec = {"cohortName": "c", "resourceGroups": groups, "namespaceSelector": selector}
    objects = [kube("ClusterQueue", "q", spec), cluster_queue("other", cohortName="c")]
    _, said = load(quotasim, save(quotasim, objects))
    assert "(pods)" in said and "resource groups that have no accelerator" in said
    changed = exported(quotasim, "scenario.yaml", "--set", "quotas.q.borrow=4")
    assert list(changed) == [("ClusterQueue", "q")]
    spec = changed["ClusterQueue", "q"]["spec"]
    assert spec["namespaceSelector"] == selector
    assert spec["resourceGroups"] == [group(gpu=(8, 4), memory="64Gi", pods=100), groups[1]]


def test_a_native_policy_is_exported_as_far_as_kueue_has_it(quotasim):
    text = """
    quotas:
      - {name: "Vision: #1", gpus: 2.5, borrow: 1, preemption: {reclaim: {only_lower: true}}}
      - {name: "1e3", gpus: 4, weight: 0.5, queue: fifo, preemption: {within_quota: on}}
    """
    objects = exported(quotasim, quotasim.write("s.yaml", text))
    vision, other = objects["ClusterQueue", "vision-1"], objects["ClusterQueue", "1e3"]["spec"]
    assert vision["metadata"]["annotations"] == {"quotasim/name": "Vision: #1"}
    assert vision["spec"]["resourceGroups"][0]["flavors"][0]["resources"] == [
        {"name": GPU, "nominalQuota": "2500m", "borrowingLimit": 1}
    ]
    assert vision["spec"]["preemption"]["reclaimWithinCohort"] == "LowerPriority"
    assert (other["fairSharing"], other["queueingStrategy"]) == ({"weight": "500m"}, "StrictFIFO")
    assert other["preemption"]["withinClusterQueue"] == "LowerPriority"
    for setting in ("quotas.1e3.queue=sjf", "quotas.1e3.preemption.child_level=on"):
        done = quotasim("export", "s.yaml", "--to", "kueue", "--set", setting, status=1)
        assert setting.split("=")[0] in done.stderr and not done.stdout


@pytest.mark.parametrize("seed", range(12))
def test_importing_an_exported_policy_gives_the_same_run(quotasim, seed):
    scenario, jobs = random_scenario(seed)
    quotasim.write("jobs.csv", jobs)
    quotasim("run", quotasim.write("s.yaml", json.dumps(scenario)), "--db", "first.db")
    quotasim.write("policy.yaml", quotasim("export", "s.yaml", "--to", "kueue").stdout)
    load(quotasim, "policy.yaml", "jobs.csv")
    quotasim("run", "scenario.yaml", "--set", "duration=20m", "--db", "second.db")
    assert quotasim.query(ATTEMPTS, "first.db") == quotasim.query(ATTEMPTS, "second.db") != []


@pytest.mark.parametrize(
    ("generation", "gpus", "used"), [(0, 4, "new"), (3, 4, "new"), (2, 8, "old")]
)
def test_a_later_manifest_replaces_a_queue_unless_it_is_older(quotasim, generation, gpus, used):
    old, new = cluster_queue("q", 8), cluster_queue("q", 4)
    old["metadata"]["generation"] = 3
    new["metadata"] |= {"generation": generation} if generation else {}
    paths = save(quotasim, [old], "old.json"), save(quotasim, [new], "new.json")
    scenario, said = load(quotasim, *paths)
    assert scenario["pools"] == [{"name": "a100", "gpus": gpus}]
    assert f"the copy in {used}.json is used" in said


def test_a_misspelt_key_is_named_at_every_depth_of_a_queue(quotasim):
    queue = cluster_queue(
        "q", fairSharing={"wieght": 2}, preemption={"borrowWithinCohort": {"polcy": "Never"}}
    )
    [resources] = queue["spec"]["resourceGroups"]
    resources["flavours"] = resources["flavors"][0]["lendingLimit"] = 1
    resources["flavors"][0]["resources"][0]["borowingLimit"] = 2
    _, said = load(quotasim, save(quotasim, [queue]))
    left_out = " ".join(line for line in said.splitlines() if "left out" in line)
    for key in "wieght", "polcy", "flavours", "lendingLimit", "borowingLimit":
        assert f"{key} (q)" in left_out


def test_the_copy_in_use_is_named_for_every_kind_of_object(quotasim):
    def objects(target, value):
        urgent = kube("PriorityClass", "urgent", api="scheduling.k8s.io/v1") | {"value": value}
        return [cluster_queue("a"), cluster_queue("b"), local_queue("lab", "main", target), urgent]

    paths = save(quotasim, objects("a", 1), "old.json"), save(quotasim, objects("b", 2), "new.json")
    _, said = load(quotasim, *paths)
    assert "this LocalQueue, and the copy in new.json is used" in said
    assert "this PriorityClass, and the copy in new.json is used" in said
    assert "this ClusterQueue" not in said


def test_a_queue_or_a_setting_in_the_wrong_shape_is_named(quotasim):
    empty = kube("ClusterQueue", "e", {"resourceGroups": [{"flavours": [1]}]})
    stray = kube("ClusterQueue", "s", api="kueue.k8s.io/v1")
    _, said = load(quotasim, save(quotasim, [cluster_queue("q", preemption="Any"), empty, stray]))
    assert "preemption is not a mapping" in said
    assert "left out: resourceGroups.flavours (e)" in said
    assert "left out: objects of the kind ClusterQueue in kueue.k8s.io/v1" in said


def test_limits_and_resources_that_kueue_refuses_are_named(quotasim):
    def said_of(gpus, **spec):
        return load(quotasim, save(quotasim, [cluster_queue("q", gpus, **spec)]))[1]

    assert "Kueue refuses" not in said_of((8, 2, 8), cohortName="c")
    assert "lendingLimit is above its nominalQuota" in said_of((8, 2, 9), cohortName="c")
    assert "where there is no cohortName" in said_of((8, 2))
    twice = cluster_queue("q")
    twice["spec"]["resourceGroups"][0]["flavors"][0]["resources"] *= 2
    done = quotasim("init", "--from", save(quotasim, [twice]), "-", status=2)
    assert "this resource is listed twice" in done.stderr
