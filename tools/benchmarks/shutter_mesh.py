"""Prints what a frame's own mesh costs, beside its warp, for docs/performance.md."""
import json
import subprocess

JOBS = ("shutter-mesh", "u8x1/linear", "u8x1/cubic", "u8x3/cubic")


def main() -> None:
    output = subprocess.check_output([
        "build/plumbline-bench", "--benchmark_format=json", "--benchmark_min_time=0.1",
        f"--benchmark_filter=^1080p/.*/undistort/({'|'.join(JOBS)})"])
    best_ms = {run["name"]: run["best_ms"] for run in json.loads(output)["benchmarks"]}
    print(f"| 1080p, ms | {' | '.join(JOBS)} |\n{'|---' * (len(JOBS) + 1)}|")
    for lens in "mild", "barrel", "fisheye":
        cells = [f"{best_ms[f'1080p/{lens}/undistort/{job}/real_time']:.2f}" for job in JOBS]
        print(f"| {lens} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
