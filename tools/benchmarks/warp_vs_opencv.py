#!/usr/bin/env python3
"""Times plumbline-bench and OpenCV on the same jobs and cores, and prints Markdown tables.

Run it with a Python that has the OpenCV to compare with. `taskset` limits the cores of both.
"""
import argparse
import collections
import concurrent.futures
import json
import math
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

if "--without-avx512" in sys.argv:  # OpenCV reads these as it loads.
    os.environ.update(OPENCV_CPU_DISABLE="AVX512-SKX,AVX512F", OPENCV_IPP="avx2")

import cv2  # noqa: E402
import numpy as np  # noqa: E402

Array = Any
TYPES = {"u8": np.uint8, "u16": np.uint16, "f32": np.float32}
FILTERS = {"linear": cv2.INTER_LINEAR, "cubic": cv2.INTER_CUBIC, "lanczos": cv2.INTER_LANCZOS4}
THREADS = len(os.sched_getaffinity(0))


def best_ms(call: Callable[[], object], seconds: float) -> float:
    """The quickest of at least two calls."""
    times: list[float] = []
    while len(times) < 2 or sum(times) < seconds:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return 1e3 * min(times)


class OpenCv:
    """OpenCV's way to do each job, for the cameras that plumbline-bench describes."""

    def __init__(self, cameras: dict[str, Any], direction: str, seconds: float) -> None:
        self.seconds = seconds
        self.size = tuple(cameras["size"])
        self.real, self.ideal = (np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1.0]])
                                 for fx, fy, cx, cy in (cameras["real"], cameras["ideal"]))
        k = np.array(cameras["coefficients"], float)
        self.api, self.k = (cv2.fisheye, k) if len(k) == 4 else (cv2, k[[0, 1, 3, 4, 2]])
        floats = self.build(cv2.CV_32FC1) if direction == "undistort" else self.inverse_maps()
        self.maps = [floats, cv2.convertMaps(*floats, cv2.CV_16SC2)]

    def build(self, map_type: int) -> Any:
        return self.api.initUndistortRectifyMap(self.real, self.k, np.eye(3), self.ideal,
                                                self.size, map_type)

    def undistort(self, points: Array) -> Array:
        return self.api.undistortPoints(points.reshape(-1, 1, 2), self.real, self.k, P=self.ideal)

    def inverse_maps(self) -> list[Array]:
        """From every fourth pixel, which is quicker and makes no difference to remap's time."""
        grid = np.stack(np.meshgrid(*(np.arange(1.5, side, 4) for side in self.size)), -1)
        coarse = self.undistort(grid).reshape(grid.shape).astype(np.float32)
        return list(cv2.split(cv2.resize(coarse, self.size)))

    def time(self, job: str) -> tuple[float, float]:
        """Milliseconds for the job, and for a plain copy of its picture."""
        if job == "build":
            return min(best_ms(lambda: self.build(kind), self.seconds)
                       for kind in (cv2.CV_32FC1, cv2.CV_16SC2)), math.nan
        if job == "points":
            points = np.random.default_rng(1).random((10**6, 2)) * self.size
            return best_ms(lambda: self.undistort(points), self.seconds), math.nan
        sample, channels, interpolation = re.split("[x/]", job)
        source = np.full((*self.size[::-1], int(channels)), 60, TYPES[sample])
        output = source.copy()
        remap = min(best_ms(lambda: cv2.remap(source, *maps, FILTERS[interpolation], output),
                            self.seconds) for maps in self.maps)
        parts = [np.array_split(picture, THREADS) for picture in (output, source)]
        with concurrent.futures.ThreadPoolExecutor(THREADS) as pool:
            return remap, best_ms(lambda: list(pool.map(np.copyto, *parts)), self.seconds / 4)


def run_plumbline(options: argparse.Namespace, pattern: str) -> dict[str, Any]:
    command = [options.bench, f"--benchmark_filter={pattern}", "--benchmark_format=json",
               f"--benchmark_min_time={options.seconds}"]
    command += ["--without-avx512"] if options.without_avx512 else []
    report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return {run["name"].removesuffix("/real_time").split("/", 3)[3]: run
            for run in report["benchmarks"]}


def print_summary(results: dict[str, dict[str, list[tuple[float, float, float]]]]) -> None:
    sizes = list(dict.fromkeys(size for row in results.values() for size in row))
    print("\n| Job | " + " | ".join(sizes) + " |\n|---|" + "---|" * len(sizes))
    for job, row in results.items():
        cells = []
        for size in sizes:
            if size not in row:
                cells.append("")
                continue
            ours, theirs, copy = np.array(row[size]).T
            gains = theirs / ours
            near_copy = " †" if (ours / copy)[gains.argmin()] <= 1.5 else ""
            cells.append(f"{np.median(ours):.3g} ms, {np.median(gains):.1f}x "
                         f"({gains.min():.1f}x{near_copy})")
        print(f"| {job} | " + " | ".join(cells) + " |")
    print("\nMedian time and gain over the lenses and directions; the least gain in brackets.\n"
          "† within 1.5x of a plain copy.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bench", default="build/plumbline-bench")
    parser.add_argument("--cases", default="", help="a pattern for SIZE/LENS/DIRECTION")
    parser.add_argument("--jobs", default="points|(u8x[134]|u16x[13]|f32x[14])/(linear|cubic)",
                        help="a pattern for jobs such as u8x3/cubic")
    parser.add_argument("--seconds", type=float, default=0.02, help="for each figure, at least")
    parser.add_argument("--without-avx512", action="store_true", help="for both")
    options = parser.parse_args()
    cv2.setNumThreads(THREADS)
    listed = subprocess.run([options.bench, "--benchmark_list_tests", "--benchmark_filter=/build"],
                            capture_output=True, text=True, check=True).stdout
    print(f"OpenCV {cv2.__version__}, {THREADS} threads, load {os.getloadavg()[0]:.1f}",
          file=sys.stderr)
    results: dict[str, Any] = collections.defaultdict(lambda: collections.defaultdict(list))
    for case in re.findall(r"^(.*)/build", listed, re.MULTILINE):
        if not re.search(options.cases, case):
            continue
        size, _, direction = case.split("/")
        runs = run_plumbline(options, f"^{case}/(build|{options.jobs})")
        peer = OpenCv(json.loads(runs["build"]["label"]), direction, options.seconds)
        for job, run in runs.items():
            if job == "points" and direction == "distort":
                continue
            theirs, copy = peer.time(job)
            results[job][size].append((run["best_ms"], theirs, copy))
            print(f"{case:24}{job:14}{run['best_ms']:8.3f} ms   OpenCV{theirs:8.3f} ms"
                  f"{theirs / run['best_ms']:6.1f}x   copy{copy:7.3f} ms", file=sys.stderr)
    print_summary(results)


if __name__ == "__main__":
    main()
