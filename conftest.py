import os

# Set before NumPy loads, and inherited by every kernel, so that a plain `pytest`
# computes as `python tasks.py test` does.
os.environ["OMP_NUM_THREADS"] = "1"
os.environ["OPENBLAS_NUM_THREADS"] = "1"
# Linux's malloc hands each big array back, and the next must be paged in afresh. Keep them.
os.environ["MALLOC_MMAP_THRESHOLD_"] = str(32 * 2**20)
os.environ["MALLOC_TRIM_THRESHOLD_"] = str(256 * 2**20)

import matplotlib

# Where there is a screen, a test's figure would otherwise open a window. Set here, and not
# in the environment, which would take the kernels' inline figures away.
matplotlib.use("agg")

pytest_plugins = ["tests.suite", "tests.warm"]
