"""What render makes, judged by OpenCV's detector, projection and calibration."""
import json
import pathlib
import subprocess

import numpy as np
import pytest
from render_tools import (BARREL, DARK, PLAIN, centres_of_rows, cv2, project, read_exr,
                          skip_without_opengl, unproject, write, write_profile,
                          write_skinned_sheet)

MODELS = pathlib.Path("/usr/share/assimp/models/glTF2")  # Debian's assimp-testmodels.
RENDER = ("render", "-p", "lens.json")


@pytest.fixture(autouse=True)
def profile(plumbline, tmp_path):
    skip_without_opengl(plumbline)
    write_profile(tmp_path / "lens.json", BARREL)


def test_opencv_finds_the_true_corners_and_the_lens(plumbline, tmp_path):
    lens = {**BARREL, "fx": 600, "fy": 602, "cx": 324, "cy": 234}
    write_profile(tmp_path / "lens.json", lens, 0, (640, 480))
    plumbline(*RENDER, "--fps", 7, "--exposure", 0, "-o", "frames", "--truth", "truth.json")
    board = np.array([[column, row, 0] for row in range(6) for column in range(9)], np.float32)
    views, misses = [], []
    for frame in json.loads((tmp_path / "truth.json").read_text())["frames"]:
        seen = frame["boards"][0]
        camera_from_board = np.linalg.inv(frame["middle"]) @ seen["world_from_board"]
        points = 0.025 * (board - [4, 2.5, 0]) * [1, -1, 1]
        true = project(lens, points @ camera_from_board[:3, :3].T + camera_from_board[:3, 3])
        assert np.abs(np.array(seen["corners"])[:, 2:] - true).max() < 1e-3

        picture = cv2.imread(str(tmp_path / f"frames/frame.{frame['index']:04}.png"), 0)
        found, rough = cv2.findChessboardCorners(picture, (9, 6))
        if found:
            views.append(cv2.cornerSubPix(picture, rough, (7, 7), (-1, -1), (3, 50, 1e-4)))
            misses.extend(np.linalg.norm(views[-1] - true, axis=2).min(axis=1))
    # Most of this is cornerSubPix's own error: the next test holds our detector to 0.05 px.
    assert np.sqrt(np.mean(np.square(misses))) < 0.07
    assert len(views) >= 24

    _, matrix, (coefficients,), _, _ = cv2.calibrateCamera(
        [board] * len(views), views, (640, 480), None, None)
    write_profile(tmp_path / "opencv.json", {
        "model": "brown_conrady", "fx": matrix[0, 0], "fy": matrix[1, 1], "cx": matrix[0, 2],
        "cy": matrix[1, 2], **dict(zip("k1 k2 p1 p2 k3".split(), coefficients))}, 0, (640, 480))
    distance = json.loads(plumbline("profile", "diff", "lens.json", "opencv.json", "--json").stdout)
    assert distance["frame"]["rms_px"] < 0.15


def test_rolling_corners_are_where_the_truth_says(plumbline, tmp_path):
    write_profile(tmp_path / "lens.json", {**BARREL, "fx": 600, "fy": 600, "cx": 320, "cy": 240},
                  size=(640, 480))
    plumbline(*RENDER, "--frames", "20:24", "-o", "f.##.png", "--truth", "truth.json")
    plumbline("detect", "f.##.png", "-o", "corners.json")
    truth, found = (json.loads((tmp_path / f"{name}.json").read_text())["frames"]
                    for name in ("truth", "corners"))
    for true, seen in zip(truth, found, strict=True):
        corners = np.array(true["boards"][0]["corners"])[:, 2:]
        apart = np.array(seen["corners"])[:, None, 2:] - corners
        assert np.sqrt(np.mean(np.sum(apart**2, axis=2).min(axis=1))) < 0.05


def test_the_quick_methods_follow_the_exact_one_through_a_lens(plumbline, tmp_path):
    write(tmp_path / "pole.json", {
        "lighting": DARK,
        "camera": {"keyframes": [
            {"time_s": 0}, {"time_s": 1, "rotation_deg": [0, -60, 0], "position": [2, 0, 0]}]},
        "objects": [{"type": "plane", "size_m": [0.08, 20], "position": [0.9, 0, -3],
                     "unlit": True}]})
    centres = {}
    for method in ("exact", "matrix", "velocity"):
        plumbline(*RENDER, "--scene", "pole.json", "--method", method, "-o", "pole.exr")
        centres[method] = centres_of_rows(read_exr(tmp_path / "pole.exr"))
    assert centres["exact"][0] - centres["exact"][-1] > 10
    for method in ("matrix", "velocity"):
        assert np.sqrt(np.mean((centres[method] - centres["exact"])**2)) < 0.1


def test_a_skinned_gltf_has_true_motion_depth_and_normals(plumbline, tmp_path):
    write_skinned_sheet(tmp_path / "sheet.gltf")
    write(tmp_path / "scene.json", {
        "camera": {"position": [0, 0, 3]},
        "objects": [{"type": "model", "file": "sheet.gltf", "animation": "rise"}]})
    plumbline(*RENDER, "--scene", "scene.json", "--readout", 0, "--frames", "9:10", "-o", "c.png",
              "--motion", "m.exr", "--depth", "z.exr", "--depth-kind", "distance",
              "--normals", "n.exr")
    pixels = np.mgrid[:320, :240].T.reshape(-1, 2)
    points = 3 * unproject(BARREL, pixels)
    step = np.outer((points[:, 0] + 10) / 20, [0, -4 / 30, 0])
    true = np.hstack([project(BARREL, points + side * step) - pixels for side in (-1, 1)])
    assert np.abs(true).min(axis=0)[1] > 3
    assert np.abs(read_exr(tmp_path / "m.exr").reshape(-1, 4) - true).max() < 0.02
    assert np.allclose(read_exr(tmp_path / "z.exr").ravel(), np.linalg.norm(points, axis=1), 1e-4)
    assert np.allclose(read_exr(tmp_path / "n.exr"), [0, 0, 1], atol=1e-3)


def test_a_texture_is_upright_and_keeps_its_colours(plumbline, tmp_path):
    colours = np.uint8([[[200, 30, 30], [30, 200, 30]], [[30, 30, 200], [128, 128, 128]]])
    cv2.imwrite(str(tmp_path / "tiles.png"), colours.repeat(16, 0).repeat(16, 1))
    write(tmp_path / "scene.json", {"camera": {"position": [0, 0, 2]}, "objects": [
        {"type": "plane", "size_m": [2, 2], "texture": "tiles.png", "unlit": True}]})
    plumbline(*RENDER, "--scene", "scene.json", "-o", "out.png")
    picture = cv2.imread(str(tmp_path / "out.png")).astype(int)
    assert np.abs(picture[60::120, 100:221:120] - colours).max() <= 1
    assert "also an input" in plumbline.fails(*RENDER, "--scene", "scene.json", "-o", "tiles.png")


@pytest.mark.skipif(not MODELS.is_dir(), reason="no assimp-testmodels")
def test_outside_models_and_a_missing_texture(plumbline, tmp_path):
    def scene(file):
        return write(tmp_path / "scene.json", {
            "camera": {"position": [0, 0, 3]}, "objects": [{"type": "model", "file": str(file)}]})

    plumbline(*RENDER, "--scene", scene(MODELS / "BoxTextured-glTF-Binary/BoxTextured.glb"),
              "-o", "box.png", "--depth", "z.exr")
    depth = read_exr(tmp_path / "z.exr")
    assert depth[120, 160] == pytest.approx(2.5, 1e-4) and np.isinf(depth[0, 0])
    assert cv2.imread(str(tmp_path / "box.png"))[np.isfinite(depth)].std(axis=0).min() > 15

    for name in ("BoxTextured.gltf", "BoxTextured0.bin"):
        (tmp_path / name).write_bytes((MODELS / "BoxTextured-glTF" / name).read_bytes())
    cause = plumbline.fails(*RENDER, "--scene", scene("BoxTextured.gltf"), "-o", "none.png")
    assert "BoxTextured.gltf" in cause and "CesiumLogoFlat.png is missing" in cause


def test_a_video_and_its_trajectory_share_a_clock(plumbline, tmp_path):
    summary = json.loads(plumbline(
        *RENDER, "--scene", "poles", "--frames", "5:8", "--fps", 25, "--readout-fraction", 0.5,
        "--supersample", 1, "-o", "pan.mp4", "--trajectory", "path.txt", "--truth", "truth.json",
        "--json").stdout)
    assert (summary["frames"], summary["readout_ms"], summary["method"]) == (3, 20, "exact")
    times = subprocess.check_output(
        "ffprobe -v error -show_entries packet=pts_time -of csv=p=0 pan.mp4".split(), cwd=tmp_path)
    assert sorted(map(float, times.split())) == [0, 0.04, 0.08]
    path = np.loadtxt(tmp_path / "path.txt")
    assert (path[0, 0], path[-1, 0], len(path)) == (-0.04, 0.12, 33)
    x, y, z, w = path[16, 4:]
    truth = json.loads((tmp_path / "truth.json").read_text())["frames"][1]
    assert truth["time_s"] == path[16, 0]
    assert truth["middle"][0][2] == pytest.approx(2 * (x * z + y * w), abs=1e-6)


@pytest.mark.parametrize("arguments, status, cause", [
    ("--scene nowhere -o a.png", 1, "board, poles, propeller"),
    ("--scene lens.json -o a.png", 1, "lens.json: image_size is not a known field"),
    ("-o a.xyz", 1, "a.xyz"),
    ("--frames 3 -o a.png", 1, "one image for many frames"),
    ("-o a.mp4 --depth d.####.png", 1, "only EXR"),
    ("-o a.mp4 --truth lens.json", 1, "also an input"),
    ("-o a.exr --depth a.exr", 2, "same file"),
    ("-o a.####.exr --depth a.%04d.exr", 2, "same file"),
    ("-o a.png --readout nan", 2, "--readout"),
    ("-o a.png --frames 0", 2, "--frames"),
    ("-o a.png --camera-blend lerp", 2, "matrix"),
])
def test_refusals(plumbline, arguments, status, cause):
    assert cause in plumbline.fails(*RENDER, *arguments.split(), status=status)


def test_a_profile_without_a_readout_is_global(plumbline, tmp_path):
    write(tmp_path / "lens.json", {"image_size": {"width": 32, "height": 24}, "lens": PLAIN})
    assert "no readout time" in plumbline(*RENDER, "--scene", "poles", "-o", "a.png").stdout


@pytest.mark.parametrize("alpha_mode", ["OPAQUE", "BLEND"])
def test_a_moving_model_leans_from_its_first_line(plumbline, tmp_path, alpha_mode):
    write_profile(tmp_path / "lens.json", {"model": "brown_conrady", "fx": 100, "fy": 100,
                                           "cx": 79.5, "cy": 47.5}, 30, (160, 96))
    numbers = [-.1, -2, 0, .1, -2, 0, -.1, 2, 0, .1, 2, 0, 0, 1, 0, 0, 0, 20, 0, 0]
    np.array(numbers, "<f4").tofile(tmp_path / "pole.bin")
    write(tmp_path / "pole.gltf", {
        "asset": {"version": "2.0"}, "buffers": [{"byteLength": 80, "uri": "pole.bin"}],
        "bufferViews": [{"buffer": 0, "byteLength": 80}], "nodes": [{"mesh": 0}],
        "accessors": [{"bufferView": 0, "byteOffset": offset, "componentType": 5126,
                       "count": count, "type": kind}
                      for offset, count, kind in ((0, 4, "VEC3"), (48, 2, "SCALAR"),
                                                  (56, 2, "VEC3"))],
        "materials": [{"alphaMode": alpha_mode, "emissiveFactor": [1, 1, 1]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5, "material": 0}]}],
        "animations": [{"samplers": [{"input": 1, "output": 2}], "channels": [
            {"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]})
    write(tmp_path / "scene.json", {"camera": {"position": [0, 0, 2]}, "lighting": DARK,
                                    "objects": [{"type": "model", "file": "pole.gltf"}]})
    plumbline(*RENDER, "--scene", "scene.json", "-o", "pole.exr")
    light = cv2.imread(str(tmp_path / "pole.exr"), cv2.IMREAD_UNCHANGED)[..., 0]
    centres = light @ np.arange(160) / light.sum(axis=1)
    # 20 m/s at 2 m is 1000 px/s.
    assert centres == pytest.approx(79.5 + 30 * (np.arange(96) - 47.5) / 96, abs=0.3)
