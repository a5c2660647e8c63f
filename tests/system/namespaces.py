"""Private Linux namespaces, in which a test can have its own network and mounts."""

import contextlib
import shutil
import subprocess

import pytest


def require_namespaces():
    """Skips the test unless this user may make them."""
    for tool in ("unshare", "nsenter", "ip"):
        if not shutil.which(tool):
            pytest.skip(f"needs {tool}, from util-linux and iproute2")
    if subprocess.run(["unshare", "--net", "--mount", "true"], capture_output=True).returncode:
        pytest.skip("needs root, to make network and mount namespaces")


class Namespace:
    def __init__(self, pid):
        self.pid = pid
        self.enter = ["nsenter", f"--target={pid}", "--net", "--mount", "--uts"]

    def run(self, *command):
        subprocess.run([*self.enter, *map(str, command)], check=True, timeout=30)


@contextlib.contextmanager
def namespace():
    """A network with nothing but its loopback device, private mounts and a host name of its own."""
    require_namespaces()
    # It lasts until this process ends or closes the pipe.
    command = ["unshare", "--net", "--mount", "--uts", "sh", "-c", "echo && read -r _"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as keeper:
        keeper.stdout.readline()
        space = Namespace(keeper.pid)
        space.run("ip", "link", "set", "lo", "up")
        yield space
