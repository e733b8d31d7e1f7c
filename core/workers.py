"""How long work shares the cores."""

import os


def leave_the_cores_to_jobs() -> None:
    """Before SciPy loads. Its BLAS would keep a thread spinning on every core during a fit."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
