from functools import cache
from hashlib import sha256

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger.log.merkle import (
    STORED_HEIGHT,
    Frontier,
    inclusion_proof,
    leaf_hash,
    proves_inclusion,
    root_at,
)

seeded = settings(derandomize=True, database=None, deadline=None)
LEAVES = [leaf_hash(b"event %d" % number) for number in range(1000)]
STRANGER = leaf_hash(b"not in the log")
ordered_pairs = st.tuples(st.integers(1, 300), st.integers(1, 300)).map(sorted)


def split(start, end):
    half = 1
    while half * 2 < end - start:
        half *= 2
    return start + half


@cache
def naive_root(start, end):
    if end - start < 2:
        return LEAVES[start] if end > start else sha256(b"").digest()
    middle = split(start, end)
    return sha256(b"\x01" + naive_root(start, middle) + naive_root(middle, end)).digest()


def naive_inclusion(index, start, end):
    if end - start == 1:
        return []
    middle = split(start, end)
    if index < middle:
        return [*naive_inclusion(index, start, middle), naive_root(middle, end)]
    return [*naive_inclusion(index, middle, end), naive_root(start, middle)]


def nodes(height, index):
    return naive_root(index << height, (index + 1) << height)


def spoiled(proof):
    yield [*proof, STRANGER]
    for at in range(len(proof)):
        yield [*proof[:at], *proof[at + 1 :]]
        yield [*proof[:at], STRANGER, *proof[at + 1 :]]


def test_a_leaf_is_hashed_after_a_zero_byte():
    assert leaf_hash(b"ante") == sha256(b"\x00ante").digest()


@seeded
@given(st.lists(st.integers(0, 125), max_size=8))
def test_a_frontier_grows_like_the_naive_tree_however_it_is_fed(batches):
    frontier, stored = Frontier(), []
    for batch in batches:
        frontier = Frontier(frontier.size, frontier.packed)
        stored += frontier.extend(LEAVES[frontier.size : frontier.size + batch])
    size = sum(batches)
    assert frontier.size == size
    assert frontier.root == root_at(size, nodes) == naive_root(0, size)
    assert sorted(stored) == [
        (height, index, nodes(height, index))
        for height in range(STORED_HEIGHT, 11)
        for index in range(size >> height)
    ]


def test_a_frontier_is_packed_tallest_first():
    frontier = Frontier()
    frontier.extend(LEAVES[:11])
    assert frontier.packed == naive_root(0, 8) + naive_root(8, 10) + LEAVES[10]


@pytest.mark.parametrize(("size", "length"), [(0, 32), (3, 32), (4, 31), (-1, 32)])
def test_a_frontier_must_fit_its_size(size, length):
    with pytest.raises(ValueError, match="not the frontier"):
        Frontier(size, bytes(length))


@seeded
@given(ordered_pairs)
def test_only_the_true_inclusion_proof_passes(pair):
    index, size = pair[0] - 1, pair[1]
    leaf, root, proof = LEAVES[index], naive_root(0, size), inclusion_proof(index, size, nodes)
    assert proof == naive_inclusion(index, 0, size)
    assert proves_inclusion(leaf, index, size, proof, root)
    assert not proves_inclusion(STRANGER, index, size, proof, root)
    assert not proves_inclusion(leaf, index + 1, size, proof, root)
    assert not proves_inclusion(leaf, index - 1, size, proof, root)
    assert not any(proves_inclusion(leaf, index, size, bad, root) for bad in spoiled(proof))


def test_bytes_cannot_be_moved_from_a_leaf_to_its_sibling():
    assert not proves_inclusion(LEAVES[0][:-1], 0, 2, [LEAVES[0][-1:] + LEAVES[1]], nodes(1, 0))


def test_there_are_no_proofs_outside_the_tree():
    with pytest.raises(ValueError, match="no leaf 5"):
        inclusion_proof(5, 5, nodes)
