"""The program under test, and a folder in which a test plays its user."""
import contextlib
import hashlib
import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
PATIENCE = 120  # s; only a hang takes that long.
TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"

program = None


class Program:
    def __init__(self, file, download, launcher):
        self.file = file
        self.download = download  # The top folder of an unpacked archive, or None.
        self.for_windows = file.suffix == ".exe"
        self.under_wine = self.for_windows and os.name != "nt"
        self.launcher = ["wine"] if self.under_wine else launcher

    def whole_path(self, path):
        """As the program's own system writes it."""
        return "Z:" + str(path).replace("/", "\\") if self.under_wine else str(path)


@contextlib.contextmanager
def wine_in(folder):
    """A Windows of its own, with no display, which stays up between commands."""
    folder.mkdir()
    os.environ.pop("DISPLAY", None)
    os.environ.update(
        WINEPREFIX=str(folder),
        WINEDEBUG="-all",
        WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe=",
        LC_ALL="C.UTF-8",
    )
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run(["wineserver", "--persistent"], check=True, **quiet)
    try:
        subprocess.run(["wine", "wineboot", "--init"], check=True, **quiet)
        yield
    finally:
        subprocess.run(["wineserver", "--kill"])
        subprocess.run(["wineserver", "--wait"])


@contextlib.contextmanager
def program_at(file, launcher):
    global program
    with tempfile.TemporaryDirectory() as folder:
        scratch, download = Path(folder), None
        if file.name.endswith((".zip", ".tar.gz")):
            shutil.unpack_archive(file, scratch / "unpacked")
            (download,) = (scratch / "unpacked").iterdir()
            (file,) = (download / "bin").iterdir()
        program = Program(file.resolve(), download, launcher)
        with wine_in(scratch / "wine") if program.under_wine else contextlib.nullcontext():
            yield


def tumbling(count=3, **more):
    """A scene of boxes in free flight."""
    body = {
        "shape": {"box": [1, 2, 3]},
        "grid": {"count": [count, 1, 1], "spacing": [4, 0, 0]},
        "angular_velocity": {"min": [-2, -2, -2], "max": [2, 2, 2]},
    }
    return {"frames": 12, "collisions": False, "bodies": [body], **more}


def endless():
    """A scene that takes minutes, with its files open."""
    return tumbling(2000, frames=4000, gravity=[0, 0, 0], solver={"substeps": 500})


class Workspace(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.here = Path(scratch.name).resolve()

    def write(self, name, contents):
        file = self.here / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes((contents if isinstance(contents, str) else json.dumps(contents)).encode())
        return file

    def launch(self, command):
        """Starts any program of the system under test. It ends with the test at the latest."""
        if os.name == "nt":
            own_signals = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
        else:  # A shell has what it runs in the background ignore Ctrl-C.
            own_signals = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
        pipes = {name: subprocess.PIPE for name in ("stdin", "stdout", "stderr")}
        process = subprocess.Popen(program.launcher + command, cwd=self.here, **pipes, **own_signals)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def start(self, *words):
        return self.launch([str(program.file), *words])

    def expect(self, code, *words, given=b"", patience=PATIENCE):
        """Runs the program to its end. Gives standard output as bytes, and standard error as text."""
        process = self.start(*words)
        out, err = process.communicate(given, patience)
        self.assertEqual(process.returncode, code, f"{words}\n{err.decode(errors='replace')}")
        return out, err.decode()

    def result(self, *words):
        return json.loads(self.expect(0, *words, "--json")[0])

    def wait_until(self, condition, process):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            if process.poll() is not None:
                self.fail(f"it ended early: {process.communicate()[1]}")
            self.assertLess(time.monotonic(), deadline, "it never came to that")
            time.sleep(0.01)

    def interrupt(self, process):
        """Presses Ctrl-C, which Wine makes of SIGINT. Gives the seconds that the program took to end."""
        began = time.monotonic()
        process.send_signal(signal.CTRL_BREAK_EVENT if os.name == "nt" else signal.SIGINT)
        process.wait(PATIENCE)
        seconds = time.monotonic() - began
        by_ctrl_c = 0xC000013A
        if program.under_wine:
            by_ctrl_c &= 0xFF
        self.assertEqual(process.returncode, by_ctrl_c if program.for_windows else -signal.SIGINT)
        self.assertEqual(process.stderr.read().decode().splitlines()[-1:], ["error: interrupted"])
        return seconds

    def tree(self, folder="."):
        """A digest of each file in and below a folder, hidden ones too, and the names of the folders."""
        top = self.here / folder
        return {
            path.relative_to(top).as_posix(): path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest()
            for path in sorted(top.rglob("*"))
        }
