"""The installed program and package, used from outside the checkout."""
import json
import shutil
import subprocess

import cv2
import numpy as np
import pytest
from conftest import PROGRAM

LIGHT_PROJECT = """
cmake_minimum_required(VERSION 3.16)
project(robot CXX)
find_package(plumbline 0.1 REQUIRED COMPONENTS undistort)
add_executable(robot robot.cc)
target_link_libraries(robot plumbline::undistort)
"""
LIGHT_PROGRAM = """
#include <plumbline/undistort/warp.h>
int main() { return plumbline::Warp({{8, 6}}, {}).output_size().width == 8 ? 0 : 1; }
"""


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False,
                            **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Moved after installing, since it must not depend on where it is."""
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", PROGRAM.parent, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "second place")


def build(source, prefix, *options):
    run("cmake", "-S", source, "-B", source / "build", "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}",
        *options)
    run("cmake", "--build", source / "build")
    return source / "build"


@pytest.fixture(scope="module")
def examples(prefix, tmp_path_factory):
    source = tmp_path_factory.mktemp("outside") / "examples"
    return build(shutil.copytree(prefix / "share/doc/plumbline/examples", source), prefix)


@pytest.fixture
def lens(prefix, tmp_path):
    run(prefix / "bin/plumbline", "profile", "new", "--size", "640x360", "--focal", 400, "--k1",
        -0.1, "--readout", 30, "-o", tmp_path / "lens.json")
    return np.array([[400, 0, 319.5], [0, 400, 179.5], [0, 0, 1]]), np.array([-0.1, 0, 0, 0])


def test_the_program_uses_its_own_modules(prefix, lens, tmp_path):
    cv2.imwrite(str(tmp_path / "in.tif"), np.full((360, 640), 90, np.uint8))
    run(prefix / "bin/plumbline", "undistort", "in.tif", "-p", "lens.json", "-o", "out.tif",
        cwd=tmp_path)
    assert (cv2.imread(str(tmp_path / "out.tif")) == 90).all()
    assert str(PROGRAM.parent) not in run("readelf", "-d", prefix / "bin/plumbline")
    assert (prefix / "share/plumbline/shaders/lens.glsl").is_file()
    assert (prefix / "share/plumbline/profile.schema.json").is_file()


def test_undistort_needs_nothing_heavy_and_headers_need_only_eigen(prefix, tmp_path):
    headers = [file.relative_to(prefix / "include") for file in prefix.glob("include/**/*.h")]
    (tmp_path / "CMakeLists.txt").write_text(LIGHT_PROJECT)
    (tmp_path / "robot.cc").write_text("".join(f"#include <{header}>\n" for header in headers)
                                       + LIGHT_PROGRAM)
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON"
              for name in ("Ceres", "OpenCV", "PkgConfig")]
    robot = build(tmp_path, prefix, *hidden) / "robot"
    run(robot)
    assert not [name for name in ("ceres", "opencv", "libav") if name in run("ldd", robot)]


def test_a_missing_dependency_is_named(prefix, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(LIGHT_PROJECT.replace("S undistort", "S calib"))
    with pytest.raises(AssertionError, match="calib lacks Ceres::ceres"):
        build(tmp_path, prefix, "-DCMAKE_DISABLE_FIND_PACKAGE_Ceres=ON")


def test_calibrating_from_code(examples, root):
    profile = json.loads(run(examples / "calibrate", root / "datasets/samples/phone.mp4"))
    assert profile["rolling_shutter"]["readout_ms"] == pytest.approx(24, abs=0.2)


def test_a_mat_comes_out_as_from_opencv(examples, lens, tmp_path):
    blobs = np.random.default_rng(1).integers(0, 256, (18, 32, 3), np.uint8)
    picture = cv2.resize(blobs, (640, 360))
    cv2.imwrite(str(tmp_path / "in.png"), picture)
    run(examples / "undistort_mat", "lens.json", "in.png", "out.png", cwd=tmp_path)
    ours = cv2.imread(str(tmp_path / "out.png"))
    assert cv2.absdiff(ours, cv2.undistort(picture, *lens)).max() <= 2


def test_a_bare_window_draws_through_the_exported_lens(examples, prefix, lens, tmp_path):
    run(prefix / "bin/plumbline", "convert", "lens.json", "--to", "glsl", "-o", "camera.glsl",
        cwd=tmp_path)
    run("xvfb-run", "-a", examples / "glsl_window", "camera.glsl", "frame.pgm", cwd=tmp_path)
    pixels = np.dstack(np.meshgrid(np.arange(640.0), np.arange(360.0))).reshape(-1, 1, 2)
    rays = cv2.undistortPointsIter(pixels, *lens, None, None,
                                   (cv2.TERM_CRITERIA_COUNT, 50, 0))[:, 0]
    slide = 4 * 0.030 * (pixels[:, 0, 1] - 179.5) / 360
    light = (np.floor(8 * rays[:, 0] + slide) + np.floor(8 * rays[:, 1])) % 2 == 1
    assert np.mean(light == (cv2.imread(str(tmp_path / "frame.pgm"), 0).ravel() > 128)) > 0.999
