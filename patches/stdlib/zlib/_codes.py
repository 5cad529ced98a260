"""DEFLATE's alphabets (RFC 1951), and Huffman codes for them."""

from __future__ import annotations

from itertools import accumulate

END_OF_BLOCK = 256
LENGTH_BITS = [max(code // 4 - 1, 0) for code in range(28)] + [0]
LENGTH_STARTS = [*accumulate([1 << bits for bits in LENGTH_BITS[:27]], initial=3), 258]
DISTANCE_BITS = [max(code // 2 - 1, 0) for code in range(30)]
DISTANCE_STARTS = [*accumulate([1 << bits for bits in DISTANCE_BITS[:29]], initial=1)]
FIXED_LITERALS, FIXED_DISTANCES = bytes([8] * 144 + [9] * 112 + [7] * 24 + [8] * 8), bytes([5] * 32)
HEADER_ORDER = (16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15)


class error(Exception):
    __module__ = "zlib"


def canonical_codes(sizes: list[int]) -> dict[int, int]:
    """Returns the canonical Huffman code of each symbol whose code length is not 0, with the first bit lowest."""
    codes, code, previous = {}, 0, 0
    for size, symbol in sorted([(size, symbol) for symbol, size in enumerate(sizes) if size]):
        code <<= size - previous
        codes[symbol] = int(f"{code:0{size}b}"[::-1], 2)
        code, previous = code + 1, size
    return codes


def _sift_down(heap: list[int], place: int, ranks: list[tuple]) -> None:
    node = heap[place]
    while (child := 2 * place + 1) < len(heap):
        child += child + 1 < len(heap) and ranks[heap[child + 1]] <= ranks[heap[child]]
        if ranks[node] <= ranks[heap[child]]:
            break
        heap[place], place = heap[child], child
    heap[place] = node


def _join_rarest(counts: list[int]) -> tuple[list[int], dict[int, int]]:
    """Builds a Huffman tree, and returns its nodes, rarest first, and their parents.

    Ties are broken as in zlib, so that the output is the same.
    """
    ranks, heap = [(count, 0) for count in counts], [symbol for symbol, count in enumerate(counts) if count]
    while len(heap) < 2:
        heap.append(highest + 1 if (highest := max(heap, default=-1)) < 2 else 0)
        ranks[heap[-1]] = 1, 0
    for place in reversed(range(len(heap) // 2)):
        _sift_down(heap, place, ranks)
    order, parents = [], {}
    while len(heap) > 1:
        first, heap[0] = heap[0], heap[-1]
        heap.pop()
        _sift_down(heap, 0, ranks)
        order += first, (second := heap[0])
        parents[first] = parents[second] = heap[0] = len(ranks)
        ranks.append((ranks[first][0] + ranks[second][0], max(ranks[first][1], ranks[second][1]) + 1))
        _sift_down(heap, 0, ranks)
    return order, parents


def code_sizes(counts: list[int], longest: int) -> list[int]:
    order, parents = _join_rarest(counts)
    depths = {parents[order[-1]]: 0}
    for node in reversed(order):
        depths[node] = depths[parents[node]] + 1
    leaves = [node for node in order if node < len(counts)]
    if too_deep := sum([depth > longest for depth in depths.values()]):
        sizes = [min(depths[leaf], longest) for leaf in leaves]
        for _ in range(0, too_deep, 2):
            sizes.remove(shorter := max([size for size in sizes if size < longest]))
            sizes.remove(longest)
            sizes += shorter + 1, shorter + 1
        depths = dict(zip(leaves, sorted(sizes, reverse=True), strict=True))
    return [depths.get(symbol, 0) for symbol in range(len(counts))]
