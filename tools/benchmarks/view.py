"""Prints the tables of docs/performance.md, by watching the window's pixels on an Xvfb.

    python tools/benchmarks/view.py

It needs the reference data, and what the window's tests need.
"""
import os
import re
import sys
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Callable

from calibration import PROGRAM, ROOT, SHARED, footage, heading, reference, row, run

sys.path.append(str(ROOT / "tests/tools"))
from view_tools import Display, viewing  # noqa: E402


def changes_s(display: Any, is_over: Callable[[float], bool]) -> list[float]:
    """When a line across the picture changed."""
    start, last, times = time.monotonic(), display.screen[300, 550:1000].tobytes(), []
    while not is_over(now := time.monotonic() - start):
        if (line := display.screen[300, 550:1000].tobytes()) != last:
            last = line
            times.append(now)
        time.sleep(0.002)
    return times


def capture(display: Any, program: Any, name: str) -> None:
    with viewing(display, program, footage(name), "--calibrate", "-o", "lens.json") as viewer:
        clip_s = float(run("ffprobe", "-v", "error", "-show_entries", "format=duration", "-of",
                           "csv=p=0", footage(name)))
        times = changes_s(display, lambda elapsed_s: elapsed_s > clip_s - 0.5)
        viewer.until(lambda: re.search(r"\.mp4|\(ended\)", viewer.title()))
        viewer.keys("q")
        status, log = viewer.process.wait(), viewer.log()
    truth = SHARED / f"data/synthetic/{name}.truth.json"
    row(name, re.findall(r"^([A-Z][^.:\n]+)\. ", log, re.MULTILINE)[-1],
        "none" if status else f"{reference('score', truth, 'lens.json')['lens_error_px']:.3f}",
        max(re.findall(r"frames in ([\d.]+) s", log), key=float),
        f"{max(later - earlier for earlier, later in zip(times, times[1:])):.2f}")


def play(display: Any, program: Any, name: str, *arguments: object) -> None:
    with viewing(display, program, *arguments) as viewer:
        viewer.keys(*["Down"] * 5)
        changes_s(display, lambda elapsed_s: elapsed_s > 2)
        rate = len(changes_s(display, lambda elapsed_s: elapsed_s > 4)) / 4
    row(name, f"{rate:.0f}" if rate > 3 else f"{rate:.1f}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        display, program = Display(Path(folder)), SimpleNamespace(path=PROGRAM, folder=Path(folder))
        try:
            heading("Clip", "Last instruction", "Lens error, px", "Longest calibration, s",
                    "Longest wait for a new picture, s")
            for name in ["phone", "webcam", "sideways", "timid"]:
                capture(display, program, name)
            print()
            heading("Playing", "Pictures a second")
            play(display, program, "720p at 30 fps", footage("phone"))
            play(display, program, "1080p at 60 fps", footage("action"))
            play(display, program, "The scene `poles`", "poles")
        finally:
            display.close()


if __name__ == "__main__":
    main()
