"""Import the libraries once, and then fork a process for each client."""

import contextlib
import gc
import importlib
import json
import os
import runpy
import select
import signal
import socket
import sys
import threading

import numpy as np

# Never `helpers`, nor what looks for a notebook or changes a library as it is imported.
LIBRARIES = [
    "ipykernel.debugger",
    "ipykernel.kernelapp",
    "matplotlib.pyplot",
    "nbgrader.apps.nbgraderapp",
    "pandas",
    "scipy.stats",
    "sklearn.calibration",
    "sklearn.datasets",
    "sklearn.ensemble",
    "sklearn.linear_model",
    "sklearn.model_selection",
]


def accept(listener):
    """Return a client's connection in a new process. This one goes on until pytest ends."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        client, _ = listener.accept()
        if os.fork() == 0:
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            listener.close()
            return client
        client.close()
    sys.exit()


def watch(job, client):
    """The job gets the client's signals and dies with it. The client gets its status."""

    def pass_on_signals():
        with contextlib.suppress(ProcessLookupError):  # it may have just ended
            while number := client.recv(1):
                os.kill(job, number[0])
            os.killpg(job, signal.SIGKILL)

    threading.Thread(target=pass_on_signals, daemon=True).start()
    status = os.waitstatus_to_exitcode(os.waitpid(job, 0)[1])
    try:
        client.send(str(status).encode())
    finally:
        os._exit(0)


def main():
    listener = socket.socket(fileno=int(sys.argv[1]))
    select.select([listener, sys.stdin], [], [])  # many runs never need it
    # A kernel sets this as it starts, which is now too late for matplotlib to read it.
    os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
    for name in LIBRARIES:
        importlib.import_module(name)
    gc.freeze()  # or each process would walk all those objects, and so copy them
    gc.set_threshold(50_000)  # the default looks for cycles after every 700 objects

    client = accept(listener)
    _, streams, _, _ = socket.recv_fds(client, 1, 3)
    with client.makefile("rb", buffering=0) as request:
        arguments, folder, environment = json.loads(request.readline())
    if job := os.fork():
        watch(job, client)

    client.close()
    os.setsid()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's & ignores it
    for standard, stream in enumerate(streams):
        os.dup2(stream, standard)
        os.close(stream)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    # With one shared state, a chapter that forgot its seed would still repeat itself.
    np.random.seed()  # noqa: NPY002
    sys.argv[:], sys.path[0] = arguments, folder
    runpy.run_module(arguments[0], run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main()
