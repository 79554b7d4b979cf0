"""The Merkle tree of RFC 6962: its root, its proofs, and their checkers.

Leaves count from 0. Node (height, index) is the root of the perfect subtree over the 2**height
leaves that start at leaf index * 2**height, so the nodes of height 0 are the leaf hashes.
"""

from collections.abc import Callable, Sequence
from hashlib import sha256

HASH_BYTES = 32
STORED_HEIGHT = 6  # a lower node is cheap to work out again: it has at most 32 leaves
EMPTY_ROOT = sha256().digest()

Nodes = Callable[[int, int], bytes]  # (height, index) -> hash
Node = tuple[int, int, bytes]  # height, index, hash
_Span = tuple[int, int]  # the first leaf, and the one after the last


def leaf_hash(data: bytes) -> bytes:
    return sha256(b"\0" + data).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()


class Frontier:
    """The tree's right edge, which is all that appending needs: a peak for each 1 bit of `size`."""

    __slots__ = ("_peaks", "size")

    def __init__(self, size: int = 0, packed: bytes = b"") -> None:
        if size < 0 or len(packed) != HASH_BYTES * size.bit_count():
            raise ValueError(f"{len(packed)} bytes are not the frontier of {size} leaves")
        self.size = size
        self._peaks = [packed[at : at + HASH_BYTES] for at in range(0, len(packed), HASH_BYTES)]

    @property
    def packed(self) -> bytes:
        """The roots of the perfect subtrees, tallest first."""
        return b"".join(self._peaks)

    @property
    def root(self) -> bytes:
        return _join_peaks(self._peaks)

    def extend(self, leaf_hashes: Sequence[bytes]) -> list[Node]:
        """Append leaves, and return the nodes of STORED_HEIGHT and above that they complete."""
        completed: list[Node] = []
        new_peaks: list[bytes] = []
        level, height, first = leaf_hashes, 0, self.size
        while level:
            if height >= STORED_HEIGHT:
                completed += [(height, index, node) for index, node in enumerate(level, first)]
            if first & 1:  # an old peak has been waiting for this sibling
                level = [self._peaks.pop(), *level]
            if len(level) & 1:
                new_peaks.append(level[-1])
            nodes = iter(level)
            level = [  # node_hash is inlined, because this runs once for every event
                sha256(b"\1" + left + right).digest()
                for left, right in zip(nodes, nodes, strict=False)
            ]
            height += 1
            first >>= 1
        self._peaks += reversed(new_peaks)
        self.size += len(leaf_hashes)
        return completed


def root_at(size: int, nodes: Nodes) -> bytes:
    """The root that the tree had when it held `size` leaves."""
    if size < 0:
        raise ValueError(f"a tree cannot have {size} leaves")
    return _span_root((0, size), nodes)


def inclusion_proof(index: int, size: int, nodes: Nodes) -> list[bytes]:
    """The hashes that lead from a leaf to the root of `size` leaves, lowest first."""
    if not 0 <= index < size:
        raise ValueError(f"there is no leaf {index} in a tree of {size}")
    return [_span_root(span, nodes) for span in _siblings(index, size)]


def proves_inclusion(
    leaf: bytes, index: int, size: int, proof: Sequence[bytes], root: bytes
) -> bool:
    """Whether the leaf hash `leaf` stands at `index` in the tree of that size and root."""
    if not (0 <= index < size and _are_hashes([leaf, *proof])):
        return False
    siblings = _siblings(index, size)
    if len(proof) != len(siblings):
        return False
    node = leaf
    for (start, _), sibling in zip(siblings, proof, strict=True):
        node = node_hash(sibling, node) if start < index else node_hash(node, sibling)
    return node == root


def _are_hashes(hashes: Sequence[bytes]) -> bool:
    return all(len(node) == HASH_BYTES for node in hashes)


def _siblings(index: int, size: int, height: int = 0) -> list[_Span]:
    """The subtrees beside the path from node (height, index) up to the root."""
    spans = []
    while 1 << height < size:
        start = (index ^ 1) << height
        if start < size:  # else the node has no sibling yet, and moves up unchanged
            spans.append((start, min(start + (1 << height), size)))
        index >>= 1
        height += 1
    return spans


def _span_root(span: _Span, nodes: Nodes) -> bytes:
    start, end = span
    peaks = []
    while start < end:
        height = (end - start).bit_length() - 1
        peaks.append(nodes(height, start >> height))
        start += 1 << height
    return _join_peaks(peaks)


def _join_peaks(peaks: Sequence[bytes]) -> bytes:
    if not peaks:
        return EMPTY_ROOT
    root = peaks[-1]
    for peak in reversed(peaks[:-1]):
        root = node_hash(peak, root)
    return root
