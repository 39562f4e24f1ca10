"""Inputs that the loader once read wrongly without saying so."""

import json

import pytest


def day_of_readings(day, percent):
    values = [[1772409600 + day * 86400 + hour * 3600, str(percent)] for hour in range(24)]
    series = {"metric": {"__name__": "DCGM_FI_DEV_GPU_UTIL", "pod": "train"}, "values": values}
    other = {"metric": {"__name__": "DCGM_FI_DEV_GPU_TEMP", "pod": "train"}, "values": values}
    return json.dumps({"data": {"resultType": "matrix", "result": [series, other]}})


def test_a_prometheus_series_goes_on_in_the_next_file(quotasim):
    quotasim.write("monday.json", day_of_readings(0, 80))
    quotasim.write("tuesday.json", day_of_readings(1, 20))
    scenario = quotasim.write(
        "s.yaml",
        """
        quotas: [{name: lab, gpus: 1}]
        workloads:
          - {name: train, duration: 2d, utilization: {file: [monday.json, tuesday.json]}}
        """,
    )
    notes = quotasim("run", scenario, "--no-db").stderr
    assert "48 readings in 1 series, mean 50.00%; 2 series of other metrics" in notes


def test_a_variant_shortens_its_own_time_limit_for_a_carried_job(quotasim):
    quotasim.write("jobs.csv", "name,submit,start,end,gpus\nold,0,0,36000,1\n")
    scenario = quotasim.write(
        "s.yaml",
        """
        quotas: [{name: lab, gpus: 1}]
        modules: {DLC: {max_runtime: 3h}}
        workloads: [{trace: jobs.csv, from: 1h, carry_over: true}]
        variants: {longer: {modules.DLC.max_runtime: 5h}}
        """,
    )
    runs = quotasim.json("compare", scenario, "--no-db")["results"]
    assert [run["summary"]["held_gpu_hours"] for run in runs] == [2, 4]


@pytest.mark.parametrize("setting", ["lend: 10.0%", "weight: .1"])
def test_a_number_is_not_taken_for_a_default_that_has_the_same_digits(quotasim, setting):
    scenario = quotasim.write(
        "s.yaml", f"quotas: [{{name: lab, gpus: 10, children: [{{name: a, gpus: 5, {setting}}}]}}]"
    )
    key = setting.split(":")[0]
    assert f"quotas.a.{key}" in quotasim("export", scenario, "--to", "pai", status=None).stderr
    if key == "lend":
        assert "cannot honour" in quotasim.refusal("run", scenario, "--set", "scheduler.kind=slurm")


@pytest.mark.parametrize(
    "kept",
    [
        "allowed_qos: [{account: root, qos: []}]",
        "partition_nodes: {gpu: [a]}",
        "message_timeout: {a: b}",
    ],
)
def test_a_slurm_export_passes_over_kept_values_that_are_not_text(quotasim, kept):
    def export(extra):
        scenario = quotasim.write(
            "s.yaml",
            f"""
            pools: [{{name: gpu, nodes: 1, gpus_per_node: 8}}]
            scheduler: {{kind: slurm, preemption: {{by: qos}}, partitions: [{{name: gpu}}]}}
            site: {{kind: slurm, {extra}}}
            """,
        )
        return quotasim("export", scenario, "--to", "slurm").stdout

    assert export(kept) == export("")


def test_a_pai_job_keeps_the_gpu_type_of_the_record_that_gives_its_size(quotasim):
    job = {
        "JobId": "dlc1",
        "ResourceId": "q1",
        "GmtCreateTime": "2026-03-02T00:00:00Z",
        "GmtRunningTime": "2026-03-02T00:00:00Z",
    }
    role = {"PodCount": 1, "ResourceConfig": {"GPU": "2", "GPUType": "H100"}}
    quotasim.write("running.json", json.dumps({**job, "JobSpecs": [role]}))
    quotasim.write("ended.json", json.dumps({**job, "GmtFinishTime": "2026-03-02T01:00:00Z"}))
    scenario = quotasim.write(
        "s.yaml",
        """
        quotas: [{name: q1, gpus: 8}]
        workloads: [{trace: [running.json, ended.json], format: pai, where: {hardware: q1/H100}}]
        """,
    )
    assert quotasim.json("run", scenario, "--no-db")["summary"]["held_gpu_hours"] == 2
