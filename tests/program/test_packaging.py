"""What `make install` and `make deb` give, and that it keeps in step with the program's help."""

import os
import re
import shutil
import subprocess

import pytest


def output(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def make(quotasim, *words):
    """On a copy of the program under test, which make is told not to build again."""
    build = quotasim.folder / "build"
    build.mkdir(exist_ok=True)
    shutil.copy(quotasim.program, build)
    alone = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    settings = [f"BUILD={build}", f"MAKE=make --assume-old={build}/quotasim"]
    output("make", "-C", quotasim.root, *settings, *words, env=alone)


def listed(help_text, title):
    section = help_text.split(f"\n{title}:\n")[1].split("\n\n")[0]
    return re.findall(r"^  (\S+)", section, re.MULTILINE)


def options_by_command(quotasim):
    commands = listed(quotasim("--help").stdout, "Commands")
    assert "run" in commands
    return {name: listed(quotasim(name, "--help").stdout, "Options") for name in commands}


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def test_install_and_uninstall(quotasim):
    stage = quotasim.folder / "a stage"
    prefix = stage / "opt/q"
    (prefix / "bin").mkdir(parents=True)
    (prefix / "bin/other").touch()
    make(quotasim, "install", f"DESTDIR={stage}", "PREFIX=/opt/q")
    assert files_under(prefix) >= {
        "share/man/man1/quotasim.1",
        "share/bash-completion/completions/quotasim",
        "share/quotasim/quotasim.schema.json",
        "share/doc/quotasim/LICENSE",
        "share/doc/quotasim/docs/capacity.md",
    }
    example = prefix / "share/doc/quotasim/scenarios/examples/tpu-slices.yaml"
    output(prefix / "bin/quotasim", "run", example, "--no-db")
    assert os.access(prefix / "bin/quotasim-gather-pai", os.X_OK)
    # The README's commands and links need all of these.
    for folder in ("doc/quotasim/docs", "doc/quotasim/scenarios", "quotasim/scenarios"):
        installed = prefix / "share" / folder
        assert files_under(installed) == files_under(quotasim.root / installed.name)
    make(quotasim, "uninstall", f"DESTDIR={stage}", "PREFIX=/opt/q")
    assert files_under(stage) == {"opt/q/bin/other"}


@pytest.mark.skipif(not shutil.which("dpkg-deb"), reason="needs a system with dpkg")
@pytest.mark.skipif(bool(os.environ.get("SANITIZE")), reason="only a plain build is packed")
def test_the_package_names_its_libraries_and_holds_a_working_program(quotasim):
    make(quotasim, "deb")
    (package,) = quotasim.folder.glob("build/quotasim_*.deb")
    depends = output("dpkg-deb", "--field", package, "Depends")
    assert all(name in depends for name in ("libc6", "libyaml", "libsqlite3", "zlib1g", "tzdata"))
    output("dpkg-deb", "--extract", package, quotasim.folder / "root")
    version = output(quotasim.folder / "root/usr/bin/quotasim", "--version")
    assert (quotasim.folder / "root/usr/share/quotasim/scenarios/exports/slurm/sacct.txt").exists()
    assert version == "quotasim " + output("dpkg-deb", "--field", package, "Version")


def test_the_manual_page_has_every_command_with_its_options(quotasim):
    roff = output(quotasim.root / "packaging/make-manual", quotasim.program)
    command = ["groff", "-man", "-Tascii", "-P-cbou", "-ww", "-rLL=200n"]
    page = subprocess.run(command, input=roff, capture_output=True, text=True, check=True)
    assert page.stderr == ""
    parts = page.stdout.split("\nEXIT STATUS")[0].split("\n   quotasim ")[1:]
    found = {part.split()[0]: re.findall(r"^ {7}(--\S+)", part, re.MULTILINE) for part in parts}
    for name, options in options_by_command(quotasim).items():
        assert [*found.pop(name), "--help"] == options
    assert not found


def complete(quotasim, *words):
    script = """
        source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _quotasim "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; printf '%s\n' "${COMPREPLY[@]}"
    """
    completion = quotasim.root / "packaging/completion.bash"
    offers = output("bash", "-c", script, completion, quotasim.program, *words, cwd=quotasim.folder)
    return [line for line in offers.splitlines() if line]


def test_completion_offers_every_command_and_option(quotasim):
    options = options_by_command(quotasim)
    assert complete(quotasim, "") == [*options, "--help", "--version"]
    assert {name: complete(quotasim, name, "--") for name in options} == options


@pytest.mark.parametrize(
    ("command", "option", "others"), [("export", "--to", []), ("advise", "--for", ["any"])]
)
def test_completion_offers_every_kind_of_site(quotasim, command, option, others):
    message = quotasim.refusal(command, quotasim.root / "scenarios/demo.yaml", option, "zzzz")
    targets = re.split(", | or ", message.strip().split("; use ")[1])
    assert complete(quotasim, command, option, "") == targets + others


def test_the_manual_names_every_command_and_option(quotasim):
    manual = "".join(page.read_text() for page in quotasim.root.glob("docs/*.md"))
    words = set(re.findall(r"[\w-]+", manual))
    table = (quotasim.root / "docs/commands.md").read_text()
    for name, options in options_by_command(quotasim).items():
        assert re.search(rf"^\| [^|]*`{name}\b", table, re.MULTILINE)
        assert set(options) <= words


@pytest.mark.parametrize(
    ("words", "offers"),
    [
        (["ca"], ["calibrate", "calendar"]),
        (["run", ""], ["my lab.yaml", "out"]),
        (["run", "--json", "m"], ["my lab.yaml"]),
        (["run", "--db", "r"], ["runs.db"]),
        (["run", "--db", "=", "r"], ["runs.db"]),
        (["run", "--seed", ""], []),
        (["report", "--csv", ""], ["out"]),
        (["waste", "--scope", "p"], ["project", "pool"]),
        (["waste", "--window", "last_2"], ["last_24h"]),
        (["waste", "--scope", "w"], ["workload"]),
        (["compare", "--by", "q"], ["quota"]),
        (["waste", "--rank", ""], ["idle", "efficiency"]),
        (["init", "--example", "tp"], ["tpu-slices"]),
        (["advise", "--allow", ""], ["unserved", "work", "p95_wait", "evictions"]),
        (["nonsense", ""], []),
    ],
)
def test_completion_offers_files_and_values(quotasim, words, offers):
    (quotasim.folder / "out").mkdir()
    quotasim.write("my lab.yaml", "")
    quotasim.write("runs.db", "")
    assert complete(quotasim, *words) == offers
