"""Makes the current Blender scene film as one real camera does. Written by Plumbline.

    blender scene.blend --python THIS_FILE

The scene's camera becomes an overscanned pinhole, and the compositor bends its picture.
"""
from __future__ import annotations

import pathlib
from typing import Any

import bpy

# The pinhole, in pixels from the centre of the top-left one, and its readout.
WIDTH, HEIGHT = 1920, 1080
FX, FY, CX, CY = 1000.0, 1000.0, 959.5, 539.5
SENSOR_WIDTH_MM = 36.0
READOUT_S = 0.0
ST_MAP = "camera.stmap.exr"

# How long each row is exposed, under a rolling shutter. Raise it for motion blur.
EXPOSURE_S = 0.0


def set_up_camera(scene: Any) -> None:
    if scene.camera is None:
        scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
        scene.collection.objects.link(scene.camera)
    camera = scene.camera.data
    camera.type = "PERSP"
    camera.sensor_fit = "HORIZONTAL"
    camera.sensor_width = SENSOR_WIDTH_MM
    camera.lens = FX * SENSOR_WIDTH_MM / WIDTH
    camera.shift_x = ((WIDTH - 1) / 2 - CX) / WIDTH
    camera.shift_y = (CY - (HEIGHT - 1) / 2) * FX / FY / WIDTH
    render = scene.render
    render.resolution_x, render.resolution_y, render.resolution_percentage = WIDTH, HEIGHT, 100
    # Neither may be under 1.
    render.pixel_aspect_x, render.pixel_aspect_y = max(1, FY / FX), max(1, FX / FY)


def set_up_rolling_shutter(scene: Any) -> None:
    render = scene.render
    render.engine = "CYCLES"
    render.use_motion_blur = True
    render.motion_blur_shutter = (READOUT_S + EXPOSURE_S) * render.fps / render.fps_base
    # A frame's time is that of its middle row. Newer Blenders keep this setting in render.
    owner = render if hasattr(render, "motion_blur_position") else scene.cycles
    owner.motion_blur_position = "CENTER"
    scene.cycles.rolling_shutter_type = "TOP"
    scene.cycles.rolling_shutter_duration = EXPOSURE_S / (READOUT_S + EXPOSURE_S)


def load_st_map() -> Any:
    """From beside this script, or else from where it was written. The .blend keeps a copy."""
    beside = pathlib.Path(globals().get("__file__", "")).parent / pathlib.Path(ST_MAP).name
    image = bpy.data.images.load(str(beside.resolve()) if beside.is_file() else ST_MAP)
    image.colorspace_settings.is_data = True
    image.pack()
    return image


def compositor(scene: Any) -> tuple[Any, str]:
    """Its nodes, and the kind of node that ends them. Blender 5 made them a node group."""
    scene.render.use_compositing = True
    if not hasattr(scene, "compositing_node_group"):
        scene.use_nodes = True
        return scene.node_tree, "CompositorNodeComposite"
    if scene.compositing_node_group is None:
        group = bpy.data.node_groups.new("Compositing", "CompositorNodeTree")
        group.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
        scene.compositing_node_group = group
    return scene.compositing_node_group, "NodeGroupOutput"


def set_up_compositor(scene: Any) -> None:
    """Puts the lens last, after whatever the compositor does already."""
    tree, output_kind = compositor(scene)

    def node(kind: str, name: str = "") -> Any:
        for each in tree.nodes:
            if each.bl_idname == kind and name in ("", each.name):
                return each
        added = tree.nodes.new(kind)
        added.name = name or added.name
        return added

    output = node(output_kind)
    st_map = node("CompositorNodeImage", "Plumbline ST map")
    lens = node("CompositorNodeMapUV", "Plumbline lens")
    st_map.image = load_st_map()
    if not lens.inputs[0].is_linked:
        links = output.inputs[0].links
        source = links[0].from_socket if links else node("CompositorNodeRLayers").outputs[0]
        tree.links.new(source, lens.inputs[0])
        lens.location = output.location
        st_map.location = output.location.x - 250, output.location.y - 400
        output.location.x += 250
    tree.links.new(st_map.outputs[0], lens.inputs[1])
    tree.links.new(lens.outputs[0], output.inputs[0])


set_up_camera(bpy.context.scene)
set_up_compositor(bpy.context.scene)
if READOUT_S > 0:
    set_up_rolling_shutter(bpy.context.scene)
