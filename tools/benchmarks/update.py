"""Runs the benchmarks, and puts what they print into docs/performance.md.

    python tools/benchmarks/update.py [NAME...]

Run it with a Python that has SciPy, pytest and the OpenCV to compare with, on a quiet machine.
"""
import os
import pathlib
import re
import subprocess
import sys

ROOT = pathlib.Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs/performance.md"
# The page holds each one's output between <!-- NAME --> and <!-- end -->.
BENCHMARKS = {
    "commands": "commands.py build/plumbline",
    "library": "build/plumbline-library-bench datasets/samples/phone.mp4",
    "calibrate": "calibration.py command-speed",
    "detect": "calibration.py detect-speed",
    "warp": "warp_vs_opencv.py",
    "warp-avx2": "warp_vs_opencv.py --without-avx512 --jobs u8x[134]/(linear|cubic)",
    "shutter": "shutter_mesh.py",
    "gpu": "build/plumbline-gpu-bench",
    "render": "render.py build/plumbline speed",
    "view": "view.py",
    "footage": "footage.py build/plumbline",
    "st-maps": "convert.py build/plumbline",
}


def output_of(command: str) -> str:
    program, *arguments = command.split()
    script = [sys.executable, f"tools/benchmarks/{program}"]
    return subprocess.run([*(script if program.endswith(".py") else [program]), *arguments],
                          stdout=subprocess.PIPE, text=True, check=True).stdout.strip()


def main(names: list[str]) -> None:
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"no benchmark {', '.join(unknown)}; choose from {', '.join(BENCHMARKS)}")
    os.chdir(ROOT)
    subprocess.run(["cmake", "--preset", "release", "-DPLUMBLINE_BENCHMARKS=ON"], check=True)
    subprocess.run(["cmake", "--build", "--preset", "release", "--target", "benchmarks"],
                   check=True)
    for name in names or BENCHMARKS:
        output = output_of(BENCHMARKS[name])
        print(output, flush=True)
        if "NOT a GPU" in output:
            continue
        block = f"<!-- {name} -->\n{output}\n<!-- end -->"
        before, after = re.split(f"<!-- {name} -->.*?<!-- end -->", PAGE.read_text(), flags=re.S)
        PAGE.write_text(before + block + after)


if __name__ == "__main__":
    main(sys.argv[1:])
