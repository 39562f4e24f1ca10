"""scripts/check-cycles, on small trees in which each file has one include."""

import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[2] / "scripts" / "check-cycles"


@pytest.mark.parametrize(
    ("includes", "cycle"),
    [
        ("a/x.c>b/x.h b/x.c>a/x.h", "a/ b/"),
        ("a/b/c/x.c>a/b/d/x.h a/b/d/e/x.c>a/b/f/x.h a/b/f/x.c>a/b/c/x.h", "a/b/c/ a/b/d/ a/b/f/"),
        ("a/b/x.c>a/top.h a/top.h>a/c/x.h a/c/x.c>a/b/x.h", "a/b/ a/top a/c/"),
        ("sim/x.c>sim/y.h sim/y.c>sim/x.h", "sim/x sim/y"),
        ("policy/a/x.c>policy/a/y.h policy/a/y.c>policy/a/x.h", "policy/a/x policy/a/y"),
        ("a/b/x.c>a/top.h a/top.c>a/b/x.h", "a/b/ a/top"),
        ("a/b/x.c>a/top.h a/join.c>a/b/x.h", ""),
        ("sim/x.c>sim/x.h sim/x.h>sim/y.h", ""),
    ],
)
def test_a_cycle_fails_and_is_named(tmp_path, includes, cycle):
    for include in includes.split():
        source, header = include.split(">")
        (tmp_path / source).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / source).write_text(f'#include "{header}"\n')
    folders = [folder.name for folder in tmp_path.iterdir()]
    done = subprocess.run(
        [SCRIPT, *folders], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert done.returncode == (1 if cycle else 0)
    assert set(cycle.split()) <= set(done.stderr.split())
