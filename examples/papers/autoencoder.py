"""Makes fake digits with the autoencoder of Cheng and Cloninger's Appendix A.4.

Writes real.npy, coarse.npy and fine.npy. The real digits are one half of those given, and the
fakes come from the other half, so that no fake is a copy of a digit that it is tested against.
"""

import argparse
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import optax

Layers = dict[str, tuple[jax.Array, jax.Array]]

BATCH = 100
# The code's size, and the noise added to it as a share of the code's standard deviation.
QUALITIES = {"coarse": (10, 0.2), "fine": (128, 0.1)}


def start(random: np.random.Generator, code: int) -> Layers:
    shapes = {
        "filter1": (5, 5, 1, 16),
        "filter2": (5, 5, 16, 32),
        "gather": (512, 128),
        # On a single pixel, a transposed 5 x 5 convolution is a dense layer.
        "spread": (128, 5 * 5 * 32),
        "grow1": (5, 5, 32, 16),
        "grow2": (5, 5, 16, 1),
    }
    if code < 128:
        shapes |= {"narrow": (128, code), "widen": (code, 128)}
    layers = {}
    for name, shape in shapes.items():
        weights = random.normal(scale=np.sqrt(2 / np.prod(shape[:-1])), size=shape)
        # Positive biases keep the few units of the code from dying at the start.
        biases = np.full(shape[-1], float(name == "narrow"))
        layers[name] = (jnp.asarray(weights), jnp.asarray(biases))
    return layers


def dense(layers: Layers, name: str, values: jax.Array) -> jax.Array:
    if name not in layers:
        return values
    weights, biases = layers[name]
    return jax.nn.relu(values @ weights + biases)


def filter_and_average(
    values: jax.Array, weights: jax.Array, biases: jax.Array
) -> jax.Array:
    order = ("NHWC", "HWIO", "NHWC")
    sums = jax.lax.conv_general_dilated(
        values, weights, (1, 1), "VALID", dimension_numbers=order
    )
    count, side, _, filters = sums.shape
    blocks = jax.nn.relu(sums + biases).reshape(
        count, side // 2, 2, side // 2, 2, filters
    )
    return blocks.mean((2, 4))


def grow(values: jax.Array, weights: jax.Array, biases: jax.Array) -> jax.Array:
    return jax.lax.conv_transpose(values, weights, (2, 2), "VALID") + biases


@jax.jit
def encode(layers: Layers, images: jax.Array) -> jax.Array:
    values = filter_and_average(images, *layers["filter1"])
    values = filter_and_average(values, *layers["filter2"])
    return dense(layers, "narrow", dense(layers, "gather", values.reshape(-1, 512)))


@jax.jit
def decode(layers: Layers, codes: jax.Array) -> jax.Array:
    values = dense(layers, "spread", dense(layers, "widen", codes)).reshape(
        -1, 5, 5, 32
    )
    values = jax.nn.relu(grow(values, *layers["grow1"]))
    return grow(values, *layers["grow2"])[:, :28, :28]


def train(
    images: np.ndarray, code: int, steps: int, random: np.random.Generator
) -> Layers:
    adam = optax.adam(optax.cosine_decay_schedule(1e-3, steps, alpha=1e-3))

    def loss(layers: Layers, batch: jax.Array) -> jax.Array:
        return jnp.mean((decode(layers, encode(layers, batch)) - batch) ** 2)

    @jax.jit
    def step(layers: Layers, state: optax.OptState, batch: jax.Array) -> tuple:
        error, gradient = jax.value_and_grad(loss)(layers, batch)
        change, state = adam.update(gradient, state)
        return optax.apply_updates(layers, change), state, error

    layers = start(random, code)
    state = adam.init(layers)
    for _ in range(steps):
        batch = images[random.integers(len(images), size=BATCH)]
        layers, state, error = step(layers, state, batch)
    print(f"code of {code}: mean squared error {error:.4f} per pixel in the last batch")
    return layers


def as_bytes(images: jax.Array | np.ndarray) -> np.ndarray:
    """Fakes are clipped and rounded as real digits are, or their range would give them away."""
    return np.rint(255 * np.clip(images, 0, 1)).astype(np.uint8).reshape(-1, 784)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    expected = "a .npy file of bytes, with 784 (or 28 x 28) for each digit"
    parser.add_argument("images", type=Path, help=expected)
    parser.add_argument("folder", type=Path, help="where to write")
    parser.add_argument(
        "--steps", type=int, default=10_000, help="the paper takes 10,000"
    )
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if arguments.steps < 1:
        parser.error("--steps must be at least 1")
    try:
        digits = np.load(arguments.images)
        if digits.dtype != np.uint8 or digits.shape[1:] not in [(784,), (28, 28)]:
            raise ValueError(f"it holds {digits.dtype} in the shape {digits.shape}")
    except (OSError, ValueError, EOFError) as cause:
        parser.error(
            f"{arguments.images} should be {expected} (see docs/papers.md): {cause}"
        )

    random = np.random.default_rng(arguments.seed)
    images = random.permutation(digits).reshape(-1, 28, 28, 1).astype(np.float32) / 255
    real, originals = np.array_split(images, 2)
    arguments.folder.mkdir(parents=True, exist_ok=True)
    np.save(arguments.folder / "real.npy", as_bytes(real))
    for name, (code, noise) in QUALITIES.items():
        layers = train(images, code, arguments.steps, random)
        codes = encode(layers, jnp.asarray(originals))
        codes += (
            noise * jnp.sqrt(codes.var(0).mean()) * random.standard_normal(codes.shape)
        )
        np.save(arguments.folder / f"{name}.npy", as_bytes(decode(layers, codes)))


if __name__ == "__main__":
    main()
