"""Assemble short, noisy DNA reads into contigs with a de Bruijn graph."""
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

KIND = "objects"

BASES = "ACGT"
K = 9
READ_LENGTH = 28


class DeBruijnGraph:
    def __init__(self, kmers: Iterable[str]) -> None:
        self.successors = defaultdict(list)
        self.in_degree = Counter()
        for kmer in kmers:
            self.successors[kmer[:-1]].append(kmer[1:])
            self.in_degree[kmer[1:]] += 1

    def is_linear(self, node: str) -> bool:
        return self.in_degree[node] == 1 and len(self.successors.get(node, ())) == 1

    def contigs(self) -> Iterator[str]:
        for start, following in self.successors.items():
            if self.is_linear(start):
                continue
            for node in following:
                pieces = [start, node[-1]]
                while self.is_linear(node):
                    node = self.successors[node][0]
                    pieces.append(node[-1])
                yield "".join(pieces)


def sequence_reads(genome: str, coverage: int, rng: random.Random) -> Iterator[str]:
    for _ in range(len(genome) * coverage // READ_LENGTH):
        start = rng.randrange(len(genome) - READ_LENGTH + 1)
        read = genome[start:start + READ_LENGTH]
        if rng.random() < 0.25:
            spot = rng.randrange(READ_LENGTH)
            read = read[:spot] + rng.choice(BASES) + read[spot + 1:]
        yield read


def n50(contigs: list[str]) -> int:
    lengths = sorted(map(len, contigs), reverse=True)
    remaining = sum(lengths) / 2
    for length in lengths:
        remaining -= length
        if remaining <= 0:
            return length
    return 0


def task(x: int) -> tuple[int, int, int, str]:
    rng = random.Random(x)
    genome = "".join(rng.choices(BASES, k=rng.randint(120, 190)))
    counts = Counter()
    for read in sequence_reads(genome, 7, rng):
        counts.update(read[i:i + K] for i in range(len(read) - K + 1))
    graph = DeBruijnGraph(kmer for kmer, seen in counts.items() if seen > 1)
    contigs = list(graph.contigs())
    wrong = sum(contig not in genome for contig in contigs)
    return len(contigs), n50(contigs), wrong, max(contigs, key=len, default="")[:8]


def inputs(n: int) -> range:
    return range(n)
