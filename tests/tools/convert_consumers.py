"""Exported files in the consumers that are too large for every run: tools/test_consumers.sh."""
import json
import os
import subprocess

import cv2
import mrcal
import numpy as np
import pytest

import convert_tools as tools

os.environ["OPENCV_IO_ENABLE_OPENEXR"] = "1"
any_profile = tools.any_profile


def run(plumbline, *command):
    result = subprocess.run(command, cwd=plumbline.folder, capture_output=True, text=True,
                            check=False, env=os.environ | {"PWD": str(plumbline.folder)})
    assert result.returncode == 0, result.stdout + result.stderr


def test_mrcal(plumbline, any_profile):
    file, allowed_px = tools.export(plumbline, any_profile, "mrcal", "lens.cameramodel")
    model = mrcal.cameramodel(str(file))
    assert tuple(model.imagersize()) == tools.size_of(any_profile)
    tools.check_projection(any_profile, lambda rays: mrcal.project(rays, *model.intrinsics()),
                           allowed_px)


def test_colmap(plumbline, any_profile):
    """COLMAP drops the points of a model that it does not project to their pixels."""
    folder = plumbline.folder
    tools.export(plumbline, any_profile, "colmap", "cameras.txt")
    rays, pixels = tools.sightings(any_profile, measured=False)
    seen = " ".join(f"{x + 0.5} {y + 0.5} {i}" for i, (x, y) in enumerate(pixels))
    (folder / "images.txt").write_text(
        "".join(f"{image} 1 0 0 0 0 0 0 1 {image}.png\n{seen}\n" for image in (1, 2)))
    (folder / "points3D.txt").write_text(
        "".join(f"{i} {x} {y} {z} 0 0 0 9 1 {i} 2 {i}\n" for i, (x, y, z) in enumerate(rays)))
    (folder / "kept").mkdir()
    run(plumbline, "colmap", "point_filtering", "--input_path", ".", "--output_path", "kept",
        "--max_reproj_error", "0.01", "--min_tri_angle", "0")
    run(plumbline, "colmap", "model_converter", "--input_path", "kept", "--output_path", "kept",
        "--output_type", "TXT")
    errors_px = np.loadtxt(folder / "kept/points3D.txt")[:, 7]
    print(f"off by {errors_px.max():.2g} px")
    assert len(errors_px) == len(rays) and errors_px.max() < 1e-6
    back = tools.read(plumbline, "kept/cameras.txt")
    tools.check_projection(any_profile, lambda rays: tools.project(back, rays), 1e-6)


# Glowing discs, parallel to the picture, that may slide sideways.
SCENE = """
import json, bpy
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
glow = bpy.data.materials.new("glow")
glow.use_nodes = True
glow.node_tree.links.new(glow.node_tree.nodes.new("ShaderNodeEmission").outputs[0],
                         glow.node_tree.nodes["Material Output"].inputs[0])
for x, y, radius, speed in json.load(open("discs.json")):
    bpy.ops.mesh.primitive_circle_add(radius=radius, fill_type="NGON")
    disc = bpy.context.object
    disc.data.materials.append(glow)
    for frame in (0, 2):
        disc.location = x + (frame - 1) * speed / scene.render.fps, -y, -1
        disc.keyframe_insert("location", frame=frame)
    for key in disc.animation_data.action.fcurves[0].keyframe_points:
        key.interpolation = "LINEAR"
scene.frame_set(1)
scene.render.engine = "CYCLES"
scene.cycles.samples, scene.cycles.max_bounces = 32, 0
scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
scene.render.image_settings.file_format = "OPEN_EXR"
"""


def render_discs(plumbline, profile, rays, speed=0):
    """The picture that Blender makes through the exported set-up."""
    summary = tools.convert(plumbline, profile, "it's a \"lens\".py", "--to", "blender")
    radius = 2 / summary["ideal_camera"]["fx"]
    (plumbline.folder / "discs.json").write_text(
        json.dumps([[x, y, radius, speed] for x, y, _ in rays]))
    (plumbline.folder / "scene.py").write_text(SCENE)
    script = "it's a \"lens\".py"  # Twice, which must change nothing.
    run(plumbline, "blender", "--background", "--python-exit-code", "1", "--python", "scene.py",
        "--python", script, "--python", script, "-o", plumbline.folder / "render#", "-f", "1")
    picture = cv2.imread(str(plumbline.folder / "render1.exr"), cv2.IMREAD_UNCHANGED)[..., 1]
    assert picture.shape[::-1] == tools.size_of(profile)
    return picture, summary


def spread_out(profile, widest_deg=75):
    """Sightings that keep clear of each other and of the frame's edge."""
    chosen = []
    size = np.array(tools.size_of(profile))
    for ray, pixel in zip(*tools.sightings(profile, measured=False)):
        if (min(*pixel, *(size - pixel)) > 32
                and np.hypot(*ray[:2]) < np.tan(np.radians(widest_deg))
                and all(np.abs(pixel - other).max() > size[0] / 9 for _, other in chosen)):
            chosen.append((ray, pixel))
    return map(np.array, zip(*chosen))


def centroids(picture, near, reach=30):
    found = []
    for left, top in np.round(near).astype(int) - reach:
        moments = cv2.moments(picture[top:top + 2 * reach + 1, left:left + 2 * reach + 1])
        found.append([left + moments["m10"] / moments["m00"],
                      top + moments["m01"] / moments["m00"]])
    return np.array(found)


def test_blender_puts_points_where_the_profile_does(plumbline, any_profile):
    rays, pixels = spread_out(any_profile)
    picture, _ = render_discs(plumbline, any_profile, rays)
    errors = centroids(picture, pixels) - pixels
    print(f"off by {tools.worst_px(errors, 0):.2g} px; mean {errors.mean(axis=0)}, {len(rays)}")
    assert tools.worst_px(errors, 0) < 0.3


@pytest.mark.parametrize("name", ["phone", "barrel"])
def test_blender_rolls_its_shutter(plumbline, name):
    profile, speed = tools.typed_profile(name), 1.0
    rays, still = spread_out(profile)
    pixels = still
    for _ in range(5):
        delay_s = 0.024 * (pixels[:, 1] - 239.5) / 480
        pixels = tools.project(profile, rays + np.outer(speed * delay_s, [1, 0, 0]))
    assert tools.worst_px(pixels, still) > 4
    picture, summary = render_discs(plumbline, profile, rays, speed)
    stated_s = float(" ".join(summary["notes"]).split(" ms")[0].split()[-1]) / 1000
    error_px = tools.worst_px(centroids(picture, pixels), pixels)
    print(f"off by {error_px:.2g} px, with {stated_s} s stated")
    assert error_px < 0.3 + stated_s * speed * profile["lens"]["fx"]
