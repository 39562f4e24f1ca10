"""quotasim.schema.json has the program's keys and words, and accepts the bundled scenarios."""

import json
import re
from pathlib import Path

import jsonschema
import pytest
import yaml

ROOT = Path(__file__).parents[2]
SCHEMA = json.loads((ROOT / "quotasim.schema.json").read_text())
RULES = {
    name: rule["anyOf"][0] for name, rule in SCHEMA["$defs"]["preemption"]["properties"].items()
}
SCHEDULERS = {
    case["if"]["properties"]["kind"]["enum"][0]: case["then"]
    for case in SCHEMA["$defs"]["scheduler"]["allOf"]
}
DEFINITIONS = (
    SCHEMA["$defs"]
    | {"top": SCHEMA, "lab": SCHEMA["properties"]["lab"]}
    | {"per_gpu": SCHEMA["$defs"]["workload"]["properties"]["per_gpu"]}
    | {f"{name}_rule": rule for name, rule in RULES.items()}
    | {f"{name}_scheduler": keys for name, keys in SCHEDULERS.items()}
)
VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)
SCENARIOS = sorted([*ROOT.glob("scenarios/**/*.yaml"), *ROOT.glob("tests/cases/*/*.yaml")])

BASE = """
pools: [{name: p, nodes: [{gpus: 8}]}]
quotas: [{name: q}]
workloads: [{name: w, duration: 1h}, {name: t, trace: jobs.csv}]
events: [{pool: p, failures: {mtbf: 9d, repair: 1h}}]
"""
# For each mapping in the schema, a setting that puts @ among its keys.
MAPPINGS = {
    "top": "@=1",
    "measure": "measure.@=1",
    "lab": "lab.@=1",
    "per_gpu": "workloads.t.per_gpu.@=1",
    "pool": "pools.p.@=1",
    "node_group": "pools.p.nodes.0.@=1",
    "power": "pools.p.power.@=1",
    "availability": "pools.p.availability.@=1",
    "window": "pools.p.availability.windows.@=1",
    "exception": "pools.p.availability.exceptions.@=1",
    "quota": "quotas.q.@=1",
    "quota_limit": "quotas.q.limits.@=1",
    "preemption": "quotas.q.preemption.@=1",
    "modules": "modules.@=1",
    "module_defaults": "modules.DLC.@=1",
    "workload": "workloads.t.@=1",
    "arrivals": "workloads.w.arrivals.@=1",
    "replicas": "workloads.w.replicas.@=1",
    "hourly_load": "workloads.w.replicas.load.@=1",
    "load_step": "workloads.w.replicas.load=[{@: 1}]",
    "load_file": "workloads.w.replicas.load={file: use.csv, @: 1}",
    "schedule_line": "workloads.w.replicas.schedule.@=1",
    "draw": "workloads.w.gpus.@=1",
    "exponential": "workloads.w.gpus.exponential.@=1",
    "lognormal": "workloads.w.gpus.lognormal.@=1",
    "trace_columns": "workloads.t.columns.@=1",
    "trace_map": "workloads.t.map.@=1",
    "reading": "workloads.w.utilization.@=1",
    "step": "workloads.w.utilization=[{@: 1}]",
    "series": "workloads.w.utilization={file: use.csv, @: 1}",
    "series_columns": "workloads.w.utilization={file: use.csv, columns: {@: 1}}",
    "event": "events={@: 1}",
    "failures": "events.0.failures.@=1",
    **{f"{name}_rule": f"quotas.q.preemption.{name}.@=1" for name in RULES},
    **{f"{name}_scheduler": f"scheduler={{kind: {name}, @: 1}}" for name in SCHEDULERS},
}
# The program's message also lists the key that makes a reading or a load come from a file.
ALSO_OFFERED = {"reading": {"file"}, "hourly_load": {"file"}}
# For each choice of words, where it stands in the schema, and a setting that puts @ there.
WORDS = {
    "native_scheduler/victim_order": "scheduler.victim_order=@",
    "pool/type": "pools.p.type=@",
    "job_keys/spot": "workloads.w.spot=@",
    "job_keys/on_preempt": "workloads.w.on_preempt=@",
    "workload/format": "workloads.t.format=@",
    "workload/date_order": "workloads.t.date_order=@",
    "workload/decimal_mark": "workloads.t.decimal_mark=@",
    "workload/growth": "workloads.t.growth=@",
    "workload/runs": "workloads.t.runs=@",
    "series/format": "workloads.w.utilization={file: use.csv, format: @}",
    "series/unit": "workloads.w.utilization={file: use.csv, unit: @}",
    "series/align": "workloads.w.utilization={file: use.csv, align: @}",
}


class Loader(yaml.SafeLoader):
    """Dates stay text, as they do for an editor."""


Loader.add_constructor("tag:yaml.org,2002:timestamp", Loader.construct_scalar)


def offered(quotasim, setting):
    """The keys or words that the program lists when it is given one that it does not know."""
    quotasim.write("jobs.csv", "submit,gpus,duration\n0,1,60\n")
    quotasim.write("use.csv", "time,gpu\n0,1\n60,1\n")
    setting = setting.replace("@", "zzzzzzzz")
    message = quotasim.refusal("check", quotasim.write("s.yaml", BASE), "--set", setting)
    return set(re.split(", | or ", re.search("(?:keys here are|is not one of) (.*)", message)[1]))


def test_the_schema_is_one_and_all_its_mappings_are_checked():
    VALIDATOR.check_schema(SCHEMA)
    closed = {name for name, node in DEFINITIONS.items() if "additionalProperties" in node}
    assert closed == set(MAPPINGS)


@pytest.mark.parametrize("name", MAPPINGS)
def test_keys(quotasim, name):
    keys = set(DEFINITIONS[name]["properties"]) | ALSO_OFFERED.get(name, set())
    assert offered(quotasim, MAPPINGS[name]) == keys


@pytest.mark.parametrize("path", WORDS)
def test_words(quotasim, path):
    name, key = path.split("/")
    node = DEFINITIONS[name]["properties"][key]
    words = set(node.get("anyOf", [node])[0]["enum"])
    assert offered(quotasim, WORDS[path]) == words


def test_queues(quotasim):
    names = {choice["enum"][0] for choice in DEFINITIONS["queue"]["anyOf"]}
    assert offered(quotasim, "quotas.q.queue=@") == names


@pytest.mark.parametrize(
    ("keys", "is_valid"),
    [
        ("", True),
        ("aging: 1m", True),
        ("kind: native, aging: 1m", True),
        ("kind: nativ", False),
        ("agng: 1m", False),
        ("kind: native, victim_order: oldest", False),
    ],
)
def test_the_schema_and_the_program_agree_on_a_scheduler(quotasim, keys, is_valid):
    text = f"scheduler: {{{keys}}}\nquotas: [{{name: q, gpus: 1}}]\nworkloads: [{{duration: 1h}}]"
    assert VALIDATOR.is_valid(yaml.load(text, Loader)) == is_valid
    quotasim("check", quotasim.write("s.yaml", text), status=0 if is_valid else 2)


def keys_under(node):
    if isinstance(node, dict):
        yield from node.get("properties", [])
        node = list(node.values())
    for child in node if isinstance(node, list) else []:
        yield from keys_under(child)


def test_the_manual_names_every_key():
    manual = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
    code = " ".join(re.findall(r"```.*?```|`[^`]+`", manual, re.DOTALL))
    keys = set(keys_under(SCHEMA))
    assert "victim_priority" in keys
    assert keys - set(re.findall(r"\w+", code)) == set()


def test_bundled_scenarios_are_valid():
    faults = {
        (file.name, error.json_path)
        for file in SCENARIOS
        if file.name != "error-misspelt-key.yaml"
        for error in VALIDATOR.iter_errors(yaml.load(file.read_text(), Loader))
    }
    assert SCENARIOS
    assert faults == set()


@pytest.mark.parametrize(
    "keys", ["priorty: 3", "priority: 10", "gpus: {unifrom: [1, 2]}", "where: {a: b}"]
)
def test_a_bad_job_is_not_valid(keys):
    assert not VALIDATOR.is_valid(yaml.load(f"workloads: [{{duration: 1h, {keys}}}]", Loader))
