"""What is the same for every command: help, usage errors, colour and output."""

import os
import pty
import re
import subprocess

import pytest


def test_every_command_has_help_that_fits(quotasim):
    listing = quotasim("--help").stdout
    names = re.findall(r"^  (\w+)  ", listing, re.MULTILINE)
    assert {"demo", "run", "waste"} <= set(names)
    for name in names:
        text = quotasim(name, "--help").stdout
        assert text.startswith(f"Usage: quotasim {name}")
        assert max(map(len, text.splitlines())) <= 100, name
    assert quotasim("help", "run").stdout == quotasim("run", "--bad", "-h").stdout
    assert quotasim.refusal() == listing
    assert re.fullmatch(r"quotasim \d+\.\d+\.\d+\n", quotasim("--version").stdout)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("wsate", 'did you mean "waste"?'),
        ("lab.yaml", "try quotasim run lab.yaml"),
        ("--json demo", "a command comes before --json"),
        ("demo --sede 3", "did you mean --seed?"),
        ("demo --seed", "--seed needs a value"),
        ("demo --db --json", "--db needs a value"),
        ("demo --db=", "--db needs a value"),
        ("demo --seed=1-5", "--seed: "),
        ("demo --seed 1 --seed 2", "--seed is given twice"),
        ("demo --json=yes", "--json takes no value"),
        ("demo --set duration", "is not PATH=VALUE"),
        ("demo --no-db --if-version 1", "do not go together"),
        ("demo extra", '"extra" is one word too many'),
        ("demo --set a=1 b=2", "write --set before each of its values"),
        ("init --from a b c", "write --from before each of its values"),
        ("export s.yaml --try a=1", "did you mean --set?"),
        ("init --example 7 --student \ufeffada", "saved on Windows"),
        ("run", "run needs SCENARIO"),
        ("run -- --missing.yaml", "--missing.yaml"),
    ],
)
def test_bad_usage_names_the_mend_and_writes_nothing(quotasim, line, message):
    done = quotasim(*line.split(), status=2)
    assert message in done.stderr
    assert done.stdout == "" and os.listdir(quotasim.folder) == []


def test_a_value_follows_a_space_or_an_equals_sign(quotasim):
    spaced = quotasim.json("demo", "--no-db", "--seed", "5", "--set", "duration=2d")
    assert quotasim.json("demo", "--set=duration=2d", "--seed=5", "--no-db") == spaced
    assert (spaced["seed"], spaced["end"]) == (5, 2 * 86400)


def test_output_that_cannot_be_written_is_a_failure(quotasim):
    with open("/dev/full", "w") as full:
        done = subprocess.run([quotasim.program, "--help"], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 1 and b"cannot write to standard output" in done.stderr


@pytest.mark.parametrize(
    ("settings", "has_colour"), [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)]
)
def test_colour_is_only_for_a_terminal_that_wants_it(quotasim, settings, has_colour):
    screen, line = pty.openpty()
    settings = os.environ | {"NO_COLOR": "", "TERM": "xterm"} | settings
    subprocess.run([quotasim.program, "demo", "--help"], stdout=line, env=settings, check=True)
    os.write(line, b"\0")
    text = b""
    while not text.endswith(b"\0"):
        text += os.read(screen, 4096)
    os.close(line)
    os.close(screen)
    assert (b"\033[" in text) == has_colour
    assert "\033" not in quotasim("demo", "--help").stdout


def test_names_stay_text_in_reports_and_errors(quotasim):
    name = "a\033[2J\"</b> it's"
    quotasim.write("lab.yaml", "quotas: [{name: lab, gpus: 1}]\nworkloads: [{duration: 1h}]")
    assert quotasim.json("run", "lab.yaml", "--name", name)["name"] == name
    assert "a\\x1b[2J" in quotasim("run", "lab.yaml", "--name", name).stdout
    assert "a\\x1b[2J" in quotasim.refusal("waste", "--holder", name)
