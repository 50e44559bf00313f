"""A Python that starts with the libraries already imported, since the tests start over 100.

Each is a new process, forked from one that has run nothing of the book's. This plugin makes
it the `python3` kernel. Only Linux forks safely, so elsewhere it is the usual Python.
"""

import contextlib
import json
import os
import shlex
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

HERE = Path(__file__).parent
FORKS = sys.platform == "linux"
FOLDER = "WARM_PYTHON_FOLDER"


def python(module):
    """The command that stands for `python -m module`."""
    if not FORKS:
        return [sys.executable, "-m", module]
    address = os.path.join(os.environ[FOLDER], "socket")
    return [sys.executable, "-I", "-S", str(HERE / "client.py"), address, module]


@contextlib.contextmanager
def _serving(folder):
    # Listening starts here, so a client that comes during the imports simply waits.
    with socket.create_server(str(folder / "socket"), family=socket.AF_UNIX) as listener:
        server = subprocess.Popen(
            [sys.executable, HERE / "server.py", str(listener.fileno())],
            pass_fds=[listener.fileno()],
            stdin=subprocess.PIPE,
            start_new_session=True,
        )
    with server:
        yield
        server.kill()


def _put_first(variable, folder):
    folders = [str(folder), os.environ.get(variable)]
    os.environ[variable] = os.pathsep.join(filter(None, folders))


def _leave_out_the_iri_parser(folder):
    """jsonschema loads it if it can, which takes seconds. No notebook needs it."""
    (folder / "rfc3987_syntax.py").write_text("raise ImportError", encoding="utf-8")
    _put_first("PYTHONPATH", folder)


def _warm_alembic(folder):
    """nbgrader runs this command for each new gradebook, and it imports all of nbgrader."""
    command = folder / "alembic"
    command.write_text(f'#!/bin/sh\nexec {shlex.join(python("alembic"))} "$@"\n', "utf-8")
    command.chmod(0o700)
    _put_first("PATH", folder)


def pytest_configure(config):
    if FOLDER in os.environ:  # a worker, or a run that a test has started
        return
    stack = contextlib.ExitStack()
    config.add_cleanup(stack.close)
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    stack.enter_context(
        patch.dict(os.environ, {FOLDER: str(folder), "JUPYTER_PATH": str(folder)})
    )
    _leave_out_the_iri_parser(folder)
    if FORKS:
        stack.enter_context(_serving(folder))
        _warm_alembic(folder)
    command = [*python("ipykernel_launcher"), "-f", "{connection_file}"]
    kernel = {"argv": command, "display_name": "Python 3", "language": "python"}
    (spec := folder / "kernels" / "python3").mkdir(parents=True)
    (spec / "kernel.json").write_text(json.dumps(kernel), encoding="utf-8")
