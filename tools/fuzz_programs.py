"""Looks for programs that crash or hang pysnek, or that end wrongly at a limit. It saves each one that it finds.

`mutate` runs damaged copies of the test scripts and the corpora. `limits` runs them unchanged under random limits,
where the outcome must be the usual one or that limit's error. Trials run in forked processes, on the CPU.
"""

import argparse
import ast
import copy
import itertools
import os
import random
import signal
import sys
import time
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path

from run_corpora import ROOT, find_corpora, read_corpus

import pysnek

MAX_STEPS, MAX_HEAP, SMALLEST_HEAP = 2_000_000, 1 << 22, 1 << 12
SECONDS_TO_HANG = 10
MUTANTS_PER_TRIAL, LIMITS_PER_TRIAL = 4, 20
ODD_VALUES = """
    0 -1 2**31 2**62 -2**63 10**30 1e308 float('nan') None True ... NotImplemented '' 'é€' b'' () [] {} set() object()
    object type int range(10**18) slice(None,None,-1) iter(()) (lambda*a,**k:a) ValueError() StopIteration bytearray(3)
""".split()


class Guard(ast.NodeTransformer):
    """Lets a damaged program go on after a statement fails, so that more of it runs."""

    def visit(self, node: ast.AST) -> ast.AST:
        if not isinstance(node, ast.Expr | ast.Assign | ast.AugAssign | ast.Assert | ast.Delete | ast.For):
            return self.generic_visit(node)
        handler = ast.ExceptHandler(ast.Name("Exception"), None, [ast.Pass()])
        return ast.Try([self.generic_visit(node)], [handler], [], [])


class Damage(ast.NodeTransformer):
    """Replaces some expressions and attribute names by others from the same program, or by odd values."""

    def __init__(self, tree: ast.AST, chance: random.Random) -> None:
        self.chance, self.rate = chance, chance.choice((0.005, 0.02, 0.08))
        nodes = list(ast.walk(tree))
        self.donors = [node for node in nodes if isinstance(node, ast.Name | ast.Constant | ast.Call | ast.Attribute)]
        self.attributes = [node.attr for node in nodes if isinstance(node, ast.Attribute)]

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.JoinedStr | ast.pattern):
            return node
        if not isinstance(node, ast.expr) or self.chance.random() > self.rate:
            return self.generic_visit(node)
        if isinstance(node, ast.Attribute) and self.chance.random() < 0.5:
            node.attr = self.chance.choice(self.attributes)
        elif isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            if self.chance.random() < 0.4:
                return ast.parse(self.chance.choice(ODD_VALUES), mode="eval").body
            return copy.deepcopy(self.chance.choice(self.donors))
        return node


def run(source: str, finding: Path, max_steps: int = MAX_STEPS, max_heap: int = MAX_HEAP) -> pysnek.Result:
    """The program is saved first, since this process may not outlive it."""
    finding.write_text(f"# max_steps={max_steps}, max_heap={max_heap}\n{source}", "utf-8", "replace")
    signal.alarm(SECONDS_TO_HANG)
    result = pysnek.run_many(source, backend="cpu", max_steps=max_steps, max_heap=max_heap, seed=0)[0]
    repr(result.ok)  # Decoding is under test too.
    return result


def try_mutants(source: str, chance: random.Random, finding: Path) -> None:
    for _ in range(MUTANTS_PER_TRIAL):
        tree = ast.parse(source)
        mutant = ast.unparse(ast.fix_missing_locations(Guard().visit(Damage(tree, chance).visit(tree))))
        if chance.random() < 0.1:
            start = chance.randrange(len(mutant))
            mutant = mutant[:start] + mutant[start + chance.randrange(1, 9) :]
        try:
            run(mutant, finding, max_heap=MAX_HEAP >> chance.randrange(8))
        except SyntaxError:
            continue


def try_limits(source: str, chance: random.Random, finding: Path) -> None:
    source += "\nNone"
    usual = run(source, finding)
    for _ in range(LIMITS_PER_TRIAL if usual.ok else 0):
        steps = chance.randrange(1, max(usual.steps, 2))
        cut = run(source, finding, max_steps=steps)
        assert isinstance(cut.error, pysnek.StepLimitExceeded), cut.error
        assert usual.stdout.startswith(cut.stdout)
        starved = run(source, finding, max_heap=int(SMALLEST_HEAP * 2 ** chance.uniform(0, 6)))
        # A program that catches exceptions may do anything after a MemoryError.
        if "except" not in source and not isinstance(starved.error, MemoryError):
            assert (starved.error, starved.stdout, starved.steps) == (None, usual.stdout, usual.steps), starved.error


def survives(trial: Callable[[str, random.Random, Path], None], source: str, seed: int, finding: Path) -> bool:
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    try:
        trial(source, random.Random(seed), finding)
    except BaseException:
        traceback.print_exc(limit=-2)
        os._exit(1)
    os._exit(0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=("mutate", "limits"))
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--findings", type=Path, default=ROOT / "build" / "findings")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    groups = [[path.read_text("utf-8") for path in sorted((ROOT / "tests" / "scripts").rglob("*.py"))]]
    if corpora := find_corpora():
        groups.append([source for path in sorted(corpora.glob("*.jsonl")) for source in read_corpus(path).values()])
    options.findings.mkdir(parents=True, exist_ok=True)
    pysnek.run_many("None", backend="cpu")  # Every child then inherits the prelude's image.
    trial = try_mutants if options.mode == "mutate" else try_limits
    deadline, found = time.monotonic() + options.seconds, 0
    for seed in itertools.count(options.seed):
        if time.monotonic() > deadline:
            break
        chance, finding = random.Random(seed), options.findings / f"{options.mode}_{seed}.py"
        if survives(trial, chance.choice(chance.choice(groups)), seed, finding):
            finding.unlink(missing_ok=True)
        else:
            found += 1
            print(finding, flush=True)
    print(f"{found} found in {seed - options.seed} trials")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
