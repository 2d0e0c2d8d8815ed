"""Times the yardstick, or a packaged tool, on one workload: peers.py TOOL WORKLOAD.

Prints the best processor time in seconds, or nothing if the tool has no such job.
"""

import subprocess
import sys
import time
import warnings
from collections.abc import Callable

import numpy as np
import yardstick

Job = Callable[[], object]
# The rows and columns of each workload that benches/speed/workloads.rs names.
SHAPES = {
    "logit-small": (200, 1),
    "logit-large": (10_000, 32),
    "mmd-medium": (1000, 16),
    "mmd-large": (5000, 16),
    "auto": (500, 16),
    "me": (5000, 16),
    "fssd": (5000, 16),
    "ksd": (2000, 16),
    "nfsic": (5000, 8),
    "mmd-small": (50, 4),
}
EPOCHS = {"logit-small": 100, "logit-large": 20}


def numpy_job(name: str, x: np.ndarray, y: np.ndarray) -> Job:
    if name in EPOCHS:
        return lambda: yardstick.logit(x, y, EPOCHS[name])
    scores, related = -y, y + 0.2 * x
    jobs: dict[str, Job] = {
        "auto": lambda: yardstick.fuse(x, y),
        "me": lambda: yardstick.me(x, y),
        "fssd": lambda: yardstick.fssd(y, scores),
        "ksd": lambda: yardstick.ksd(y, scores),
        "nfsic": lambda: yardstick.nfsic(x, related),
    }
    return jobs.get(name, lambda: yardstick.mmd(x, y))


def sklearn_job(name: str, x: np.ndarray, y: np.ndarray) -> Job:
    from sklearn.neural_network import MLPClassifier

    warnings.simplefilter("ignore")

    def job() -> float:
        rows, labels, held_out, first = yardstick.split(x, y)
        epochs = EPOCHS[name]
        model = MLPClassifier(
            (32, 32), batch_size=100, max_iter=epochs, n_iter_no_change=epochs
        )
        logs = model.fit(rows, labels).predict_log_proba(held_out)
        return yardstick.perm_p(logs[:, 0] - logs[:, 1], first)

    return job


def jax_job(name: str, x: np.ndarray, y: np.ndarray) -> Job:
    import jax
    import jax.numpy as jnp
    from jax.example_libraries import optimizers, stax

    layers = [
        stax.Dense(32),
        stax.Relu,
        stax.Dense(32),
        stax.Relu,
        stax.Dense(2),
        stax.LogSoftmax,
    ]
    start, apply = stax.serial(*layers)
    begin, update, weights_of = optimizers.adam(1e-3)

    @jax.jit
    def logits(
        rows: jax.Array, labels: jax.Array, batches: jax.Array, new: jax.Array
    ) -> jax.Array:
        def loss(weights: list, batch: jax.Array) -> jax.Array:
            return -apply(weights, rows[batch])[jnp.arange(100), labels[batch]].mean()

        def step(
            at: int, state: optimizers.OptimizerState
        ) -> optimizers.OptimizerState:
            return update(at, jax.grad(loss)(weights_of(state), batches[at]), state)

        state = begin(start(jax.random.key(0), rows.shape)[1])
        logs = apply(weights_of(jax.lax.fori_loop(0, len(batches), step, state)), new)
        return logs[:, 0] - logs[:, 1]

    def job() -> float:
        rows, labels, held_out, first = yardstick.split(x, y)
        orders = np.tile(np.arange(len(rows)), (EPOCHS[name], 1))
        batches = np.random.default_rng(0).permuted(orders, axis=1).reshape(-1, 100)
        return yardstick.perm_p(
            np.asarray(logits(rows, labels, batches, held_out)), first
        )

    return job


R_CALLS = {
    "energy": "energy::eqdist.etest(rbind(x, y), c(1000, 1000), R = 1000)",
    "kernlab": "kernlab::kmmd(x, y, asymptotic = TRUE, ntimes = 1000)",
}


def r_seconds(tool: str) -> float:
    draw = "x <- matrix(rnorm(16000), 1000); y <- matrix(rnorm(16000), 1000)"
    timing = f"cat('\\n', system.time({R_CALLS[tool]})[['user.self']])"
    script = f"{draw}; library({tool}); {timing}"
    return float(
        subprocess.check_output(["Rscript", "-e", script], text=True).split()[-1]
    )


def best_seconds(job: Job) -> float:
    """The first call warms up, and compiles where that applies."""
    job()
    times: list[float] = []
    while len(times) < 3 or sum(times) < 1.0:
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def main(tool: str, name: str) -> None:
    x, y = np.random.default_rng(0).standard_normal((2, *SHAPES[name]))
    y[:, 0] += 0.1
    if tool == "numpy":
        print(best_seconds(numpy_job(name, x, y)))
    elif tool in R_CALLS and name == "mmd-medium":
        print(r_seconds(tool))
    elif tool not in R_CALLS and name in EPOCHS:
        print(
            best_seconds(
                {"scikit-learn": sklearn_job, "jax": jax_job}[tool](name, x, y)
            )
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
