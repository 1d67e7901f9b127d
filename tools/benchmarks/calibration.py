"""Prints the tables of docs/performance.md and docs/calibration.md, from the reference data.

    python tools/benchmarks/calibration.py accuracy|halves|detect-speed|command-speed

Run it with a Python that has SciPy and the OpenCV to compare with. detect-speed needs
build/plumbline-detect-bench.
"""
import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / "build/plumbline"
SHARED = Path(os.environ.get("PLUMBLINE_SHARED", ROOT.parent / "shared"))
CLIPS = {"phone": "9x6", "webcam": "8x6", "action": "11x8", "global": "10x7", "sideways": "9x6"}
PHOTOS = {"udacity-gopro": "8x6", "phone-iphone": "7x7"}
HALVED = ["opencv-left", "udacity-carnd", "udacity-gopro", "c920", "picam-640", "phone-iphone"]


def run(*command: object) -> str:
    return subprocess.check_output([str(word) for word in command], text=True,
                                   stderr=subprocess.DEVNULL)


def reference(tool: str, *arguments: object) -> Any:
    return json.loads(run(sys.executable, SHARED / "bin" / tool, *arguments))


def footage(name: str) -> Path:
    places = [f"synthetic/{name}.mp4", f"synthetic/{name}", f"real/{name}"]
    return next(path for place in places if (path := SHARED / "data" / place).exists())


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    row(*cells)
    row(*["---"] * len(cells))


def accuracy() -> None:
    heading("Footage", "Recall", "Corner RMS, px", "Lens error, px", "True readout, ms",
            "Measured, ms", "Verdict")
    for name in [*CLIPS, "stills", "bent", "dropped", "stabilised", "timid"]:
        truth = SHARED / f"data/synthetic/{name}.truth.json"
        run(PROGRAM, "detect", footage(name), "-o", "corners.json")
        corners = reference("score", truth, "corners.json")
        profile = json.loads(
            run(PROGRAM, "calibrate", "corners.json", "--force", "--json", "-o", "lens.json"))
        result = reference("score", truth, "lens.json")
        readout, quality = profile["rolling_shutter"]["status"], profile["quality"]
        if readout == "measured":
            readout = f"{result['readout_ms']:.3f} ± {result['readout_sigma_ms']:.3f}"
        row(name, f"{corners['recall']:.3f}", f"{corners['rms_px']:.3f}",
            f"{result['lens_error_px']:.3f}", result["true_readout_ms"] or "none", readout,
            ", ".join([quality["verdict"], *(f"`{f['code']}`" for f in quality["findings"])]))


def halves() -> None:
    heading("Photos", "Disagreement, px", "Focal lengths, px")
    for name in HALVED:
        run(PROGRAM, "detect", footage(name), "-o", "corners.json")
        corners = json.loads(Path("corners.json").read_text())
        focals = []
        for half in (0, 1):
            Path("half.json").write_text(
                json.dumps({**corners, "frames": corners["frames"][half::2]}))
            profile = json.loads(
                run(PROGRAM, "calibrate", "half.json", "--force", "--json", "-o", f"{half}.json"))
            focals.append(f"{profile['lens']['fx']:.1f} ± {profile['quality']['sigma']['fx']:.1f}")
        row(name, f"{reference('score', '0.json', '1.json')['disagreement_px']:.2f}",
            " and ".join(focals))


def detect_speed() -> None:
    """On every tenth frame of the clips, since OpenCV takes minutes over all of them."""
    heading("Footage", "OpenCV, ms", "Plumbline on 1 thread, ms", "On all, ms", "Gain")
    gains = []
    for name, board in {**CLIPS, **PHOTOS}.items():
        frames = footage(name)
        if name in CLIPS:
            Path(name).mkdir()
            run("ffmpeg", "-i", frames, "-vf", "framestep=10", f"{name}/%03d.pgm")
            frames = Path(name)
        theirs = reference("peer", frames, board, "peer", "--views", 5)["detect_ms_per_frame"]
        alone, together = map(float, run(ROOT / "build/plumbline-detect-bench", frames).split())
        gains.append(theirs / together)
        row(name, f"{theirs:.1f}", f"{alone:.2f}", f"{together:.2f}", f"{gains[-1]:.0f}x")
    print(f"\nGeometric mean: {statistics.geometric_mean(gains):.0f}x")


def command_speed() -> None:
    heading("Clip", "OpenCV, s", "Its lens error, px", "Plumbline, s", "Gain")
    gains = []
    for name, board in CLIPS.items():
        start = time.perf_counter()
        reference("peer", footage(name), board, "peer",
                  "--solver", "fisheye" if name == "action" else "opencv")
        theirs = time.perf_counter() - start
        run(PROGRAM, "calibrate", footage(name), "-o", "lens.json")
        ours = time.perf_counter() - start - theirs
        result = reference("score", SHARED / f"data/synthetic/{name}.truth.json",
                           "peer.profile.json")
        gains.append(theirs / ours)
        row(name, f"{theirs:.1f}", f"{result['lens_error_px']:.2f}", f"{ours:.2f}",
            f"{gains[-1]:.0f}x")
    print(f"\nGeometric mean: {statistics.geometric_mean(gains):.0f}x")


if __name__ == "__main__":
    tables = {"accuracy": accuracy, "halves": halves, "detect-speed": detect_speed,
              "command-speed": command_speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    table = tables[parser.parse_args().table]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        table()
