"""Best moments by FAISS's exact binary index. Prints the answers, and the search time on stderr."""

import sys
import time

import faiss
import numpy as np
from numpy.typing import NDArray


def bit_codes(rows: NDArray[np.int64], tags: int) -> NDArray[np.uint8]:
    """One bit a tag, so that Hamming distance is twice the number of misses."""
    return np.packbits(np.eye(tags, dtype=np.uint8)[rows - 1].reshape(len(rows), -1), axis=1)


def main() -> None:
    lines = sys.stdin.read().splitlines()
    attributes, tags, user_count = map(int, lines[0].split())
    rows = lines[1 + attributes :]
    users, moments = (
        bit_codes(np.loadtxt(part, dtype=np.int64, ndmin=2), tags)
        for part in (rows[:user_count], rows[user_count + 1 :])
    )
    index = faiss.IndexBinaryFlat(8 * moments.shape[1])
    index.add(moments)
    start = time.perf_counter()
    _, nearest = index.search(users, 1)
    print(time.perf_counter() - start, file=sys.stderr)
    print(*(nearest[:, 0] + 1))


if __name__ == "__main__":
    main()
