"""A turning rolling-shutter camera in a painted world. It shares no code with the program."""
import json
import subprocess

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

WIDTH, HEIGHT, FPS, READOUT_S = 480, 272, 30, 0.025
K = np.array([[420, 0, 243], [0, 420, 133], [0, 0, 1.0]])
DISTORTION = np.array([-0.15, 0.03, 0, 0])
PIXELS = np.dstack(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT))).reshape(-1, 2).astype(float)


def write_profile(file, direction="top_to_bottom", readout_ms=1000 * READOUT_S):
    lens = dict(model="brown_conrady", fx=K[0, 0], fy=K[1, 1], cx=K[0, 2], cy=K[1, 2],
                k1=DISTORTION[0], k2=DISTORTION[1])
    file.write_text(json.dumps(dict(
        format="plumbline-lens-profile", version=1, lens=lens,
        image_size=dict(width=WIDTH, height=HEIGHT),
        rolling_shutter=dict(readout_ms=readout_ms, direction=direction))))


def shake(time_s):
    """World from camera: a pan, with a hand's tremor."""
    t = np.atleast_1d(time_s)
    return Rotation.from_rotvec(np.stack([0.03 * np.sin(9 * t) + 0.002 * np.sin(45 * t),
                                          0.7 * t - 0.3 + 0.003 * np.sin(38 * t),
                                          0.02 * np.sin(7 * t)], axis=-1))


def still(time_s):
    return Rotation.identity(np.size(time_s))


def paint(seed, size=(1024, 2048)):
    noise = np.random.default_rng(seed).standard_normal(size).astype(np.float32)
    blobs = cv2.GaussianBlur(noise, (0, 0), 3) + 2 * cv2.GaussianBlur(noise, (0, 0), 9)
    return (128 + 40 * blobs / blobs.std()).clip(20, 235)


def rays_of(pixels):
    points = cv2.undistortPointsIter(pixels[:, None], K, DISTORTION, None, None,
                                     (cv2.TERM_CRITERIA_COUNT, 12, 0))[:, 0]
    return np.c_[points, np.ones(len(points))]


REAL_RAYS = rays_of(PIXELS)
IDEAL_RAYS = np.c_[PIXELS, np.ones(len(PIXELS))] @ np.linalg.inv(K).T


def film(world, path, time_s, direction="top_to_bottom", rays=REAL_RAYS, readout_s=READOUT_S):
    axis = 1 if "top" in direction else 0
    lines = (WIDTH, HEIGHT)[axis]
    sign = 1 if direction in ("top_to_bottom", "left_to_right") else -1
    turns = path(time_s + sign * readout_s * (np.arange(lines) - (lines - 1) / 2) / lines)
    x, y, z = np.einsum("nij,nj->in", turns.as_matrix()[PIXELS[:, axis].astype(int)], rays)
    place = np.stack([1024 + 450 * np.arctan2(x, z), 512 + 450 * y / np.hypot(x, z)], axis=-1)
    return cv2.remap(world, place.reshape(HEIGHT, WIDTH, 2).astype(np.float32), None,
                     cv2.INTER_CUBIC)


def ideal(world, path, time_s, rays=IDEAL_RAYS):
    return film(world, path, time_s, rays=rays, readout_s=0)


def write_clip(file, frames, *options, fps=FPS):
    subprocess.run(["ffmpeg", "-v", "error", "-f", "rawvideo", "-pix_fmt", "gray", "-r", str(fps),
                    "-s", f"{WIDTH}x{HEIGHT}", "-i", "-", *options, "-c:v", "ffv1", file],
                   input=np.rint(frames).astype(np.uint8).tobytes(), check=True)


def read_clip(file, width=WIDTH, height=HEIGHT):
    pixels = subprocess.run(["ffmpeg", "-v", "error", "-i", file, "-vsync", "0", "-f", "rawvideo",
                             "-pix_fmt", "gray", "-"], capture_output=True, check=True).stdout
    return np.frombuffer(pixels, np.uint8).reshape(-1, height, width)


def write_poses(file, path, times_s, offset_s=0):
    np.savetxt(file, np.c_[times_s + offset_s, np.zeros((len(times_s), 3)),
                           path(times_s).as_quat()], "%.9f")


def shift_px(picture, truth, where=lambda x, y: True):
    """How far the picture's content lies from the truth's, RMS over a grid."""
    height, width = picture.shape
    points = np.float32([(x, y) for y in range(height // 8, height - 24, 20)
                         for x in range(40, width - 40, 20) if where(x, y)])
    moved = cv2.calcOpticalFlowPyrLK(np.rint(truth).astype(np.uint8),
                                     np.rint(picture).astype(np.uint8), points, None)[0]
    return np.sqrt(np.mean(np.sum((moved - points)**2, axis=1)))
