"""Damages a program so that it still parses, which changing its bytes seldom does."""

import ast
import copy
import random

ODD_VALUES = """
    0 -1 2**31 2**62 -2**63 10**30 1e308 float('nan') None True ... NotImplemented '' 'é€' b'' () [] {} set() object()
    object type int range(10**18) slice(None,None,-1) iter(()) (lambda*a,**k:a) ValueError() StopIteration bytearray(3)
""".split()


class Damage(ast.NodeTransformer):
    """Replaces a few expressions, statements and attribute names by others from the same program, or by odd values."""

    def __init__(self, tree: ast.AST, chance: random.Random) -> None:
        nodes = list(ast.walk(tree))
        self.chance, self.victims = chance, set(chance.choices(nodes, k=chance.choice((2, 4, 8))))
        self.expressions = [node for node in nodes if isinstance(node, ast.expr)]
        self.statements = [node for node in nodes if isinstance(node, ast.stmt)]
        self.attributes = [node.attr for node in nodes if isinstance(node, ast.Attribute)]

    def visit(self, node: ast.AST) -> ast.AST:
        if node not in self.victims:
            return self.generic_visit(node)
        if isinstance(node, ast.Attribute) and self.chance.random() < 0.5:
            node.attr = self.chance.choice(self.attributes)
        elif isinstance(node, ast.stmt):
            return copy.deepcopy(self.chance.choice(self.statements))
        elif isinstance(node, ast.expr) and self.chance.random() < 0.5:
            return ast.parse(self.chance.choice(ODD_VALUES), mode="eval").body
        elif isinstance(node, ast.expr):
            return copy.deepcopy(self.chance.choice(self.expressions))
        return node


def damage(data: bytes, seed: int) -> bytes:
    """Empty if the chosen part does not parse."""
    chance, parts = random.Random(seed), data.split(b"\f")
    place = chance.randrange(len(parts))
    try:
        tree = ast.parse(parts[place].decode())
        parts[place] = ast.unparse(ast.fix_missing_locations(Damage(tree, chance).visit(tree))).encode() + b"\n"
    except Exception:
        return b""
    return b"\f".join(parts)
