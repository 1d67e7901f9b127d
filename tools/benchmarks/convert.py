"""Times `plumbline convert` on ST maps, side by side with OpenCV.

    python3 tools/benchmarks/convert.py build/plumbline

Run it with the Python whose OpenCV is the peer. It prints a table for docs/performance.md.
"""
import functools
import os
import pathlib
import sys
import tempfile

import cv2
import numpy as np

from footage import fastest, run


def with_opencv(direction: str, width: int, height: int) -> None:
    camera = np.array([[0.6 * width, 0, (width - 1) / 2], [0, 0.6 * width, (height - 1) / 2],
                       [0, 0, 1]])
    make = (cv2.initUndistortRectifyMap if direction == "undistort"
            else cv2.initInverseRectificationMap)
    x, y = make(camera, np.array([-0.2, 0.05, 0.001, 0]), np.eye(3), camera, (width, height),
                cv2.CV_32FC1)
    st_map = cv2.merge([np.ones_like(x), 1 - (y + 0.5) / height, (x + 0.5) / width])
    cv2.imwrite("peer.exr", st_map, [cv2.IMWRITE_EXR_COMPRESSION, cv2.IMWRITE_EXR_COMPRESSION_NO])


def main(program: pathlib.Path) -> None:
    print(f"| ST map | Plumbline | OpenCV {cv2.__version__} | Speed-up |\n|---|---|---|---|")
    for width, height in [(1920, 1080), (3840, 2160)]:
        run(f"{program} profile new --size {width}x{height} --focal {0.6 * width} --k1 -0.2 "
            "--k2 0.05 --p1 0.001 -o lens.json")
        for direction in ["undistort", "distort"]:
            command = f"{program} convert lens.json --to stmap-{direction} --framing same -o a.exr"
            ours, peer = fastest([functools.partial(run, command),
                                  functools.partial(with_opencv, direction, width, height)], 5)
            print(f"| {direction}, {width}x{height} | {ours:.2f} s | {peer:.2f} s "
                  f"| {peer / ours:.1f}x |")


if __name__ == "__main__":
    os.environ["OPENCV_IO_ENABLE_OPENEXR"] = "1"
    plumbline = pathlib.Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(plumbline)
