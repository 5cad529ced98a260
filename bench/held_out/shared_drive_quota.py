"""Audit a shared drive: who can see what, and whose quota it counts against."""
from __future__ import annotations

import random

KIND = "objects"

GROUPS = {
    "staff": {"amy", "bo", "cyrus", "dee", "eli", "fen"},
    "finance": {"amy", "dee"},
    "design": {"bo", "eli", "guest"},
    "leads": {"cyrus", "dee"},
}
USERS = sorted(set().union(*GROUPS.values()))


class Node:
    def __init__(self, owner: str) -> None:
        self.owner = owner
        self.grants: list[str] = []

    def readers(self, inherited: frozenset[str]) -> frozenset[str]:
        return inherited.union([self.owner], *(GROUPS[g] for g in self.grants))

    def accept(self, visitor: Audit, inherited: frozenset[str]) -> int:
        method = getattr(visitor, "visit_" + type(self).__name__.lower())
        return method(self, self.readers(inherited))


class Document(Node):
    def __init__(self, owner: str, size: int) -> None:
        super().__init__(owner)
        self.size = size


class Folder(Node):
    def __init__(self, owner: str, private: bool = False) -> None:
        super().__init__(owner)
        self.private = private
        self.children: list[Node] = []

    def readers(self, inherited: frozenset[str]) -> frozenset[str]:
        return super().readers(frozenset() if self.private else inherited)


class Audit:
    def __init__(self) -> None:
        self.usage = {user: 0 for user in USERS}
        self.exposed = 0
        self.empty = 0

    def visit_document(self, doc: Document, readers: frozenset[str]) -> int:
        self.usage[doc.owner] += doc.size
        if doc.owner in GROUPS["finance"] and not readers <= GROUPS["staff"]:
            self.exposed += 1
        return doc.size

    def visit_folder(self, folder: Folder, readers: frozenset[str]) -> int:
        if not folder.children:
            self.empty += 1
        return sum(child.accept(self, readers) for child in folder.children)


def build(rng: random.Random, items: int) -> Folder:
    folders = [Folder("cyrus")]
    for _ in range(items):
        parent, owner = rng.choice(folders), rng.choice(USERS)
        node: Node
        if rng.random() < 0.2:
            node = Folder(owner, private=rng.random() < 0.3)
            folders.append(node)
        else:
            node = Document(owner, rng.randrange(4, 9000))
        if rng.random() < 0.15:
            node.grants.append(rng.choice(list(GROUPS)))
        parent.children.append(node)
    return folders[0]


def task(x: tuple[int, int]) -> tuple[int, str, int, int]:
    tenant, items = x
    audit = Audit()
    total = build(random.Random(tenant), items).accept(audit, frozenset())
    heaviest = max(audit.usage, key=audit.usage.__getitem__)
    return total, heaviest, audit.exposed, audit.empty


def inputs(n: int) -> list[tuple[int, int]]:
    return [(i, 110 + i % 70) for i in range(n)]
