"""Fill in a small spreadsheet, edit a few cells and recalculate the formulas that depend on them."""
import random
from collections import defaultdict

KIND = "objects"


class CellError(Exception):
    """A formula could not be evaluated."""


class Sheet:
    def __init__(self) -> None:
        self.contents = {}
        self.cache = {}
        self.dependents = defaultdict(set)

    def __setitem__(self, name: str, content: int | str) -> None:
        self.contents[name] = content
        self.invalidate(name)

    def __getitem__(self, name: str) -> float:
        if name not in self.cache:
            content = self.contents.get(name, 0)
            self.cache[name] = self.evaluate(name, content) if isinstance(content, str) else content
        return self.cache[name]

    def invalidate(self, name: str) -> None:
        self.cache.pop(name, None)
        for dependent in self.dependents.pop(name, ()):
            self.invalidate(dependent)

    def evaluate(self, name: str, formula: str) -> float:
        function, _, arguments = formula.lstrip("=").rstrip(")").partition("(")
        values = []
        for reference in expand(arguments):
            self.dependents[reference].add(name)
            values.append(self[reference])
        match function, values:
            case "SUM", _:
                return sum(values)
            case "MAX", _:
                return max(values)
            case "PRODUCT", [left, right]:
                return left * right
            case "DIVIDE", [_, 0]:
                raise CellError("#DIV/0!")
            case "DIVIDE", [left, right]:
                return left / right
        raise CellError("#NAME?")

    def display(self, name: str) -> str:
        try:
            return f"{self[name]:.2f}"
        except CellError as error:
            return str(error)


def expand(arguments: str) -> list[str]:
    names = []
    for part in arguments.split(","):
        if ":" in part:
            first, last = part.split(":")
            names.extend(f"{first[0]}{row}" for row in range(int(first[1:]), int(last[1:]) + 1))
        else:
            names.append(part)
    return names


def task(x: int) -> tuple[str, str, int]:
    rng = random.Random(x)
    sheet = Sheet()
    rows = rng.randint(10, 18)
    for row in range(1, rows + 1):
        sheet[f"A{row}"] = rng.randint(0, 30)
        sheet[f"B{row}"] = rng.randint(5, 400)
        sheet[f"C{row}"] = f"=PRODUCT(A{row},B{row})"
        sheet[f"D{row}"] = f"=DIVIDE(E1,C{row})"
    sheet["E1"] = f"=SUM(C1:C{rows})"
    sheet["E2"] = f"=MAX(D1:D{rows})"
    errors = 0
    for _ in range(7):
        sheet[f"{rng.choice('AB')}{rng.randint(1, rows)}"] = rng.randint(0, 30)
        errors += sum(sheet.display(f"D{row}").startswith("#") for row in range(1, rows + 1))
    return sheet.display("E1"), sheet.display("E2"), errors


def inputs(n: int) -> range:
    return range(n)
