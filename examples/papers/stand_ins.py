"""Draws rings (label 0) and strokes (label 1), to try the digit experiments without any digits."""

import argparse
from pathlib import Path

import numpy as np

COUNT = 4000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", type=Path, help="where to write images.npy and labels.npy"
    )
    folder = parser.parse_args().folder

    random = np.random.default_rng(0)
    labels = random.integers(2, size=COUNT, dtype=np.uint8)
    left, top, slant, radius = random.normal(size=(4, COUNT, 1, 1))
    down, across = np.mgrid[:28, :28] - 13.5
    y = down - top
    x = across - left - 0.2 * slant * y
    to_ring = np.hypot(1.4 * x, y) - 8 - radius
    to_stroke = np.hypot(x, np.maximum(np.abs(y) - 8 - radius, 0))
    distance = np.where(labels[:, None, None] == 0, to_ring, to_stroke)
    folder.mkdir(parents=True, exist_ok=True)
    np.save(
        folder / "images.npy",
        (255 * np.clip(2 - np.abs(distance), 0, 1)).astype(np.uint8),
    )
    np.save(folder / "labels.npy", labels)


if __name__ == "__main__":
    main()
