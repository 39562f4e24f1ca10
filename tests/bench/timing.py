"""Time whole processes side by side."""

import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

Command = list[str | Path]


@dataclass(frozen=True, order=True)
class Timing:
    seconds: float
    peak_bytes: int
    output: bytes


def time_once(command: Command, database: Path) -> Timing:
    database.unlink(missing_ok=True)
    with tempfile.TemporaryFile() as file:
        began = time.perf_counter()
        process = subprocess.Popen(command, stdout=file, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        file.seek(0)
        output = file.read()
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Timing(seconds, usage.ru_maxrss * 1024, output)


def side_by_side(commands: dict[str, Command], database: Path, rounds: int) -> dict[str, Timing]:
    """Each command's best time. They take turns, so that a busy spell falls on all alike."""
    turns = [{name: time_once(c, database) for name, c in commands.items()} for _ in range(rounds)]
    return {name: min(turn[name] for turn in turns) for name in commands}
