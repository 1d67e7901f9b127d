"""Damaged footage is named, shows in the exit status, and costs only itself."""
import json
import os
import random
import shutil

import pytest
from footage_tools import ffmpeg, in_folder_with_lenses, pattern, probe, stream  # noqa: F401


def damage(file, at=0.5, length=3000):
    data = bytearray(file.read_bytes())
    start = int(len(data) * at)
    data[start:start + length] = random.Random(1).randbytes(length)
    file.write_bytes(data)


@pytest.mark.parametrize("name, options", [
    ("in.mp4", ""), ("in.mkv", "-cluster_time_limit 400"), ("in.ts", "-c:v libx264"),
    ("in.mov", "-c:v prores"), ("in.avi", "")])
def test_undistort_goes_on_past_damage(plumbline, tmp_path, name, options):
    ffmpeg(f"{pattern(100)} -g 10 {options} {name}")
    damage(tmp_path / name, length=20000 if "prores" in options else 3000)
    result = plumbline("undistort", name, "-p", "ideal.json", "-o", "out.mp4", "--json", status=1)
    assert f"{name}: damaged from about frame" in result.stderr
    assert json.loads(result.stdout)["damage"]
    assert int(stream("out.mp4")["nb_frames"]) >= 80
    assert float(probe("out.mp4")["format"]["duration"]) == pytest.approx(4, abs=0.1)
    plumbline("undistort", name, "-p", "ideal.json", "-o", "start.mp4", "--frames", ":20")


@pytest.fixture
def clip(root, tmp_path):
    shutil.copy(root / "datasets/samples/phone.mp4", tmp_path)
    ffmpeg("-i phone.mp4 -frames:v 200 -g 20 -preset ultrafast -crf 18 clip.mp4")
    return tmp_path / "clip.mp4"


def test_calibrate_leaves_out_a_damaged_stretch_and_a_bad_file(plumbline, clip, tmp_path):
    damage(clip)
    (tmp_path / "empty.mp4").touch()
    result = plumbline("calibrate", "empty.mp4", "clip.mp4", "-o", "lens.json", "--json", status=1)
    empty, damaged = json.loads(result.stdout)["left_out"]
    assert "empty.mp4: the file is empty" in empty and "clip.mp4: damaged" in damaged
    shutter = json.loads((tmp_path / "lens.json").read_text())["rolling_shutter"]
    assert shutter["readout_ms"] == pytest.approx(24, abs=0.2)


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_one_core_gives_the_same_profile(plumbline, clip):
    def calibrate(**options):
        return json.loads(plumbline("calibrate", clip, "-o", "lens.json", "--json",
                                    **options).stdout)
    many = calibrate()
    one = calibrate(preexec_fn=lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]))
    for name, sigma in many["quality"]["sigma"].items():
        assert one["lens"][name] == pytest.approx(many["lens"][name], abs=0.01 * sigma)
