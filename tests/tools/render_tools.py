"""What the tests and the benchmark of rendering share. Geometry here is OpenCV's and SciPy's."""
import base64
import json
import os
import subprocess

import numpy as np
import pytest

os.environ["OPENCV_IO_ENABLE_OPENEXR"] = "1"
import cv2  # noqa: E402

PLAIN = {"model": "brown_conrady", "fx": 300, "fy": 300, "cx": 159.5, "cy": 119.5}
BARREL = {**PLAIN, "fy": 301, "cx": 162, "cy": 117, "k1": -0.25, "k2": 0.07, "p1": 0.001}
DARK = {"sky": [0, 0, 0], "ground": [0, 0, 0]}


def write(path, content):
    path.write_text(json.dumps(content))
    return path


def write_profile(path, lens, readout_ms=24, size=(320, 240), direction="top_to_bottom"):
    return write(path, {"image_size": {"width": size[0], "height": size[1]}, "lens": lens,
                        "rolling_shutter": {"readout_ms": readout_ms, "direction": direction}})


def skip_without_opengl(plumbline):
    write_profile(plumbline.folder / "tiny.json", PLAIN, 0, (8, 8))
    result = subprocess.run([plumbline.path, "render", "-p", "tiny.json", "--scene", "propeller",
                             "-o", "tiny.png"], cwd=plumbline.folder, capture_output=True,
                            check=False)
    if b"no OpenGL" in result.stderr:
        pytest.skip("no OpenGL driver")


def read_exr(path):
    """With its channels as R, G, B and A."""
    image = cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
    return image if image.ndim == 2 else image[..., [2, 1, 0, 3][:image.shape[2]]]


def write_exr(path, image):
    if image.ndim == 3:
        image = np.dstack([image, np.zeros(image.shape[:2])]) if image.shape[2] == 2 else image
        image = image[..., [2, 1, 0, 3][:image.shape[2]]]
    assert cv2.imwrite(str(path), np.ascontiguousarray(image, np.float32))


def intrinsics(lens):
    matrix = np.array([[lens["fx"], 0, lens["cx"]], [0, lens["fy"], lens["cy"]], [0, 0, 1.0]])
    names = "k1 k2 k3 k4" if lens["model"] == "fisheye" else "k1 k2 p1 p2 k3"
    return matrix, np.array([lens.get(name, 0.0) for name in names.split()])


def project(lens, points):
    function = cv2.fisheye.projectPoints if lens["model"] == "fisheye" else cv2.projectPoints
    points = np.ascontiguousarray(points, float).reshape(-1, 1, 3)
    return function(points, np.zeros(3), np.zeros(3), *intrinsics(lens))[0].reshape(-1, 2)


def unproject(lens, pixels):
    """For Brown-Conrady."""
    ideal = cv2.undistortPointsIter(np.array(pixels, float).reshape(-1, 1, 2), *intrinsics(lens),
                                    None, None, (cv2.TERM_CRITERIA_COUNT, 100, 0))
    return np.c_[ideal.reshape(-1, 2), np.ones(len(ideal))]


def centres_of_rows(picture):
    light = picture[..., 0]
    return light @ np.arange(light.shape[1]) / light.sum(axis=1)


def write_skinned_sheet(path):
    """A 20 m sheet at z = 0. Its left edge's joint stands still, and its right edge's rises at
    4 m/s, so that a point's speed grows evenly from left to right."""
    arrays = [("VEC3", 5126, np.float32([[-10, -10, 0], [10, -10, 0], [-10, 10, 0], [10, 10, 0]])),
              ("VEC4", 5121, np.uint8([[0, 1, 0, 0]] * 4)),
              ("VEC4", 5126, np.float32([[1, 0, 0, 0], [0, 1, 0, 0]] * 2)),
              ("SCALAR", 5126, np.float32([0, 1])),
              ("VEC3", 5126, np.float32([[0, 0, 0], [0, 4, 0]]))]
    return write(path, {
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1, 2]}],
        "nodes": [{"mesh": 0, "skin": 0, "translation": [0, 0, 99]}, {}, {}],
        "skins": [{"joints": [1, 2]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2},
                                    "mode": 5}]}],
        "animations": [{"name": "rise", "samplers": [{"input": 3, "output": 4}],
                        "channels": [{"sampler": 0,
                                      "target": {"node": 2, "path": "translation"}}]}],
        "buffers": [{"byteLength": data.nbytes, "uri": "data:application/octet-stream;base64,"
                     + base64.b64encode(data.tobytes()).decode()} for _, _, data in arrays],
        "bufferViews": [{"buffer": i, "byteLength": data.nbytes}
                        for i, (_, _, data) in enumerate(arrays)],
        "accessors": [{"bufferView": i, "type": kind, "componentType": component,
                       "count": len(data)} for i, (kind, component, data) in enumerate(arrays)]})
