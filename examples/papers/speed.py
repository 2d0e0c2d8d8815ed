"""Times the convolutional classifier's training in samedist, PyTorch and JAX, on one core (Linux).

All three take the same layers, dropout, Adam and batches. samedist's time is that of a whole
process that runs the test. The others' is their training loop alone, once warmed up and compiled.
"""

import argparse
import os
import resource
import subprocess
import time
from collections.abc import Callable
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
import optax
import torch
from autoencoder import Layers, dense, filter_and_average, start
from torch import nn

TRAINING_IMAGES, EPOCHS, BATCH = 500, 10, 100
STEPS = TRAINING_IMAGES * EPOCHS // BATCH
IMAGES = np.random.default_rng(0).random((BATCH, 28, 28, 1), dtype=np.float32)
LABELS: np.ndarray = np.arange(BATCH) % 2


def pytorch_training(layout: torch.memory_format) -> Callable[[], None]:
    network = nn.Sequential(
        *(nn.Conv2d(1, 16, 5), nn.ReLU(inplace=True), nn.AvgPool2d(2)),
        *(nn.Conv2d(16, 32, 5), nn.ReLU(inplace=True), nn.AvgPool2d(2)),
        *(
            nn.Flatten(),
            nn.Linear(512, 128),
            nn.ReLU(),
            nn.Dropout(),
            nn.Linear(128, 2),
        ),
    ).to(memory_format=layout)
    adam = torch.optim.Adam(network.parameters(), fused=True)
    images = torch.from_numpy(IMAGES).reshape(BATCH, 1, 28, 28).to(memory_format=layout)
    labels = torch.from_numpy(LABELS)

    def train() -> None:
        for _ in range(STEPS):
            adam.zero_grad()
            nn.functional.cross_entropy(network(images), labels).backward()
            adam.step()

    return train


def jax_training() -> Callable[[], None]:
    encoder = start(np.random.default_rng(0), 128)
    first = {name: encoder[name] for name in ["filter1", "filter2", "gather"]}
    first["output"] = (jnp.full((128, 2), 0.01), jnp.zeros(2))
    adam = optax.adam(1e-3)

    def loss(layers: Layers, images: jax.Array, key: jax.Array) -> jax.Array:
        values = filter_and_average(images, *layers["filter1"])
        values = filter_and_average(values, *layers["filter2"])
        values = dense(layers, "gather", values.reshape(-1, 512))
        values *= 2 * jax.random.bernoulli(key, shape=values.shape)
        logits = values @ layers["output"][0] + layers["output"][1]
        return optax.softmax_cross_entropy_with_integer_labels(logits, LABELS).mean()

    @jax.jit
    def step(
        layers: Layers, state: optax.OptState, images: jax.Array, seed: int
    ) -> tuple:
        change, state = adam.update(
            jax.grad(loss)(layers, images, jax.random.key(seed)), state
        )
        return optax.apply_updates(layers, change), state

    def train() -> None:
        layers, state, images = first, adam.init(first), jnp.asarray(IMAGES)
        for seed in range(STEPS):
            layers, state = step(layers, state, images, seed)
        jax.block_until_ready(layers)

    return train


def processor_seconds(work: Callable[[], object]) -> float:
    def now() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    before = now()
    work()
    return now() - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "program", help="the path of samedist-papers, built for release"
    )
    program = parser.parse_args().program
    command = [program, "train", str(TRAINING_IMAGES), f"--epochs={EPOCHS}"]
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    torch.set_num_threads(1)
    rivals: dict[str, Callable[[], object]] = {
        "samedist": partial(subprocess.run, command, check=True),
        f"PyTorch {torch.__version__}": pytorch_training(torch.contiguous_format),
        f"PyTorch {torch.__version__}, channels last": pytorch_training(
            torch.channels_last
        ),
        f"JAX {jax.__version__}": jax_training(),
    }
    # Taking turns spreads any other load evenly, and the best round leaves out the warm-up.
    rounds = [[processor_seconds(work) for work in rivals.values()] for _ in range(4)]
    best = np.min(rounds, axis=0)
    print("| Training | µs for each image | Ratio |\n| --- | --- | --- |")
    for name, seconds in zip(rivals, best):
        print(
            f"| {name} | {1e6 * seconds / (STEPS * BATCH):.0f} | {seconds / best[0]:.1f} |"
        )


if __name__ == "__main__":
    main()
