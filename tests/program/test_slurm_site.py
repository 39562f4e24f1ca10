"""Importing and exporting Slurm. The recordings are of Slurm 22.05.8 on 6 nodes of 8 GPUs."""

import csv
from datetime import datetime
from pathlib import Path

import pytest

RECORDINGS = Path(__file__).parent / "slurm_recordings"
SAMPLE = Path(__file__).parents[2] / "scenarios/exports/slurm"  # a recording too, of fair share


@pytest.mark.parametrize("folder", [SAMPLE, *sorted(RECORDINGS.iterdir())], ids=lambda p: p.name)
def test_the_total_wait_is_near_the_recorded_one(quotasim, folder):
    rows = list(csv.DictReader((folder / "sacct.txt").open(), delimiter="|"))
    waits = (datetime.fromisoformat(r["Start"]) - datetime.fromisoformat(r["Submit"]) for r in rows)
    quotasim("init", "--from", folder)
    quotasim("run", "scenario.yaml")
    [(wait, count)] = quotasim.query("SELECT sum(wait), count(wait) FROM jobs")
    assert count == len({row["JobID"] for row in rows})
    assert wait == pytest.approx(sum(w.total_seconds() for w in waits), rel=0.2)


def test_mixed_nodes_and_overlapping_partitions(quotasim):
    quotasim.write(
        "slurm.conf",
        """
        ClusterName = lab
        AccountingStoragePass=secret
        NodeName=DEFAULT CPUs=32 RealMemory=1024
        NodeName=g[01-02] Gres=gpu:a100:8
        NodeName=g03 \\
            Gres=gpu:a100:4  # a smaller one
        NodeName=h1 Gres=gpu:h100:8
        NodeName=c[1-4]
        PartitionName=all Nodes=ALL
        PartitionName=debug Nodes=g[02-03] PriorityTier=5 MaxTime=30
        PartitionName=cpu Nodes=c[1-4]
        """,
    )
    notes = quotasim("init", "--from", "slurm.conf").stderr
    text = (quotasim.folder / "scenario.yaml").read_text()
    assert "partitions that have no GPUs (cpu)" in notes and "secret" not in notes + text
    assert "nodes: [a100, h100]" in text and "a100:1-2" in text and "{count: 1, gpus: 4" in text
    debug = quotasim.json("check", "scenario.yaml")["scheduler"]["partitions"][1]
    assert (debug["tier"], debug["max_time"]) == (5, 1800)


def test_a_bad_value_has_its_place(quotasim):
    quotasim.write("slurm.conf", "NodeName=n1 Gres=gpu:8\nPartitionName=a Nodes=n1 MaxTime=soon\n")
    assert "slurm.conf:2" in quotasim.refusal("init", "--from", "slurm.conf")


def test_a_change_is_exported_alone(quotasim):
    quotasim("init", "--from", RECORDINGS / "limits-3")
    change = "scheduler.qos.normal.per_user.gpus=8"
    lines = quotasim("export", "scenario.yaml", "--set", change).stdout.splitlines()
    assert lines[2:] == ["sacctmgr -i modify qos where name=normal set MaxTRESPerUser=gres/gpu=8"]


def test_a_name_that_sacctmgr_would_split_is_refused(quotasim):
    quotasim.write("s.yaml", "quotas: [{name: 'a,b c', gpus: 4}, {name: d, gpus: 4}]")
    assert "a,b c" in quotasim("export", "s.yaml", "--to", "slurm", status=1).stderr
    script = quotasim("export", "s.yaml", "--to", "slurm", "--partial").stdout
    assert "name=d parent=root GrpTRES=gres/gpu=4" in script and "a,b" not in script


def test_an_error_about_the_whole_site_blames_none_of_its_files(quotasim):
    (quotasim.folder / "site").mkdir()
    quotasim.write("site/a.cfg", "Cluster - 'c'\nParent - 'root'\nAccount - 'a'\n")
    quotasim.write(
        "site/slurm.conf", "ClusterName=c\nNodeName=n1 CPUs=8\nPartitionName=p Nodes=n1\n"
    )
    assert "site: this Slurm site has no GPUs" in quotasim.refusal("init", "--from", "site")


def test_an_import_reads_local_times_in_the_zone_that_is_set(quotasim):
    quotasim("init", "--from", SAMPLE, "--set", "timezone=Asia/Tokyo")
    assert "start: 2026-12-25T02:26:25Z" in (quotasim.folder / "scenario.yaml").read_text()
    assert quotasim.json("run", "scenario.yaml")["summary"]["jobs"] == 98
