"""Times the command's reading of 100 MB CSV files against pandas.read_csv. Needs Linux and pandas.

cargo build --release -p samedist-cli && python cli/benches/read_csv.py target/release/samedist
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

SIZE = 100_000_000
REPEATS = 5


def blocks() -> dict[str, tuple[pd.DataFrame, str, str]]:
    """Rows to repeat for each kind of file, with the separator and the decimal mark."""
    random = np.random.default_rng(0)
    normal = pd.DataFrame(random.normal(size=(50_000, 16))).add_prefix("x")
    mixed = normal.round(3).mask(random.random(normal.shape) < 0.05)
    mixed["city"] = random.choice(["Lima", "Oslo", "New York"], len(mixed))
    mixed["time"] = pd.date_range("2024-01-01", periods=len(mixed), freq="s")
    pixels = pd.DataFrame(random.integers(0, 256, (1000, 784))).add_prefix("x")
    return {
        "16 columns, 17 digits": (normal, ",", "."),
        "16 columns, 4 decimals": (normal.round(4), ",", "."),
        "the same, decimal commas": (normal.round(4), ";", ","),
        "with labels, times and gaps": (mixed, ",", "."),
        "784 columns of whole numbers": (pixels, ",", "."),
    }


def command_cost(command: str, *arguments: str) -> tuple[float, int]:
    """CPU seconds and peak bytes of a job that is refused once its files are read and typed."""
    job = [command, "test", *arguments, "--resamples", "1"]
    # A child of this process would start with this process's peak memory; one of `time` does not.
    timed = ["/usr/bin/time", "--format", "%U %S %M", *job]
    lines = subprocess.run(timed, capture_output=True, text=True, check=False).stderr
    if not lines.startswith("error: --resamples"):
        sys.exit(lines)
    user, system, kibibytes = lines.splitlines()[-1].split()
    return float(user) + float(system), 1024 * int(kibibytes)


def pandas_seconds(path: Path, separator: str, decimal: str) -> float:
    start = time.process_time()
    pd.read_csv(path, sep=separator, decimal=decimal)
    return time.process_time() - start


def main() -> None:
    print("| File | pandas | samedist | Speed-up | With `--by` | Memory over numbers |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name, (block, separator, decimal) in blocks().items():
        block = block.assign(group=np.arange(len(block)) % 2)
        text = block.to_csv(index=False, sep=separator, decimal=decimal)
        header, rows = text.split("\n", 1)
        copies = round(SIZE / len(rows))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "table.csv")
            path.write_text(header + "\n" + rows * copies)
            theirs = min(
                pandas_seconds(path, separator, decimal) for _ in range(REPEATS)
            )
            command, file, rounds = sys.argv[1], str(path), range(REPEATS)
            ours = min(command_cost(command, file, file)[0] for _ in rounds) / 2
            by, peak = min(command_cost(command, file, "--by", "group") for _ in rounds)
        memory = peak / (8 * block.size * copies)
        ratios = f"{theirs / ours:.1f}× | {theirs / by:.1f}× | {memory:.1f}×"
        print(f"| {name} | {theirs:.2f} s | {ours:.2f} s | {ratios} |")


if __name__ == "__main__":
    main()
