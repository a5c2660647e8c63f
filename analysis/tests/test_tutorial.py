"""Runs docs/tutorial.md, and compares what it prints with what the page shows."""

import os
import re
import subprocess

import numpy as np

import support

NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?"


def numbers(text):
    return [float(word) for word in re.findall(NUMBER, text)]


def test_the_tutorial(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{support.PROGRAM.parent}{os.pathsep}{os.environ['PATH']}")
    page = (support.ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    printed, names = "", {}
    for language, text in re.findall(r"^```(\w+)\n(.*?)^```", page, re.DOTALL | re.MULTILINE):
        if language == "sh":
            run = subprocess.run(["sh", "-ec", text], capture_output=True, encoding="utf-8")
            assert run.returncode == 0, run.stderr
            printed = run.stdout
        elif language == "text":
            assert re.sub(NUMBER, "", printed).split() == re.sub(NUMBER, "", text).split()
            np.testing.assert_allclose(numbers(printed), numbers(text), rtol=0.02)
        else:
            exec(text, names)
    predicted = numbers(printed)[1::2]
    np.testing.assert_allclose(names["predicted"][:, 0], predicted, rtol=1e-8)
    speed, grip = np.array([50, 100, 80]) / 3.6, np.array([0.8, 0.5, 0.35 - 0.05])
    np.testing.assert_allclose(predicted, speed**2 / (2 * 9.81 * grip), atol=1)
