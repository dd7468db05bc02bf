"""Jobs for the runner's tests. Workers import them by name, which they could not do from a test module."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from percproof.evidence import Evidence, Repair


def square(number):
    return number * number


def logged_square(number, log):
    with open(log, "a") as file:
        file.write(f"{number}\n")
    return number * number


def evidence_with(tree):
    return Evidence(repairs=(Repair(-1, (0, 1), tree, "sign"),))


def process_id(_):
    return os.getpid()


def surroundings():
    import colorsys

    return [str(hash("text")), os.environ["OPENBLAS_NUM_THREADS"], str(hasattr(colorsys, "rgb_to_hsv"))]


def meet(mine, other):
    """Ends only if another job runs at the same time."""
    Path(mine).touch()
    while not Path(other).exists():
        time.sleep(0.01)
    return os.getpid()


def chatter():
    print("=1", flush=True)
    os.write(1, b"=2\n")
    os.write(2, b"=3\n")
    return len(sys.stdin.read())


def nap(seconds):
    time.sleep(seconds)
    return 1


def spin(announcement=None):
    if announcement:
        Path(announcement).write_text(str(os.getpid()))
    return sum(range(10**15))  # one call into C, which no signal handler or thread can interrupt


def start_a_process():
    return subprocess.Popen([sys.executable, "-c", "import time; time.sleep(100)"], stdout=subprocess.DEVNULL).pid


def hoard():
    blocks = []
    while len(blocks) < 100:
        blocks.append(b"x" * 10**7)
        time.sleep(0.01)


def divide():
    return 1 // 0


def leave():
    sys.exit(3)


def vanish():
    os._exit(3)


def crash():
    ctypes.string_at(0)


def be_killed():
    os.kill(os.getpid(), signal.SIGKILL)


def be_killed_once(mark):
    if not Path(mark).exists():
        Path(mark).touch()
        os._exit(9)
    return 1


def wait_for_a_busy_process(seconds):
    program = f"import time\nwhile time.process_time() < {seconds}: pass"
    return subprocess.run([sys.executable, "-c", program]).returncode


def return_no_json():
    return object()


def return_text():
    return "not a number"
