import subprocess
import sys

from PySide6.QtWidgets import QApplication

import guiapp
from guiapp.ui.shell import Shell


def test_the_window_opens_on_the_result_without_fitting_again(qtbot):
    result = guiapp.run("boost", "moons", rounds=9, step=4)
    result.show()
    (shell,) = [w for w in QApplication.topLevelWidgets() if isinstance(w, Shell) and w.isVisible()]
    session = shell.centralWidget().session
    qtbot.waitUntil(lambda: session.picture is not None)
    assert (session.picture.trace, session.step) == (result.trace, 4)
    assert shell.close()


def test_a_script_waits_for_each_window(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    code = """
import guiapp
from PySide6.QtCore import QTimer
from guiapp.ui.shell import Shell

def close_soon(shell, event):
    QTimer.singleShot(100, shell, lambda: print("closed", shell.close()))

Shell.showEvent = close_soon
result = guiapp.run("prune")
for _ in range(2):
    result.show()
    print("returned")
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout) == (0, "closed True\nreturned\n" * 2)
