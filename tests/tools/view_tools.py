"""Drives the window on an X server of its own, with real events, and reads its pixels."""
import contextlib
import ctypes
import os
import struct
import subprocess
import time

import numpy as np
import pytest

WIDTH, HEIGHT = 1360, 768
PATIENCE_S = 180  # Only a failing test waits this long.


def eventually(condition, explain=lambda: ""):
    """The first true value of `condition`."""
    deadline = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < deadline, explain()
        time.sleep(0.03)
    return value


def shows_a_problem(screen):
    """Whether there is red text across the middle of the picture."""
    middle = screen[250:450, :1045].astype(int)
    return ((middle[..., 0] > 200) & (middle[..., 1] < 130) & (middle[..., 2] < 130)).sum() > 100


class Display:
    """An Xvfb with no window manager, whose screen is a file."""

    def __init__(self, folder, *options):
        reader, writer = os.pipe()
        self.server = subprocess.Popen(
            ["Xvfb", "-displayfd", str(writer), "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-fbdir",
             folder, "-nolisten", "tcp", "-noreset", "-nocursor", "-r", *options],
            pass_fds=[writer], stderr=subprocess.DEVNULL)
        os.close(writer)
        with os.fdopen(reader) as pipe:
            self.name = f":{int(pipe.readline())}"
        self.environment = {**os.environ, "DISPLAY": self.name}
        # An XWD file: a header, a colour map, and rows of BGRX.
        data = np.memmap(folder / "Xvfb_screen0", mode="r")
        header = struct.unpack(">20I", data[:80])
        rows = data[header[0] + 12 * header[19]:][:WIDTH * HEIGHT * 4]
        self.screen = rows.reshape(HEIGHT, WIDTH, 4)[..., 2::-1]

    def close(self):
        self.server.terminate()
        self.server.wait()

    def xdotool(self, *arguments):
        return subprocess.run(["xdotool", *map(str, arguments)], env=self.environment,
                              capture_output=True, text=True, check=False).stdout.strip()

    def pixels(self):
        """RGB, as they are now."""
        return np.array(self.screen)

    def press_close_button(self, window):
        """Sends what a window manager would, which Debian 12's xdotool cannot."""
        long, pointer = ctypes.c_long, ctypes.c_void_p
        x11 = ctypes.CDLL("libX11.so.6")
        x11.XOpenDisplay.restype = pointer
        display = pointer(x11.XOpenDisplay(self.name.encode()))
        protocols, delete = (x11.XInternAtom(display, name, 0)
                             for name in (b"WM_PROTOCOLS", b"WM_DELETE_WINDOW"))
        client_message = (long * 24)(33, 0, 1, 0, int(window), protocols, 32, delete)
        x11.XSendEvent(display, long(int(window)), 0, long(0), client_message)
        x11.XCloseDisplay(display)


class Viewer:
    """One run of `plumbline view`."""

    def __init__(self, display, program, folder, arguments, environment):
        self.display = display
        self.log_file = folder / "view.log"
        display.xdotool("mousemove", WIDTH - 2, HEIGHT - 2)
        with self.log_file.open("w") as log:
            self.process = subprocess.Popen(
                [program, "view", *map(str, arguments)], cwd=folder, stdout=subprocess.PIPE,
                stderr=log, text=True, env={**display.environment, **environment})

    def find_window(self):
        self.window = self.until(
            lambda: self.display.xdotool("search", "--onlyvisible", "--name", " - Plumbline$"))

    def log(self):
        return self.log_file.read_text()

    def title(self):
        return self.display.xdotool("getwindowname", self.window)

    def until(self, condition):
        def holds():
            assert self.process.poll() is None, self.log()
            return condition()
        return eventually(holds, self.log)

    def until_title(self, text):
        self.until(lambda: text in self.title())

    def until_log(self, text):
        self.until(lambda: text in self.log())

    def until_pixels(self, condition):
        self.until(lambda: condition(self.display.pixels()))

    def keys(self, *names):
        self.display.xdotool("key", *names)

    def click(self, x, y, button=1, times=1):
        self.display.xdotool("mousemove", x, y, "click", "--repeat", times, "--delay", 1, button)

    def drag(self, start, end):
        self.display.xdotool("mousemove", *start, "mousedown", 1, "mousemove", *end, "mouseup", 1)

    def press_close_button(self):
        self.display.press_close_button(self.window)

    def ends(self, status=0):
        """Its standard output."""
        output = self.process.communicate(timeout=PATIENCE_S)[0]
        assert self.process.returncode == status, self.log()
        return output


@contextlib.contextmanager
def viewing(display, plumbline, *arguments, **environment):
    viewer = Viewer(display, plumbline.path, plumbline.folder, arguments, environment)
    try:
        viewer.find_window()
        yield viewer
    finally:
        viewer.process.kill()
        viewer.process.wait()


@pytest.fixture(scope="module", name="display")
def display_fixture(tmp_path_factory):
    display = Display(tmp_path_factory.mktemp("display"))
    yield display
    display.close()


@pytest.fixture(name="view")
def view_fixture(display, plumbline):
    """Opens a window, which goes when the test ends."""
    with contextlib.ExitStack() as stack:
        yield lambda *arguments, **environment: stack.enter_context(
            viewing(display, plumbline, *arguments, **environment))
