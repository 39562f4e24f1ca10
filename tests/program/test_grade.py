"""Each student's own lab, and its marks. LAB_STUDENTS=500 tries more students than usual."""

import csv
import io
import os
import re
from pathlib import Path

import pytest
import yaml

LABS = sorted(path.stem for path in (Path(__file__).parents[2] / "scenarios/labs").glob("*.yaml"))
STUDENTS = [f"s{1000 + number}" for number in range(int(os.environ.get("LAB_STUDENTS", "8")))]
BLANK = re.compile(r"- (\S+) == \?")


def sheet(quotasim, lab, student):
    return quotasim("init", "--example", lab, "--student", student, "-").stdout


def answers(quotasim, text):
    """The right values, by "FIGURE" or "VARIANT FIGURE", in the order of the file."""
    probe = BLANK.sub(r"- \1 >= 0", text.replace("outcome == ?", "outcome == rejected"))
    quotasim.write("probe.yaml", probe)
    found = {}
    for name in ["", *yaml.safe_load(text)["variants"]]:
        variant = ["--variant", name] if name else []
        for goal in quotasim.json("run", "probe.yaml", "--no-db", *variant)["goals"]:
            found[f"{name} {goal['goal'].split()[0]}".strip()] = goal["value"]
    return found


def filled(text, values):
    pending = iter(values)
    return BLANK.sub(lambda blank: f"- {blank[1]} == {next(pending)}", text)


def marks(quotasim, *texts):
    names = [quotasim.write(f"{number}.yaml", text) for number, text in enumerate(texts)]
    return quotasim.json("grade", *names)["results"]


def jobs_of(text):
    """Each job's submit, duration and end without a wait, in seconds, and its GPUs."""

    def seconds(value):
        parts = re.findall(r"(\d+)([dhm])", str(value))
        return sum(int(n) * {"d": 86400, "h": 3600, "m": 60}[unit] for n, unit in parts)

    jobs = {job["name"]: job for job in yaml.safe_load(text)["workloads"]}
    for job in jobs.values():
        job["at"], job["for"] = seconds(job.get("submit", 0)), seconds(job["duration"])
        job["end"] = job["at"] + job["for"]
    return jobs


# What each lab is there to show, as claims about the answers `a` and the jobs `j`.
POINTS = {
    "1-quota-tree": lambda a, j: [
        a["jobs.segment.first_start"] == j["detect"]["end"],
        a["jobs.transcribe.wait"] > 0,
        a["jobs.giant.outcome"] == "rejected",
        a["vision-borrows jobs.segment.finish"] == j["segment"]["for"],
        a["vision-borrows jobs.shared.wait"] > 0,
    ],
    "2-same-level": lambda a, j: [
        a["jobs.newer.finish"] == j["fix-2"]["end"] + j["newer"]["for"],
        a["jobs.routine.wait"] == j["index"]["end"] - j["routine"]["at"],
        a["wider jobs.newer.finish"] == j["newer"]["end"],
        a["wider lost_gpu_hours"] > a["lost_gpu_hours"] > 0,
        a["big-fix jobs.fix-2.first_start"] == j["fix-1"]["end"],
    ],
    "3-child-level": lambda a, j: [
        a["jobs.notebook.finish"] == j["chat"]["at"],
        a["downtime"] == j["search"]["end"] - j["rank"]["at"],
        a["spare-notebooks downtime"] == j["search"]["for"],
        a["jobs.train.finish"] > j["train"]["end"],
        a["any-priority jobs.paper.finish"] > j["paper"]["end"],
    ],
    "4-checkpoints": lambda a, j: [
        a["lost_gpu_hours"] > 0,
        a["never jobs.train.finish"] > a["jobs.train.finish"] > a["every-10m jobs.train.finish"],
        a["slow-every-10m jobs.train.finish"] > a["every-10m jobs.train.finish"],
    ],
    "5-head-of-line": lambda a, j: [
        a["jobs.wide.wait"] == j["second"]["end"] - j["wide"]["at"],
        a["jobs.short.first_start"] == j["second"]["end"],
        a["best-effort jobs.wide.wait"] == j["first"]["end"] - j["wide"]["at"],
        a["backfill jobs.long.first_start"] == j["short"]["end"] < a["jobs.long.first_start"],
        a["two-workers jobs.wide.finish"] == j["wide"]["end"],
    ],
    "6-idle-notebooks": lambda a, j: [
        a["quotas.steady.idle_gpu_hours"] < a["quotas.pulsed.idle_gpu_hours"],
        a["long-timeout stopped"] == 1,
        6 * 3600 < a["short-timeout jobs.tuning.finish"] < 8 * 3600,
    ],
    "7-borrowing": lambda a, j: [
        a["lend jobs.decode.wait"] == j["trial"]["end"] - j["decode"]["at"],
        a["reclaim jobs.trial-4.finish"] < a["jobs.trial-4.finish"] == 2 * j["trial"]["for"],
        a["reclaim lost_gpu_hours"] == j["decode"]["gpus"] * j["decode"]["at"] / 3600,
        a["grace jobs.decode.finish"] > j["decode"]["end"],
    ],
    "8-fair-share": lambda a, j: [
        a["jobs.decode-1.wait"] == j["trial"]["end"] - j["decode"]["at"],
        a["first-come quotas.speech.never_started"] > a["quotas.speech.never_started"],
        a["equal-weights quotas.speech.never_started"] < a["quotas.speech.never_started"],
        a["evict lost_gpu_hours"]
        == (j["decode"]["count"] - a["quotas.speech.never_started"]) * j["decode"]["at"] / 3600,
    ],
    "9-starved-gang": lambda a, j: [
        a["jobs.gang.wait"] > a["reserve jobs.gang.wait"] > a["fifo jobs.gang.wait"],
        a["fifo jobs.quick.finish"] > a["backfill jobs.quick.finish"] == j["quick"]["end"],
        a["backfill jobs.small-2.wait"] > 0,
    ],
    "10-three-schedulers": lambda a, j: [
        a["jobs.wide.first_start"] == j["long"]["end"],
        a["jobs.short.finish"] == j["short"]["end"],
        a["kueue jobs.long.first_start"] == j["long"]["at"],
        a["kueue jobs.short.finish"] == j["long"]["end"] + j["wide"]["for"] + j["short"]["for"],
        a["slurm jobs.wide.first_start"] == j["first"]["end"],
        a["slurm jobs.long.first_start"] == j["first"]["end"] + j["wide"]["for"],
    ],
}


@pytest.mark.many_runs
@pytest.mark.parametrize("lab", LABS)
def test_every_students_lab_makes_its_point_with_answers_of_their_own(quotasim, lab):
    texts = [sheet(quotasim, lab, student) for student in STUDENTS]
    keys = [answers(quotasim, text) for text in texts]
    for text, key in zip(texts, keys, strict=True):
        assert all(POINTS[lab](key, jobs_of(text))), (text, key)
        # A time is whole minutes, and any other number is whole quarters.
        numbers = [value for value in key.values() if not isinstance(value, str)]
        assert all(value * 4 % 1 == 0 and (value < 1400 or value % 60 == 0) for value in numbers)

    own = marks(
        quotasim, *(filled(text, key.values()) for text, key in zip(texts, keys, strict=True))
    )
    assert all(one["right"] == one["questions"] == len(keys[0]) for one in own)
    assert not any(one["note"] for one in own)
    neighbours = zip(texts, keys[1:], strict=False)
    copied = marks(quotasim, *(filled(text, key.values()) for text, key in neighbours))
    assert sum(one["right"] for one in copied) < 0.4 * sum(one["questions"] for one in copied)


@pytest.mark.parametrize("lab", LABS)
def test_a_blank_lab_runs_and_earns_nothing(quotasim, lab):
    quotasim("init", "--example", lab, "--student", "007")
    assert quotasim.json("run", f"{lab}.yaml", "--no-db")["summary"]["jobs"] > 0
    quotasim("check", f"{lab}.yaml")
    (result,) = quotasim.json("grade", f"{lab}.yaml")["results"]
    assert (result["student"], result["lab"], result["right"]) == ("007", lab, 0)
    assert result["questions"] == len(result["missed"]) == 6 - (lab == "4-checkpoints")


def test_a_students_numbers_never_change(quotasim):
    """A lab that was handed out must be marked alike by every later release."""
    keys = {lab: list(answers(quotasim, sheet(quotasim, lab, "ada")).values()) for lab in LABS}
    assert keys == yaml.safe_load((Path(__file__).parent / "lab_answers.yaml").read_text())


@pytest.fixture
def paper(quotasim):
    text = sheet(quotasim, "borrowing", "ada")
    return text, list(answers(quotasim, text).values())


def test_an_edited_scenario_earns_nothing(quotasim, paper):
    text, key = paper
    edited = re.sub(r"(submit: \S+, duration: )\w+", r"\g<1>7m", text).replace("0, dur", "3m, dur")
    for_the_edit = filled(edited, answers(quotasim, edited).values())
    cheat, honest = marks(quotasim, for_the_edit, filled(edited, key))
    assert (cheat["right"], cheat["answered"], honest["right"]) == (0, 6, 6)
    assert "edited" in cheat["note"]


def test_only_one_exact_answer_to_each_question_counts(quotasim, paper):
    text, key = paper
    deleted = re.sub(r" *(expect:|- \S+ == \?)\n", "", text)
    bounds = BLANK.sub(r"- \1 >= 0", text)
    others = BLANK.sub("- preemptions >= 0", text)
    hedged = re.sub(r"( *- \S+ ==).*\n", r"\g<0>\1 1\n", filled(text, key))
    results = marks(quotasim, deleted, bounds, others, hedged)
    assert [(one["questions"], one["right"]) for one in results] == [(6, 0)] * 4


def test_a_slip_costs_only_its_own_question(quotasim, paper):
    text, key = paper
    spelt = [f"{key[0] // 60} min", "soon", *key[2:]]
    (result,) = marks(quotasim, filled(text, spelt).replace(" == ", "==").replace("\n", "\r\n"))
    assert (result["right"], result["missed"]) == (5, ["lend: jobs.decode.wait"])
    assert "cannot be read (jobs.decode.wait==soon)" in result["note"]


def test_no_break_spaces_are_read_as_run_reads_them(quotasim, paper):
    text, key = paper
    (result,) = marks(quotasim, filled(text, key).replace(" - ", "\u00a0- "))
    assert (result["right"], result["note"]) == (6, None)


def test_a_copied_file_is_noticed(quotasim, paper):
    first, second = marks(quotasim, paper[0], paper[0])
    assert (first["note"], second["note"]) == ("1.yaml has the same id", "0.yaml has the same id")


def test_a_file_that_cannot_be_marked_gets_a_row(quotasim, paper):
    laughs = "".join(f"k{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
    broken = {
        "empty.yaml": ("", "has no `lab`"),
        "plain.yaml": (quotasim("init", "--example", "1", "-").stdout, "--student ID"),
        "syntax.yaml": (paper[0] + "  - [", "syntax.yaml:"),
        "unknown.yaml": ("lab: {name: demo, student: a}", "no lab of this name"),
        "escape.yaml": ('lab: {name: "1", student: "\\e[2J"}', "printable"),
        "list.yaml": ("lab: {name: [1], student: {a: b}}", "has no `lab`"),
        "deep.yaml": ("[" * 5000, "deep.yaml:"),
        "laughs.yaml": ("k0: &a0 x\n" + laughs, "laughs.yaml:"),
        "large.yaml": ("#" * 300_000, "large.yaml"),
        "binary.yaml": ("\0\1\2\0\0", "binary.yaml"),
    }
    for name, (text, _) in broken.items():
        quotasim.write(name, text)
    os.mkfifo(quotasim.folder / "pipe")
    broken |= {"pipe": ("", "plain file"), ".": ("", "plain file"), "absent": ("", "absent")}
    good = quotasim.write("good.yaml", filled(*paper))
    *rows, last = quotasim.json("grade", *broken, good, status=2)["results"]
    assert last["right"] == 6
    for row, (name, (_, cause)) in zip(rows, broken.items(), strict=True):
        assert (row["file"], row["student"], row["right"]) == (name, None, 0)
        assert cause in row["note"]


def test_nothing_that_a_file_names_is_opened(quotasim, paper):
    os.mkfifo(quotasim.folder / "pipe")
    text = filled(*paper).replace("workloads:\n", "workloads:\n  - {trace: pipe}\n")
    assert marks(quotasim, text)[0]["right"] == 6


@pytest.mark.parametrize("student", ['=1+"2"', "Zoë 李", "a: b # c", "${x}", "null", "1e3"])
def test_any_printable_id_stays_text(quotasim, student):
    name = quotasim.write("lab.yaml", sheet(quotasim, "1", student))
    assert student in quotasim("grade", name).stdout
    (row,) = csv.DictReader(io.StringIO(quotasim("grade", name, "--csv").stdout))
    assert row["student"] == ("'" + student if student[0] == "=" else student)
    assert (row["questions"], row["right"], row["note"]) == ("6", "0", "")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["init", "--student", "a"], "only with --example"),
        (["init", "--answer", "1", "--student", "a"], "only with --example"),
        (["init", "--example", "demo", "--student", "a"], "not a lab"),
        (["init", "--example", "1", "--student", "a\nb"], "printable"),
        (["init", "--example", "1", "--student", "a "], "no space"),
        (["grade", "a.yaml", "--csv", "--json"], "--csv"),
    ],
)
def test_a_refusal_says_why(quotasim, words, message):
    assert message in quotasim.refusal(*words)
