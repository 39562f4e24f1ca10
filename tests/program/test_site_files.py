"""The files of Slurm and Kueue, in the forms in which people copy and save them."""

import json

import pytest
from kueue_site import cluster_queue, local_queue

CONF = """\
ClusterName=lab # the one in the cellar
AccountingStorageEnforce=limits
NodeName=n[1-2] CPUs=8 Gres=gpu:a100:8
PartitionName=all Nodes=ALL QOS=normal
"""
QOS = "Name|Priority|UsageFactor|MaxTRESPU\nnormal|50|1.000000|gres/gpu=4,cpu=6\n"
TREE = "Account|User|Share\nroot||1\n lab||3\n  vision||2\n   vision|ann|5\n"
RULED_TREE = """\
Account          User     Share
---------- ---------- ---------
root                          1
 lab                          3
  vision                      2
   vision         ann         5
"""
FILES = {"slurm.conf": CONF, "qos.txt": QOS, "assoc.txt": TREE}


def imported(quotasim, files):
    """The scenario, without its comments."""
    for name, text in files.items():
        (quotasim.folder / name).write_bytes(text.encode())
    quotasim("init", "--from", ".")
    path = quotasim.folder / "scenario.yaml"
    lines = [line for line in path.read_text().splitlines() if not line.lstrip().startswith("#")]
    path.unlink()
    return "\n".join(lines)


SAME = {
    "old line ends": {name: text.replace("\n", "\r") for name, text in FILES.items()},
    "no-break spaces": {"slurm.conf": CONF.replace(" ", "\u00a0")},
    "a comment on gres.conf": {"slurm.conf": "# gres.conf has Name=gpu\n" + CONF},
    "a QOS in capitals": {"slurm.conf": CONF.replace("QOS=normal", "QOS=Normal")},
    "gres.conf that detects": {"gres.conf": "NodeName=n[1-2] AutoDetect=nvml\n"},
    "gres.conf with tabs": {"gres.conf": "NodeName=n[1-2]\tName=gpu\tFile=/dev/nvidia[0-7]\n"},
    "the command above": {"qos.txt": "$ sacctmgr -P show qos\n\n" + QOS + "|||\n"},
    "commas": {"qos.txt": 'Name,Priority,UsageFactor,MaxTRESPU\nnormal,50,1,"gres/gpu=4,cpu=6"\n'},
    "tabs": {"qos.txt": QOS.replace("|", "\t"), "assoc.txt": TREE.replace("|", "\t")},
    "fixed widths": {"assoc.txt": RULED_TREE},
}


@pytest.mark.parametrize("form", SAME)
def test_slurm_files_in_another_form_give_the_same_scenario(quotasim, form):
    plain = imported(quotasim, FILES)
    assert "gpus_per_node: 8" in plain and "per_user: {gpus: 4, cpus: 6}" in plain
    assert plain.count("children:") == 2 and "{name: ann, weight: 5}" in plain
    assert imported(quotasim, FILES | SAME[form]) == plain


def test_names_at_the_right_of_their_column_are_no_tree(quotasim):
    rows = [
        ("Account", "User", "Share"),
        ("-" * 10,) * 3,
        ("tenletters", "", 1),
        ("nineother", "", 1),
    ]
    table = "".join("{:>10} {:>10} {:>10}\n".format(*row) for row in rows)
    assert imported(quotasim, FILES | {"assoc.txt": table}).count("children:") == 1


def test_jobs_with_a_heading_of_sacctmgr_are_still_jobs(quotasim):
    jobs = "name,account,preempt,submit,duration,gpus\na,vision,no,0,1h,1\n"
    assert "trace: ./jobs.csv" in imported(quotasim, FILES | {"jobs.csv": jobs})


def test_an_unknown_queue_is_blamed_before_a_shared_name(quotasim):
    queues = [cluster_queue("a"), cluster_queue("b")]
    queues += [local_queue("one", "main", "a"), local_queue("two", "main", "b")]
    quotasim.write("queues.json", json.dumps({"kind": "List", "items": queues}))
    quotasim.write("jobs.csv", "namespace,queue,submit,duration\none,main,0,1h\ntwo,mian,0,1h\n")
    message = quotasim.refusal("init", "--from", ".")
    assert "jobs.csv:3:5" in message and '"mian"' in message


def test_a_scenario_printed_to_dev_stdout_finds_its_jobs(quotasim):
    quotasim.write("queue.json", json.dumps(cluster_queue("q")))
    quotasim.write("jobs.csv", "name,queue,submit,duration,gpus\na,q,0,1h,1\n")
    done = quotasim("init", "--from", "queue.json", "--from", "jobs.csv", "/dev/stdout")
    assert "trace: jobs.csv" in done.stdout
