"""validate closes the loop. Its cameras here are small, to be quick."""
import json

import pytest
from render_tools import skip_without_opengl, write_profile

SIZE = (512, 320)
CENTRE = {"cx": 258, "cy": 157}
CAMERAS = {
    "barrel": ({"model": "brown_conrady", "fx": 360, "fy": 360, "k1": -0.27, "k2": 0.08},
               30, "top_to_bottom"),
    "pincushion": ({"model": "brown_conrady", "fx": 600, "fy": 600, "k1": 0.25},
                   20, "left_to_right"),
    "fisheye": ({"model": "fisheye", "fx": 200, "fy": 200, "k1": 0.03}, 15, "bottom_to_top"),
}


@pytest.fixture(autouse=True)
def opengl(plumbline):
    skip_without_opengl(plumbline)


@pytest.mark.parametrize("name", CAMERAS)
def test_recovers(plumbline, tmp_path, name):
    lens, readout_ms, direction = CAMERAS[name]
    write_profile(tmp_path / "lens.json", {**lens, **CENTRE}, readout_ms, SIZE, direction)
    result = json.loads(plumbline("validate", "-p", "lens.json", "--json").stdout)
    runs = result["cameras"][0]["runs"]
    assert result["passed"] and [run["method"] for run in runs] == ["matrix", "exact"]
    for run in runs:
        found = run["recovered"]
        assert run["lens_error_px"] < 0.1 and run["corner_rms_px"] < 0.05
        assert found["lens"]["fx"] == pytest.approx(lens["fx"], rel=1e-3)
        assert found["rolling_shutter"]["readout_ms"] == pytest.approx(readout_ms, rel=0.005)
        assert found["rolling_shutter"]["direction"] == direction


def test_fails_on_a_wrong_profile(plumbline, tmp_path):
    lens = {**CAMERAS["barrel"][0], **CENTRE}
    write_profile(tmp_path / "lens.json", lens, 30, SIZE)
    write_profile(tmp_path / "wrong.json", {**lens, "k1": -0.266}, 30.6, SIZE)
    result = plumbline("validate", "-p", "lens.json", "--expect", "wrong.json", "--keep", "clips",
                       status=1)
    assert result.stdout.count("FAIL") == 2 and "-0.26600" in result.stdout
    cause = result.stderr.splitlines()[-1]
    assert cause.count("the lens is") == 2 and cause.count("the readout is") == 2
    assert {clip.name for clip in (tmp_path / "clips").iterdir()} == {
        "lens-matrix.mp4", "lens-exact.mp4"}
