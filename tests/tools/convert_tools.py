"""Lenses to convert, and OpenCV's account of where they put rays."""
import json
import subprocess

import cv2
import numpy as np
import pytest

from conftest import PROGRAM

PINHOLE_TERMS = ["k1", "k2", "p1", "p2", "k3", "k4", "k5", "k6"]
FISHEYE_TERMS = ["k1", "k2", "k3", "k4"]
TYPED = {
    "barrel": dict(k1=-0.21, k2=0.05, p1=2e-3, p2=-1e-5),
    "phone": dict(k1=0.11, k2=-0.31, k3=0.24, p1=-4e-4, p2=1e-3),
    "rational": dict(k1=0.4, k2=0.03, k3=0.002, k4=0.7, k5=0.09, k6=0.01, p1=3e-4, p2=2e-4),
    "fisheye": dict(model="fisheye", k1=0.04, k2=-0.01, k3=0.003, k4=-5e-4),
}
REAL = ["opencv-left", "udacity-gopro", "udacity-carnd", "charuco-lifecam", "ocam-fisheye1"]


def typed_profile(name, **shutter):
    lens = dict(model="brown_conrady", fx=520.0, fy=526.5, cx=331.3, cy=228.8) | TYPED[name]
    return dict(image_size=dict(width=640, height=480), lens=lens,
                rolling_shutter=dict(readout_ms=24.0) | shutter)


@pytest.fixture(scope="session", params=[*TYPED, *REAL])
def any_profile(request, tmp_path_factory):
    """Typed lenses of each kind, and those that real photos give."""
    if request.param in TYPED:
        return typed_profile(request.param)
    photos = request.getfixturevalue("shared") / "data/real" / request.param
    file = tmp_path_factory.mktemp("real") / "lens.json"
    subprocess.run([PROGRAM, "calibrate", photos, "-o", file], check=True, capture_output=True)
    return json.loads(file.read_text())


def convert(plumbline, profile, output, *options):
    """The summary of converting a profile."""
    (plumbline.folder / "lens.json").write_text(json.dumps(profile))
    return json.loads(plumbline("convert", "lens.json", "-o", output, "--json", *options).stdout)


def export(plumbline, profile, to, output):
    """The file, and how far it may be from the profile."""
    refit = convert(plumbline, profile, output, "--to", to, "--force")["refit"]
    return plumbline.folder / output, 1e-6 + (1.01 * refit["worst_px"] + 1e-4 if refit else 0)


def read(plumbline, file, *options):
    return json.loads(plumbline("profile", "show", file, "--json", *options).stdout)


def size_of(profile):
    return profile["image_size"]["width"], profile["image_size"]["height"]


def matrix(fx, fy, cx, cy):
    return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]], float)


def project_with(rays, camera_matrix, coefficients, fisheye=False):
    function = cv2.fisheye.projectPoints if fisheye else cv2.projectPoints
    pixels = function(np.array(rays, float)[None], np.zeros(3), np.zeros(3),
                      np.array(camera_matrix, float), np.array(coefficients, float))[0]
    return pixels.reshape(-1, 2)


def project(profile, rays):
    lens = profile["lens"]
    fisheye = lens["model"] == "fisheye"
    terms = [lens.get(name, 0) for name in (FISHEYE_TERMS if fisheye else PINHOLE_TERMS)]
    return project_with(rays, matrix(lens["fx"], lens["fy"], lens["cx"], lens["cy"]), terms,
                        fisheye)


def sightings(profile, measured=True):
    """Random rays, short of any fold, and their pixels in the frame or its measured part."""
    angles = np.radians(np.linspace(0, 84, 841))
    centre = [profile["lens"]["cx"], profile["lens"]["cy"]]
    radii = project(profile, np.c_[np.tan(angles), 0 * angles, 1 + 0 * angles])[:, 0] - centre[0]
    beyond = (np.diff(radii) <= 0) | (radii[1:] > np.hypot(*size_of(profile)))
    widest = 0.97 * angles[np.argmax(beyond)] if beyond.any() else angles[-1]
    random = np.random.default_rng(1)
    radius = np.tan(widest * np.sqrt(random.uniform(0, 1, 4000)))
    around = random.uniform(0, 2 * np.pi, 4000)
    rays = np.c_[radius * np.cos(around), radius * np.sin(around), np.ones(4000)]
    pixels = project(profile, rays)
    kept = np.all((pixels > -0.5) & (pixels < np.array(size_of(profile)) - 0.5), axis=1)
    if measured:
        limit = profile.get("quality", {}).get("measured_radius_px", np.inf)
        kept &= np.linalg.norm(pixels - centre, axis=1) < limit
    assert kept.sum() > 300
    return rays[kept], pixels[kept]


def worst_px(pixels, expected):
    return np.linalg.norm(pixels - expected, axis=1).max()


def check_projection(profile, consumer, allowed_px):
    """`consumer` takes rays to pixels."""
    rays, pixels = sightings(profile)
    error_px = worst_px(consumer(rays), pixels)
    print(f"off by {error_px:.2g} px of {allowed_px:.2g}")
    assert error_px <= allowed_px
