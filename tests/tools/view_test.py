"""`plumbline view`, driven by real key and mouse events and judged by the screen's pixels."""
import json
import os
import signal
import subprocess
import time

import cv2
import numpy as np
import pytest

from view_tools import Display, display_fixture, shows_a_problem, view_fixture  # noqa: F401

SIZE = (640, 400)
FOCAL, K1 = 480.0, -0.25
CAMERA = np.array([[FOCAL, 0, 319.5], [0, FOCAL, 199.5], [0, 0, 1]])
STAGE_WIDTH = 1045
# In the panel.
DISTORT_BUTTON, K1_SLIDER_Y, NAME_FIELD_Y = (1270, 60), 222, 515


def ramps():
    """A picture whose red and green say which pixel one is looking at; blue marks it out."""
    x, y = np.meshgrid(np.linspace(0, 255, SIZE[0]), np.linspace(0, 255, SIZE[1]))
    return np.dstack([x, y, np.full_like(x, 255)]).round().astype(np.uint8)


def picture_box(screen):
    """Left, top, right and bottom of the blue on the stage."""
    stage = screen[:, :STAGE_WIDTH].astype(int)
    blue = (stage[..., 2] > 250) & (stage.sum(axis=2) < 755)
    columns, rows = (np.flatnonzero(blue.sum(axis=axis) > 100) for axis in (0, 1))
    if len(columns) and len(rows):
        return columns[0], rows[0], columns[-1] + 1, rows[-1] + 1
    return None


def split_x(screen):
    columns = np.flatnonzero((screen[200:300, :STAGE_WIDTH] == 255).all(axis=(0, 2)))
    return columns[-1] if len(columns) else None


def shows(screen, box, picture, columns=(0, 1)):
    """Whether that share of the box's width has `picture`, but for labels and the like."""
    left, top, right, bottom = box
    expected = cv2.resize(picture, (right - left, bottom - top), interpolation=cv2.INTER_LINEAR)
    wrong = np.abs(screen[top:bottom, left:right].astype(int) - expected).max(axis=2) > 2
    return wrong[:, int(columns[0] * (right - left)):int(columns[1] * (right - left))].mean() < 0.04


def undistorted(k1=K1):
    return cv2.undistort(ramps(), CAMERA, np.array([k1, 0, 0, 0]))


@pytest.fixture
def folder(plumbline):
    cv2.imwrite(str(plumbline.folder / "ramps.png"), ramps()[..., ::-1])
    plumbline(*f"profile new --size 640x400 --focal {FOCAL} --k1 {K1} -o lens.json".split())
    return plumbline.folder


@pytest.fixture
def compared(view, folder):
    """A window on the ramps, and where they are in it."""
    viewer = view("ramps.png", "-p", "lens.json", "--framing", "same")

    def settled_box():
        screen = viewer.display.pixels()
        box = picture_box(screen)
        # The list of keys takes its room in the second frame.
        return box and box[1] + box[3] < 740 and shows(screen, box, ramps(), (0, 0.5)) and box
    return viewer, viewer.until(settled_box)


def test_split_has_the_original_and_what_opencv_makes_of_it_and_is_dragged(compared):
    viewer, box = compared
    assert not shows(viewer.display.pixels(), box, ramps(), (0.5, 1))
    viewer.until_pixels(lambda screen: shows(screen, box, undistorted(), (0.5, 1)))
    viewer.drag((522, 400), (209, 420))
    viewer.until_pixels(lambda screen: split_x(screen) == 209 and shows(
        screen, box, undistorted(), (0.2, 1)) and shows(screen, box, ramps(), (0, 0.2)))
    viewer.keys("v", "v")
    viewer.until_pixels(lambda screen: split_x(screen) is None and shows(screen, box, ramps()))
    viewer.press_close_button()
    assert viewer.ends() == ""


def test_wheel_zooms_about_the_mouse_and_dragging_pans(compared):
    viewer, box = compared

    def sees(screen, at, pixel_at):
        share = (np.array(pixel_at) + 0.5 - box[:2]) / (box[2] - box[0], box[3] - box[1])
        return np.abs(screen[at[1], at[0], :2] - 255 * share).max() < 1.5

    viewer.click(300, 400, button=4, times=6)
    zoom = 1.25 ** 6
    viewer.until_pixels(lambda screen: sees(screen, (300, 400), (300, 400))
                        and sees(screen, (100, 200), (300 - 200 / zoom, 400 - 200 / zoom)))
    viewer.drag((300, 400), (150, 250))
    viewer.until_pixels(lambda screen: sees(screen, (150, 250), (300, 400)))
    viewer.keys("0")
    viewer.until_pixels(lambda screen: shows(screen, box, ramps(), (0, 0.5)))


def test_grid_is_straight_and_then_bent_by_the_lens_on_its_side(compared):
    viewer, _ = compared

    def lines_across(screen, columns):
        is_line = (screen[60:660, columns, 2] < 200).mean(axis=1) > 0.97
        return np.diff(is_line).sum() // 2

    viewer.keys("g")
    viewer.until_pixels(lambda screen: lines_across(screen, slice(0, 500)) >= 9)
    viewer.keys("g")
    viewer.until_pixels(lambda screen: lines_across(screen, slice(0, 500)) <= 3
                        and lines_across(screen, slice(545, 1045)) >= 9)


def test_direction_and_framing_show_and_save_what_the_commands_write(compared, plumbline, folder):
    viewer, box = compared
    viewer.click(*DISTORT_BUTTON)
    viewer.keys("v", "f", "f", "p")
    plumbline("distort", "ramps.png", "-p", "lens.json", "--framing", "all", "-o", "expected.png")
    expected = cv2.imread(str(folder / "expected.png"))
    viewer.until_log("Saved ramps-distorted.png")
    assert np.array_equal(cv2.imread(str(folder / "ramps-distorted.png")), expected)
    viewer.until_pixels(lambda screen: shows(screen, box, expected[..., ::-1]))
    viewer.keys("p", "q")
    viewer.ends()
    assert (folder / "ramps-distorted-2.png").exists()


def test_slider_moves_the_picture_and_closing_asks_before_losing_it(compared, folder):
    viewer, box = compared
    original = (folder / "lens.json").read_text()
    viewer.drag((1200, K1_SLIDER_Y), (1100, K1_SLIDER_Y))
    viewer.until_pixels(lambda screen: shows(screen, box, undistorted(-0.6), (0.5, 1)))
    viewer.press_close_button()
    viewer.until_title("Save?")
    viewer.keys("Escape")
    viewer.until(lambda: "Save?" not in viewer.title())
    viewer.keys("z", "Up", "Up", "shift+Down", "4", "Up", "5", "Up", "q")
    viewer.until_title("Save?")
    viewer.keys("Return")
    assert "k1 -0.231" in viewer.ends()
    saved = json.loads((folder / "lens-edited.json").read_text())
    assert saved["lens"]["fx"] == saved["lens"]["fy"] == pytest.approx(1.01 * FOCAL)
    assert saved["rolling_shutter"]["readout_ms"] == 1
    assert (folder / "lens.json").read_text() == original


def test_starts_ideal_and_a_failed_save_keeps_the_window_until_discarded(view, folder):
    (folder / "out").mkdir()
    viewer = view("ramps.png", "-o", "out/look.json")
    viewer.until_pixels(lambda screen: (box := picture_box(screen)) and shows(screen, box, ramps()))
    viewer.keys("Down", "s")
    viewer.until_log("Saved out/look.json")
    assert json.loads((folder / "out/look.json").read_text())["lens"]["k1"] == -0.01
    (folder / "out").rename(folder / "moved")
    viewer.keys("Down", "q", "Return")
    viewer.until_log("out/look.json: cannot be written")
    viewer.until_title("Save?")
    viewer.keys("x")
    viewer.ends()


def test_numbers_and_names_are_typed_without_setting_off_keys(compared, folder):
    viewer, box = compared
    viewer.display.xdotool("keydown", "ctrl", "mousemove", 1200, K1_SLIDER_Y, "click", 1,
                           "keyup", "ctrl", "type", "--", "-0.125")
    viewer.keys("Return")
    viewer.until_pixels(lambda screen: shows(screen, box, undistorted(-0.125), (0.5, 1)))
    viewer.click(1320, NAME_FIELD_Y)
    viewer.keys("ctrl+a")
    viewer.display.xdotool("type", "quiz 100%.json")
    viewer.keys("Return")
    viewer.until_log("Saved quiz 100%.json")
    viewer.keys("q")
    viewer.ends()
    assert json.loads((folder / "quiz 100%.json").read_text())["lens"]["k1"] == -0.125


def film_counting(folder, name):
    """Thirty frames at 10 a second, of which the nth is grey 8 n."""
    frames = b"".join(bytes([8 * n]) * (64 * 48) for n in range(30))
    subprocess.run(["ffmpeg", "-v", "error", *"-f rawvideo -pix_fmt gray -s 64x48 -r 10".split(),
                    "-i", "-", *"-pix_fmt yuv420p -crf 1".split(), folder / name],
                   input=frames, check=True)


def counts(number):
    return lambda screen: abs(int(screen[300, 800, 1]) - 8 * number) <= 2


def test_plays_steps_and_scrubs_a_clip(view, plumbline):
    film_counting(plumbline.folder, "count.mp4")
    (plumbline.folder / "other.mp4").symlink_to("count.mp4")
    viewer = view("count.mp4", "other.mp4")
    seen = set()
    viewer.until_pixels(lambda screen: seen.add(screen[300, 800, 1]) or len(seen) > 4)
    for keys, number in [("Home Right Right", 2), ("shift+Right Left", 11), ("End Right", 29)]:
        viewer.keys(*keys.split())
        viewer.until_title(f"0:{number / 10:06.3f} / 0:03.000")
        viewer.until_pixels(counts(number))
    viewer.click(49 + int(837 * 0.25), 677)
    viewer.until_pixels(counts(7))
    viewer.keys("p", "space")
    viewer.until(lambda: "/" not in viewer.title())
    viewer.keys("Next")
    viewer.until_title("other.mp4")
    viewer.keys("q")
    viewer.ends()
    assert abs(cv2.imread(str(plumbline.folder / "count-7-undistorted.png")).mean() - 56) <= 1


def test_steps_through_pictures_upright_and_past_a_bad_one(view, folder):
    (folder / "set").mkdir()
    cv2.imwrite(str(folder / "set/1.png"), np.full((400, 640), 8, np.uint8))
    (folder / "set/2.png").write_bytes((folder / "ramps.png").read_bytes()[:200])
    cv2.imwrite(str(folder / "set/10.jpg"), ramps()[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 100])
    subprocess.run(["exiftool", "-q", "-overwrite_original", "-Orientation#=6", "set/10.jpg"],
                   cwd=folder, check=True)
    viewer = view("set")
    viewer.until_title("1.png  1 / 3")
    viewer.keys("Right")
    viewer.until_title("2 / 3")
    viewer.until_pixels(shows_a_problem)
    viewer.keys("Right")
    viewer.until_title("10.jpg  3 / 3")
    upright = cv2.rotate(ramps(), cv2.ROTATE_90_CLOCKWISE)
    viewer.until_pixels(lambda screen: (box := picture_box(screen)) and shows(screen, box, upright))


def save_picture(viewer, folder):
    before = set(folder.glob("[!.]*.png"))
    viewer.keys("p")
    return cv2.imread(str(viewer.until(lambda: set(folder.glob("[!.]*.png")) - before).pop()))


def test_a_scene_leans_with_the_readout_and_is_set_upright_again(view, plumbline):
    def lean_px():
        """Of the middle pole, from the top of the picture to its bottom."""
        picture = save_picture(viewer, plumbline.folder)[:, 130:190].astype(int)
        is_pole = picture[..., 2] - picture[..., 0] > 120
        rows, columns = np.nonzero(is_pole)
        return 180 * np.polyfit(rows, columns, 1)[0]

    viewer = view("poles", "--size", "320x180")
    viewer.keys("Home")
    at_25_ms = lean_px()
    assert at_25_ms < -4
    viewer.drag((1200, 384), (1350, 384))
    assert lean_px() == pytest.approx(2 * at_25_ms, abs=1)
    viewer.keys("d")
    assert lean_px() == pytest.approx(0, abs=1)
    viewer.keys("t")
    assert lean_px() == pytest.approx(2 * at_25_ms, abs=1)


def test_the_readout_straightens_real_footage_once_it_is_tracked(view, plumbline, shared):
    truth = json.loads((shared / "data/synthetic/shaky.truth.json").read_text())
    lens = [f"--{name.replace('fx', 'focal')}={value}"
            for name, value in truth["lens"].items() if name != "fy"]
    plumbline("profile", "new", "--size", "1280x720", *lens, "--readout", 27, "-o", "lens.json")
    viewer = view(shared / "data/synthetic/shaky.mp4", "-p", "lens.json", "--framing", "same")

    def error_px():
        grey = save_picture(viewer, plumbline.folder)[..., 1].copy()
        ideal = np.array(truth["ideal_corners"][100], np.float32)[:, None, 2:].copy()
        found = cv2.cornerSubPix(grey, ideal.copy(), (11, 11), (-1, -1), (3, 30, 0.01))
        return np.sqrt(2 * np.mean((found - ideal) ** 2))

    viewer.keys("End", "shift+Left", "shift+Left", "Right")
    viewer.until_title("0:03.333")
    assert error_px() > 2
    viewer.keys("5", "Up")
    viewer.until_title("(unsaved)")
    viewer.until(lambda: "(tracking)" not in viewer.title() and error_px() < 0.5)


def test_says_why_it_cannot_start(plumbline, folder, tmp_path_factory):
    headless = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    assert "there is no display" in plumbline.fails("view", "ramps.png", env=headless)
    assert "absent.mp4: cannot be read" in plumbline.fails("view", "absent.mp4", env=headless)
    assert "is also an input" in plumbline.fails(
        "view", "ramps.png", "-p", "lens.json", "-o", "lens.json", env=headless)
    film_counting(folder, "small.mp4")
    assert "it is 64x48 but lens.json is for 640x400" in plumbline.fails(
        "view", "small.mp4", "-p", "lens.json", env=headless)
    assert "one video" in plumbline.fails(*"view ramps.png --calibrate -o a.json".split(), status=2)
    without_gl = Display(tmp_path_factory.mktemp("display"), "-extension", "GLX")
    try:
        assert "no OpenGL 3.3" in plumbline.fails("view", "ramps.png", env=without_gl.environment)
    finally:
        without_gl.close()


def test_a_reset_after_saving_is_an_edit(view, folder):
    viewer = view("ramps.png", "-o", "dialled.json")
    viewer.keys("1", "Up", "s")
    viewer.until_log("Saved dialled.json")
    viewer.keys("r", "q")
    viewer.until_title("Save?")
    viewer.keys("Return")
    viewer.ends()
    assert json.loads((folder / "dialled.json").read_text())["lens"]["k1"] == 0


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGHUP])
def test_an_interrupt_saves_an_edit_and_replaces_nothing(view, folder, interruption):
    earlier = (folder / "lens.json").read_text()
    viewer = view("ramps.png", "-o", "lens.json")
    viewer.keys("Up")
    viewer.until_title("(unsaved)")
    for _ in range(2):
        viewer.process.send_signal(interruption)
        time.sleep(0.01)
    viewer.ends(status=-interruption)
    assert "Saved lens-unsaved.json" in viewer.log()
    assert json.loads((folder / "lens-unsaved.json").read_text())["lens"]["k1"] == 0.01
    assert (folder / "lens.json").read_text() == earlier


def test_an_interrupt_prints_an_edit_that_it_cannot_save(view, folder):
    (folder / "out").mkdir()
    viewer = view("ramps.png", "-o", "out/look.json")
    viewer.keys("Up")
    viewer.until_title("(unsaved)")
    (folder / "out").rmdir()
    viewer.process.terminate()
    assert json.loads(viewer.ends(status=-signal.SIGTERM))["lens"]["k1"] == 0.01


def test_an_interrupt_with_nothing_to_lose_writes_nothing(view, folder):
    viewer = view("ramps.png")
    viewer.process.terminate()
    viewer.ends(status=-signal.SIGTERM)
    assert {file.name for file in folder.iterdir()} == {"ramps.png", "lens.json", "view.log"}
