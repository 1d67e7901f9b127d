"""Times each command, start-up included, on a small input, a usual one, and ten times that.

    python3 tools/benchmarks/commands.py build/plumbline

It needs ffmpeg, and prints tables for docs/performance.md.
"""
import os
import pathlib
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence

SAMPLE = pathlib.Path(__file__).resolve().parents[2] / "datasets/samples/phone.mp4"
SECONDS = (1, 10, 100)
PHOTOS = ("640x360", "5952x3348", "18880x10620")
POINTS = (100, 100_000, 1_000_000)
FAST = "-o out.mp4 --preset ultrafast"


def measure(command: str) -> str:
    """The best time of as many runs as fit in a second, and the peak memory."""
    times: list[float] = []
    while sum(times) < 1:
        start = time.perf_counter()
        process = subprocess.Popen(f"exec ./plumbline {command} >/dev/null 2>log", shell=True)
        _, status, usage = os.wait4(process.pid, 0)
        times.append(time.perf_counter() - start)
        if status != 0:
            sys.exit(f"{command}: {pathlib.Path('log').read_text()}")
    return f"{min(times):.2f} s, {usage.ru_maxrss / 1024:.0f} MiB"


def row(label: str, command: str, sizes: Sequence[object], unit: str) -> None:
    cells = [measure(command.format(size)) for size in sizes]
    print(f"| {label} | {', '.join(map(str, sizes))} {unit} | {' | '.join(cells)} |", flush=True)


def make_inputs() -> None:
    def ffmpeg(*arguments: object) -> None:
        subprocess.run(["ffmpeg", "-v", "error", *map(str, arguments)], check=True)
    for seconds in SECONDS:
        # Encoded afresh, since calibrate would leave out exact repeats.
        ffmpeg("-stream_loop", -1, "-i", SAMPLE, "-t", seconds, "-preset", "superfast", "-g", 97,
               f"{seconds}.mp4")
    for size in PHOTOS:
        ffmpeg("-i", SAMPLE, "-frames:v", 1, "-s", size, "-q:v", 2, f"{size}.jpg")
    for count in POINTS:
        with open(f"{count}.csv", "w") as file:
            file.writelines(f"{i % 1280}.25,{i % 719}.5\n" for i in range(count))
    measure("calibrate 10.mp4 -o lens.json")


def main() -> None:
    make_inputs()
    print("| Command | Sizes | Small | Usual | Ten times |\n|---|---|---|---|---|")
    row("`detect`", "detect {}.mp4 -o corners.json", SECONDS, "s of 720p")
    row("`calibrate`", "calibrate {}.mp4 --force -o new.json", SECONDS, "s of 720p")
    for name in "undistort", "undistort --rolling-shutter", "distort":
        row(f"`{name}`", f"{name} {{}}.mp4 -p lens.json {FAST}", SECONDS, "s of 720p")
    row("`undistort`", "undistort {}.jpg -p lens.json --rescale -o out.jpg", PHOTOS, "JPEG")
    row("`points`", "points undistort -p lens.json < {}.csv", POINTS, "points")
    row("`render`", "render -p lens.json --scene poles --frames {} -o out.mp4", (1, 4, 40),
        "frames")
    print("\n| Command | Any input |\n|---|---|")
    for command in ("--version", "board -o board.pdf", "profile show lens.json",
                    "convert lens.json --to opencv -o lens.yml", "validate -p lens.json"):
        print(f"| `{command}` | {measure(command)} |", flush=True)


if __name__ == "__main__":
    program = pathlib.Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.symlink(program, "plumbline")
        main()
