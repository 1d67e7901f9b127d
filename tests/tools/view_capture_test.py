"""Guided capture, from clips played in real time and from a simulated Video4Linux camera."""
import json
import re
import signal
import subprocess

import numpy as np
import pytest

from view_tools import display_fixture, shows_a_problem, view_fixture  # noqa: F401

AMBER = (255, 184, 56)
STAGE = np.s_[90:720, :1045]


def instructions(viewer):
    return re.findall(r"^([A-Z][^.:\n]+)\. ", viewer.log(), re.MULTILINE)


def frame_times(video):
    listing = subprocess.run(
        ["ffprobe", "-v", "error", "-show_entries", "packet=pts_time", "-of", "csv=p=0", video],
        capture_output=True, text=True, check=True).stdout
    return np.sort([float(time) for time in listing.split()])


@pytest.fixture
def sample(root):
    return root / "datasets/samples/phone.mp4"


@pytest.fixture
def camera(plumbline, sample):
    """The environment in which /dev/zero is a camera that films a part of the sample clip."""
    frames = plumbline.folder / "frames.raw"
    subprocess.run(["ffmpeg", "-v", "error", "-i", sample, "-frames", "120", "-vf",
                    "crop=960:720,scale=640:480,format=gray", "-f", "rawvideo", frames], check=True)
    yield {"LD_PRELOAD": str(plumbline.path.parent / "tests/tools/libmock_camera.so"),
           "CAMERA_FRAMES": str(frames), "CAMERA_UNPLUGGED": str(plumbline.folder / "unplugged")}
    frames.unlink()


def test_phone_ends_near_the_truth(view, plumbline, shared, score):
    viewer = view(shared / "data/synthetic/phone.mp4", "--calibrate", "-o", "lens.json")
    viewer.until_title("phone.mp4")
    viewer.press_close_button()
    assert "Verdict        good" in viewer.ends()
    scores = score(shared / "data/synthetic/phone.truth.json", plumbline.folder / "lens.json")
    assert scores["lens_error_px"] < 0.15
    assert scores["readout_ms"] == pytest.approx(24, abs=0.2)


def test_timid_is_asked_for_tilt_to_the_end(view, plumbline, shared):
    viewer = view(shared / "data/synthetic/timid.mp4", "--calibrate", "-o", "lens.json")
    viewer.until_title("Tilt the board (ended)")

    def has_corners_and_coverage(screen):
        stage = screen[STAGE].astype(int)
        tinted = stage[..., 1] > stage[..., 0] + 15
        return (stage == AMBER).all(axis=2).sum() > 54 * 20 and 0.05 < tinted.mean() < 0.4
    viewer.until_pixels(has_corners_and_coverage)
    viewer.keys("q")
    viewer.ends(status=1)
    assert "unusable" in viewer.log()
    assert set(instructions(viewer)) - {"Show the board to the camera"} == {"Tilt the board"}
    assert [file.name for file in plumbline.folder.iterdir()] == ["view.log"]


def test_a_fair_calibration_is_offered_on_closing(view, plumbline, sample):
    subprocess.run(["ffmpeg", "-v", "error", "-i", sample, "-frames", "60", "-c", "copy",
                    plumbline.folder / "untimed.h264"], check=True)
    viewer = view("untimed.h264", "--calibrate", "--json", "-o", "lens.json")
    viewer.until_title("(unsaved)")
    viewer.press_close_button()
    viewer.until_title("Save?")
    assert not (plumbline.folder / "lens.json").exists()
    viewer.keys("Return")
    assert json.loads(viewer.ends())["quality"]["verdict"] == "fair"
    assert json.loads((plumbline.folder / "lens.json").read_text())["lens"]["fx"] > 0


def test_an_unplugged_camera_loses_neither_calibration_nor_footage(view, plumbline, camera):
    viewer = view("/dev/zero", "--calibrate", "--keep", "take.mp4", "-o", "lens.json", **camera)
    viewer.until_log(": good")
    (plumbline.folder / "unplugged").touch()
    viewer.until_log("/dev/zero: the camera has stopped; check that it is plugged in")
    viewer.until_title("zero")
    viewer.keys("Down", "s", "q")
    viewer.ends()
    profile = json.loads((plumbline.folder / "lens.json").read_text())
    assert profile["quality"]["verdict"] == "good"
    assert profile["lens"]["fx"] == pytest.approx(1010 * 2 / 3, rel=0.01)
    assert profile["rolling_shutter"]["readout_ms"] == pytest.approx(24, abs=0.5)
    assert "quality" not in json.loads((plumbline.folder / "lens-edited.json").read_text())
    # The camera's own times, with a gap for the frame that it damaged.
    times = frame_times(plumbline.folder / "take.mp4")
    assert times[:20] * 30 == pytest.approx([0, 1, 2, 3, *range(5, 21)], abs=0.01)


def test_starting_again_and_closing_in_mid_capture(view, plumbline, camera):
    viewer = view("/dev/zero", "--calibrate", "--keep", "take.mkv", "-o", "lens.json", **camera)
    viewer.until_log(": good")
    viewer.keys("n")
    viewer.until(lambda: re.search("Started again.*: good", viewer.log(), re.DOTALL))
    viewer.press_close_button()
    viewer.ends()
    assert json.loads((plumbline.folder / "lens.json").read_text())["quality"]["verdict"] == "good"
    assert len(frame_times(plumbline.folder / "take.mkv")) >= 30


def test_an_interrupt_loses_neither_calibration_nor_footage(view, plumbline, camera):
    viewer = view("/dev/zero", "--calibrate", "--keep", "take.mp4", "-o", "lens.json", **camera)
    viewer.until_log(": good")
    viewer.process.send_signal(signal.SIGINT)
    viewer.ends(status=-signal.SIGINT)
    last_saved = re.findall("^Saved (.*)", viewer.log(), re.MULTILINE)[-1]
    assert json.loads((plumbline.folder / last_saved).read_text())["quality"]["verdict"] == "good"
    assert len(frame_times(plumbline.folder / "take.mp4")) >= 30
    assert not list(plumbline.folder.glob(".plumbline*"))


def test_footage_that_cannot_be_kept_does_not_cost_the_calibration(view, plumbline, camera):
    (plumbline.folder / "card").mkdir()
    viewer = view("/dev/zero", "--calibrate", "--keep", "card/a.mp4", "-o", "lens.json", **camera)
    viewer.until_log(": good")
    (plumbline.folder / "card").rename(plumbline.folder / "ejected")
    viewer.keys("Return")
    viewer.until_log("card/a.mp4: cannot be written")
    viewer.keys("q")
    viewer.ends(status=1)
    assert json.loads((plumbline.folder / "lens.json").read_text())["quality"]["verdict"] == "good"


def test_a_camera_can_be_watched_without_calibrating(view, plumbline, camera):
    viewer = view("/dev/zero", **camera)
    seen = set()
    viewer.until_pixels(lambda screen: seen.add(screen[300, 600:1000].tobytes()) or len(seen) > 4)
    (plumbline.folder / "unplugged").touch()
    viewer.until_pixels(shows_a_problem)
    viewer.keys("q")
    viewer.ends(status=1)


def test_says_what_is_wrong_with_a_camera(plumbline, camera):
    calibrate = ("--calibrate", "-o", "lens.json")
    for absent in ("/dev/video987", "camera:987"):
        assert "there is no such camera" in plumbline.fails("view", absent, *calibrate)
    assert "not a camera" in plumbline.fails("view", "/dev/null", *calibrate)
    assert "gives 640x480 when asked for 1920x1080" in plumbline.fails(
        "view", "/dev/zero", "--size", "1920x1080", *calibrate, env=camera)
