"""Measures how true and how quick `plumbline render` and `plumbline validate` are.

    python3 tools/benchmarks/render.py build/plumbline [accuracy] [speed] [validate]

It needs OpenCV with EXR, and prints tables for docs/render.md and docs/performance.md.
"""
import json
import os
import pathlib
import subprocess
import sys
import tempfile
import time
from typing import Any

import numpy as np
import numpy.typing as npt

os.environ["OPENCV_IO_ENABLE_OPENEXR"] = "1"
import cv2  # noqa: E402

Array = npt.NDArray[np.float64]
PROGRAM = pathlib.Path(sys.argv[1]).resolve()
PINHOLE: dict[str, object] = {"model": "brown_conrady", "fx": 900, "fy": 900, "cx": 633, "cy": 366}
BARREL: dict[str, object] = {**PINHOLE, "k1": -0.25, "k2": 0.09, "k3": -0.012}
METHODS = ("exact", "matrix", "velocity")


def run(arguments: str) -> Any:
    return json.loads(subprocess.run([PROGRAM, *arguments.split(), "--json"], check=False,
                                     capture_output=True).stdout)


def write(name: str, content: object) -> None:
    pathlib.Path(name).write_text(json.dumps(content))


def read(name: str) -> Any:
    return json.loads(pathlib.Path(name).read_text())


def write_profile(name: str, lens: object) -> None:
    write(name, {"image_size": {"width": 1280, "height": 720}, "lens": lens,
                 "rolling_shutter": {"readout_ms": 24}})


def rms(misses: list[Array]) -> float:
    return float(np.sqrt(np.mean(np.concatenate(misses)**2)))


def misses_px(found: Any, frame: Any) -> Array:
    true = np.array(frame["boards"][0]["corners"])[:, 2:]
    return np.array(np.linalg.norm(np.reshape(found, (-1, 1, 2)) - true, axis=2).min(axis=1))


def corner_error(options: str) -> float:
    run(f"render -p lens.json {options} -o board --truth truth.json")
    run("detect board -o corners.json")
    return rms([misses_px(np.array(seen["corners"])[:, 2:], true) for seen, true
                in zip(read("corners.json")["frames"], read("truth.json")["frames"])])


def board() -> None:
    print(f"| Corners from their projection, 24 ms readout | {corner_error('--fps 3'):.3f} px |")
    print(f"| The same, global shutter | {corner_error('--fps 8 --readout 0'):.3f} px |")
    views, misses = [], []
    for frame in read("truth.json")["frames"]:
        picture = cv2.imread(f"board/frame.{frame['index']:04}.png", cv2.IMREAD_GRAYSCALE)
        found, rough = cv2.findChessboardCorners(picture, (9, 6))
        if found:
            views.append(cv2.cornerSubPix(picture, rough, (7, 7), (-1, -1), (3, 50, 1e-4)))
            misses.append(misses_px(views[-1], frame))
    print(f"| The same, by OpenCV's `cornerSubPix` | {rms(misses):.3f} px |")
    grid = np.array([[column, row, 0] for row in range(6) for column in range(9)], np.float32)
    _, matrix, terms, _, _ = cv2.calibrateCamera([grid] * len(views), views, (1280, 720),
                                                 np.eye(3), np.zeros(5))
    (fx, _, cx), (_, fy, cy), _ = matrix
    write_profile("opencv.json", {**PINHOLE, "fx": fx, "fy": fy, "cx": cx, "cy": cy,
                                  **dict(zip(("k1", "k2", "p1", "p2", "k3"), terms.ravel()))})
    error = run("profile diff lens.json opencv.json")["frame"]["rms_px"]
    print(f"| OpenCV's lens from those {len(views)} views, over the frame | {error:.3f} px |")


def pole_centres(options: str, by_rows: bool, keyframes: object) -> Array:
    write("pole.json", {
        "lighting": {"sky": [0, 0, 0], "ground": [0, 0, 0]}, "camera": {"keyframes": keyframes},
        "objects": [{"type": "plane", "size_m": [0.05, 20] if by_rows else [20, 0.05],
                     "position": [0.4, 0.3, -3], "unlit": True}]})
    run(f"render --scene pole.json {options} -o pole.exr")
    light = np.array(cv2.imread("pole.exr", cv2.IMREAD_UNCHANGED)[..., 0], float)
    light = light if by_rows else light.T
    return np.array(light @ np.arange(light.shape[1]) / light.sum(axis=1))


def poles() -> None:
    errors = []
    for direction, step, sign in (("top_to_bottom", [-3, 0, 0], 1), ("left_to_right", [0, 3, 0], 1),
                                  ("bottom_to_top", [-3, 0, 0], -1),
                                  ("right_to_left", [0, 3, 0], -1)):
        for method in METHODS:
            centres = pole_centres(f"-p pinhole.json --direction {direction} --method {method}",
                                   step[1] == 0, [{"time_s": 0}, {"time_s": 1, "position": step}])
            skew = np.polyfit(np.arange(len(centres)) / len(centres), centres, 1)[0]
            errors.append(abs(skew / (sign * 900 * 0.024) - 1))
    print(f"| A pole's skew, worst of 4 directions and 3 methods | {100 * max(errors):.2f}% |")
    pan = [{"time_s": 0}, {"time_s": 1, "rotation_deg": [0, -50, 0], "position": [1, 0, 0]}]
    for samples in (2, 4):
        exact, *others = (pole_centres(f"-p lens.json --supersample {samples} --method {method}",
                                       True, pan) for method in METHODS)
        for method, centres in zip(METHODS[1:], others):
            print(f"| A pole's rows, `{method}` from `exact`, `--supersample {samples}` | "
                  f"{rms([centres - exact]):.3f} px |")
    for method in METHODS[1:]:
        error = corner_error(f"--fps 8 --method {method} --exposure 0")
        print(f"| Corners on the hand-held path, by `{method}` | {error:.3f} px |")


def accuracy() -> None:
    print("| At 1280x720; RMS unless it says otherwise | Error |\n|---|---|")
    board()
    poles()


def speed() -> None:
    print("| Seconds a frame | `exact` | `matrix` | `velocity` |\n|---|---|---|---|")
    for scene in ("board", "poles", "propeller"):
        cells = []
        for method in METHODS:
            start = time.perf_counter()
            run(f"render -p lens.json --scene {scene} --method {method} --frames 8 -o clip.mp4")
            cells.append(f"{(time.perf_counter() - start) / 8:.2f}")
        print(f"| `{scene}` | {' | '.join(cells)} |")


def validate() -> None:
    print("| Camera | Method | Lens, px | Readout |\n|---|---|---|---|")
    start = time.perf_counter()
    cameras = run("validate")["cameras"]
    for camera in cameras:
        for result in camera["runs"]:
            found, true = (profile["rolling_shutter"]["readout_ms"]
                           for profile in (result["recovered"], camera["true"]))
            print(f"| {camera['name']} | `{result['method']}` | {result['lens_error_px']:.3f} | "
                  f"{100 * (found / true - 1):+.2f}% |")
    print(f"\n{(time.perf_counter() - start) / len(cameras):.0f} s for each camera.")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        write_profile("lens.json", BARREL)
        write_profile("pinhole.json", PINHOLE)
        for part in (accuracy, speed, validate):
            if part.__name__ in sys.argv[2:] or len(sys.argv) == 2:
                part()
                print(flush=True)


if __name__ == "__main__":
    main()
