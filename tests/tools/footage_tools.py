"""Makes footage with other programs, and has them judge what Plumbline writes."""
import json
import subprocess

import numpy as np
import pytest

WIDTH, HEIGHT = 160, 96
SIZE = f"{WIDTH}x{HEIGHT}"


def write_profile(path, width=WIDTH, height=HEIGHT, **coefficients):
    lens = {"model": "brown_conrady", "fx": 0.8 * width, "fy": 0.8 * width,
            "cx": (width - 1) / 2, "cy": (height - 1) / 2, **coefficients}
    path.write_text(json.dumps({"format": "plumbline-lens-profile", "version": 1, "lens": lens,
                                "image_size": {"width": width, "height": height}}))


@pytest.fixture(autouse=True)
def in_folder_with_lenses(tmp_path, monkeypatch):
    """ideal.json changes no pixel; barrel.json moves them all."""
    monkeypatch.chdir(tmp_path)
    write_profile(tmp_path / "ideal.json")
    write_profile(tmp_path / "barrel.json", k1=-0.25)


def undistort(plumbline, source, output, *options, lens="ideal.json", **keywords):
    return plumbline("undistort", source, "-p", lens, "-o", output, *options, **keywords)


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, check=False, **options)
    assert result.returncode == 0, result.stderr
    return result


def ffmpeg(arguments):
    """Anything that it calls an error fails the test."""
    result = run("ffmpeg", "-nostdin", "-y", "-v", "error", *arguments.split())
    assert result.stderr == b""
    return result.stdout


def pattern(frames=12, rate=25, size=SIZE):
    return f"-f lavfi -i testsrc2=s={size}:r={rate},trim=end_frame={frames}"


def tone(seconds):
    return f"-f lavfi -i sine=d={seconds}:r=48000"


def probe(file, *options):
    return json.loads(run("ffprobe", "-v", "error", "-of", "json", "-show_streams", "-show_format",
                          *options, file).stdout)


def stream(file, kind="video"):
    return next(s for s in probe(file)["streams"] if s["codec_type"] == kind)


def frame_times(file):
    frames = probe(file, "-select_streams", "v", "-show_frames")["frames"]
    return [float(frame["best_effort_timestamp_time"]) for frame in frames]


def frame_hashes(file, options=""):
    text = ffmpeg(f"-noautorotate -i {file} -map 0:v -fps_mode passthrough {options} -f framemd5 -")
    return [line.split()[-1] for line in text.splitlines() if not line.startswith(b"#")]


def decoded(file, pixel_format="rgb24", options=""):
    """All samples in a row, as floats."""
    data = ffmpeg(f"-noautorotate -i {file} -map 0:v -fps_mode passthrough {options} "
                  f"-sws_flags accurate_rnd+full_chroma_int -pix_fmt {pixel_format} -f rawvideo -")
    return np.frombuffer(data, "<u2" if pixel_format.endswith("le") else "u1").astype(float)


def psnr(first, second, white=255):
    return 10 * np.log10(white ** 2 / max(np.mean((first - second) ** 2), 1e-9))


def exif_of_each(*files):
    return json.loads(run("exiftool", "-json", "-n", "-G1", "-a", *files).stdout)


def exif(file):
    return exif_of_each(file)[0]


def oiiotool(arguments):
    return run("oiiotool", *arguments.split(), text=True).stdout
