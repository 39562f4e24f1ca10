"""init writes a scenario that runs, and never loses a file."""

import pytest

TRACE = "job_id,team,submit_time,duration,gpus\n1,vision,0,3600,4\n2,speech,60,1800,2\n"


def test_the_starting_scenario_runs(quotasim):
    assert "quotasim run scenario.yaml" in quotasim("init").stdout
    assert quotasim.json("run", "scenario.yaml")["summary"]["jobs"] > 100


def test_a_file_is_replaced_only_by_force(quotasim):
    quotasim.write("scenario.yaml", "mine")
    assert "--force" in quotasim.refusal("init")
    assert (quotasim.folder / "scenario.yaml").read_text() == "mine"
    quotasim("init", "--force")
    assert "quotas:" in (quotasim.folder / "scenario.yaml").read_text()


@pytest.mark.parametrize("name", ["4-checkpoints", "4", "Checkpoints", "labs/4-checkpoints.yaml"])
def test_a_lab_goes_by_its_number_or_its_words(quotasim, name):
    lab = quotasim.root / "scenarios/labs/4-checkpoints.yaml"
    assert quotasim("init", "--example", name, "-").stdout == lab.read_text()
    assert quotasim("init", "--answer", name).stdout.startswith("# Answer: the price")
    assert not list(quotasim.folder.iterdir())


def test_the_list_has_every_scenario_once(quotasim):
    lines = quotasim("init", "--list").stdout.splitlines()
    listed = [line.split()[0] for line in lines if line.startswith("  ")]
    paths = list((quotasim.root / "scenarios").rglob("*.yaml"))
    assert sorted(listed) == sorted({path.stem for path in paths})


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--example", "pai-same-levl"], 'did you mean "pai-same-level"?'),
        (["--example", "nothing-like-it"], "init --list"),
        (["--answer", "demo"], "not a lab"),
        (["--example", "demo", "--from", "jobs.csv"], "--from"),
        (["--list", "list.txt"], "only print"),
        (["missing/new.yaml"], "folder does not exist"),
        (["--from", "jobs.csv", "--force", "jobs.csv"], "the input itself"),
    ],
)
def test_a_refusal_says_why_and_writes_nothing(quotasim, words, message):
    quotasim.write("jobs.csv", TRACE)
    assert message in quotasim.refusal("init", *words)
    assert [path.read_text() for path in quotasim.folder.iterdir()] == [TRACE]


@pytest.mark.parametrize("path", ["new.yaml", "data/new.yaml", "plans/2026/new.yaml"])
def test_a_derived_scenario_finds_its_trace_from_any_folder(quotasim, path):
    for folder in ("data", "plans/2026"):
        (quotasim.folder / folder).mkdir(parents=True)
    quotasim("init", "--from", quotasim.write("data/jobs.csv", TRACE), path)
    quotasim("run", path)
    assert quotasim.query("SELECT quota FROM jobs ORDER BY submit") == [("vision",), ("speech",)]


def test_a_second_export_without_its_flag_is_not_taken_for_the_scenario(quotasim):
    files = quotasim.write("a.csv", TRACE), quotasim.write("b.csv", TRACE)
    assert "write --from before it" in quotasim.refusal("init", "--from", *files)


def test_force_is_not_advised_for_a_folder(quotasim):
    assert "--force" not in quotasim.refusal("init", ".")
