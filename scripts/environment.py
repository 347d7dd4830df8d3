"""Makes the project's virtual environment, `.venv`, and runs things in it.

As a script it installs the extras that it is given: python3 scripts/environment.py test lint
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")


def install(*extras: str) -> None:
    """Install the project and these extras, unless that is done and nothing has changed since."""
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before pip can check)
        sys.exit(f"This needs Python 3.11 or later, not {sys.version.split()[0]}.")
    wanted = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    state = hashlib.sha256(b"".join([bytes(ROOT), *wanted])).hexdigest()[:16]
    stamps = [VENV / f".installed-{extra}" for extra in ("project", *extras)]
    if PYTHON.exists() and all(stamp.exists() and stamp.read_text() == state for stamp in stamps):
        return
    print("Installing into .venv. The first time takes a minute or two.", flush=True)
    has_pip = PYTHON.exists() and any(PROGRAMS.glob("pip*"))
    if not has_pip and subprocess.call([sys.executable, "-m", "venv", "--clear", VENV]):
        sys.exit("Could not make .venv. On Debian and Ubuntu, install python3-venv.")
    project = f".[{','.join(extras)}]" if extras else "."
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--constraint", "constraints.txt", "--editable", project], cwd=ROOT):
        sys.exit("Could not install the project. The reason is above.")
    for stamp in stamps:
        stamp.write_text(state)


def run(module: str, *arguments: str) -> None:
    """Become `python -m module` in the environment, as if it were activated."""
    os.chdir(ROOT)
    os.environ["PATH"] = os.pathsep.join([str(PROGRAMS), os.environ.get("PATH", "")])
    command = [str(PYTHON), "-m", module, *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Windows has no exec; the child gets Ctrl+C too
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    install(*sys.argv[1:])
