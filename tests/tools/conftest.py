"""Fixtures for tests that run the program."""
import json
import os
import pathlib
import runpy
import subprocess

import pytest

ROOT = pathlib.Path(__file__).resolve().parents[2]
PROGRAM = pathlib.Path(os.environ.get("PLUMBLINE", ROOT / "build/plumbline")).resolve()
SHARED = pathlib.Path(os.environ.get("PLUMBLINE_SHARED", ROOT.parent / "shared"))


class Program:
    """Runs plumbline in a test's own folder."""

    path = PROGRAM

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, status=0, text=True, **options):
        result = subprocess.run([PROGRAM, *map(str, arguments)], cwd=self.folder,
                                capture_output=True, text=text, check=False, **options)
        assert result.returncode == status, result.stderr
        return result

    def fails(self, *arguments, status=1, **options):
        """The one-line cause of a run that must fail and leave no file behind."""
        before = set(self.folder.rglob("*"))
        lines = self(*arguments, status=status, **options).stderr.splitlines()
        assert len(lines) == 1, lines
        assert set(self.folder.rglob("*")) == before
        return lines[0]


@pytest.fixture
def plumbline(tmp_path):
    return Program(tmp_path)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "data").is_dir():
        pytest.skip(f"no reference data at {SHARED}")
    return SHARED


@pytest.fixture(scope="session")
def score(shared):
    """The reference data's own scoring of a profile or corners file against its truth."""
    functions = runpy.run_path(str(shared / "bin/score"))
    return lambda *files: functions["score"](*(json.loads(file.read_text()) for file in files))


def pytest_sessionfinish(session, exitstatus):
    """Has CTest list a file as skipped if any of its tests was, since it hides their output."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if exitstatus == 0 and reporter.stats.get("skipped"):
        session.exitstatus = 77
