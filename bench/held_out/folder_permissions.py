"""Audit a shared drive: who can write where, given nested groups and inherited rules."""
import random

KIND = "objects"

GROUP_PARENTS = {
    "staff": [], "contractors": [], "sales": ["staff"], "engineering": ["staff"],
    "oncall": ["engineering"], "finance": ["staff"], "leads": ["sales", "engineering"],
}
ACTIONS = ("read", "write", "share")


class Folder:
    def __init__(self, name, parent=None):
        self.name, self.parent = name, parent
        self.children, self.rules = [], []
        if parent:
            parent.children.append(self)

    def __str__(self):
        return f"{self.parent}/{self.name}" if self.parent else self.name

    def walk(self, groups, rights=frozenset()):
        for rule in self.rules:
            match rule:
                case {"allow": actions, "to": group} if group in groups:
                    rights = rights | actions
                case {"deny": actions, "to": group} if group in groups:
                    rights = rights - actions
                case {"reset": True}:
                    rights = frozenset()
        yield self, rights
        for child in self.children:
            yield from child.walk(groups, rights)


def expand(group):
    return {group}.union(*(expand(parent) for parent in GROUP_PARENTS[group]))


def task(tenant):
    rng = random.Random(tenant)
    groups = list(GROUP_PARENTS)
    root = Folder("drive")
    root.rules.append({"allow": {"read"}, "to": "staff"})
    folders = [root]
    for i in range(28):
        folder = Folder(f"dir{i}", rng.choice(folders))
        if rng.random() < 0.08:
            folder.rules.append({"reset": True})
        for _ in range(rng.randrange(3)):
            effect = "allow" if rng.random() < 0.7 else "deny"
            folder.rules.append({effect: set(rng.sample(ACTIONS, 2)), "to": rng.choice(groups)})
        folders.append(folder)

    writable, blind = {}, set()
    for group in groups:
        access = dict(root.walk(expand(group)))
        writable[group] = sum("write" in rights for rights in access.values())
        blind.update(str(f) for f, rights in access.items() if "write" in rights and "read" not in rights)
    return writable, sorted(blind)[:3]


def inputs(n):
    return range(n)
