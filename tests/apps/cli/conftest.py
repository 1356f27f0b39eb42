import os
import shlex
import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Calls `warplife run` in an empty folder, and requires its exit status."""
    program = Path(os.environ["WARPLIFE_BIN"]).resolve() / "warplife"
    monkeypatch.chdir(tmp_path)

    def call(arguments, status=0, **options):
        done = subprocess.run([program, "run", *shlex.split(arguments)], capture_output=True, timeout=120, **options)
        assert done.returncode == status, done.stderr
        return done

    return call
