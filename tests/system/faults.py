"""Runs the program with tests/faults/inject.c preloaded, and judges what it leaves behind."""

import collections
import os
import shutil
import tempfile
from pathlib import Path

import h5py
import numpy as np

from support import DONE, FAILED, PROGRAM, TIMEOUT_SECONDS, randsweep, started, write_job

LIBRARY = PROGRAM.with_name("libinject.so")
OUT = "out.h5"
LITTER = {f"{OUT}.lock", f"{OUT}.randsweep-new"}

Call = collections.namedtuple("Call", "name offset size spoilt path")
Outcome = collections.namedtuple("Outcome", "status out err calls")
Point = collections.namedtuple("Point", "seconds answers")


def injection(folder, **settings):
    """The environment for faults in `folder`. `at=3` sets INJECT_AT."""
    assert LIBRARY.exists(), f"{LIBRARY} is not built"
    return {
        "LD_PRELOAD": str(LIBRARY),
        "ASAN_OPTIONS": "verify_asan_link_order=0:detect_leaks=0",
        "INJECT_FOLDER": str(folder.resolve()),
        **{f"INJECT_{name.upper()}": str(value) for name, value in settings.items()},
    }


def injected(folder, *arguments, env=(), **settings):
    """Runs a command to its end, whatever that is."""
    with tempfile.NamedTemporaryFile("r") as log:
        env = {**injection(folder, log=log.name, **settings), **dict(env)}
        with started(*arguments, env=env) as process:
            out, err = process.communicate(timeout=TIMEOUT_SECONDS)
        lines = [line.split(" ", 4) for line in log.read().splitlines()]
    calls = [Call(name, *map(int, numbers), Path(path)) for name, *numbers, path in lines]
    return Outcome(process.returncode, out, err, calls)


def finished_points(path):
    """The done points by id, as plain h5py reads them. None may have failed."""
    if not path.exists():
        return {}
    with h5py.File(path, "r") as file:
        status = file["status"][()]
        names = ("id", "seconds", "rmse_train", "rmse_test", "spectrum_start", "spectrum_count")
        columns = [file[name][()][status == DONE] for name in names]
        spectra = file["singular_values"][()]
    assert FAILED not in status
    return {
        name: Point(seconds, (train, test, *spectra[start : start + count]))
        for name, seconds, train, test, start, count in zip(*columns, strict=True)
    }


def assert_right(points, undisturbed):
    """The jobs here are well conditioned, so that the number of ranks moves only the last bits."""
    for name, point in points.items():
        assert point.seconds > 0
        np.testing.assert_allclose(point.answers, undisturbed[name].answers, rtol=1e-9)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


class Scene:
    """A command that writes OUT, what OUT holds before it, and what an undisturbed run gives.

    `kind` is create, resume, rebuild or merge. `job` has a list of widths and several seeds.
    """

    def __init__(self, folder, kind, job):
        self.start = folder / "start"
        self.start.mkdir()
        whole = write_job(folder, job)
        narrow = write_job(folder, {**job, "M": job["M"][:1]}, "narrow")
        self.command = ["run", whole]
        if kind != "create":
            randsweep("run", whole if kind == "resume" else narrow, "-o", self.start / OUT)
        if kind == "resume":
            with h5py.File(self.start / OUT, "r+") as file:
                file["status"][len(file["status"]) // 2 :] = 0
        if kind == "merge":
            rest = write_job(folder, {**job, "M": job["M"][1:]}, "rest")
            randsweep("run", rest, "-o", folder / "rest.h5")
            self.command = ["merge", self.start / OUT, folder / "rest.h5"]
        randsweep("run", whole, "-o", folder / "undisturbed.h5")
        self.undisturbed = finished_points(folder / "undisturbed.h5")
        self.before = finished_points(self.start / OUT)

    def set_up(self, folder):
        """Puts the starting state into `folder`, and returns the command's arguments."""
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(self.start, folder)
        return [*self.command, "-o", folder / OUT]

    def check_remains(self, folder):
        """The finished points in `folder`, which are right and include all earlier ones."""
        assert set(os.listdir(folder)) <= {OUT, *LITTER}
        points = finished_points(folder / OUT)
        assert self.before.items() <= points.items()
        assert_right(points, self.undisturbed)
        return points

    def check_resumes(self, folder):
        """The same command finishes the job, computes nothing twice and leaves no litter."""
        kept = self.check_remains(folder)
        randsweep(*self.command, "-o", folder / OUT)
        points = self.check_remains(folder)
        assert kept.items() <= points.items()
        assert points.keys() == self.undisturbed.keys()
        assert os.listdir(folder) == [OUT]
