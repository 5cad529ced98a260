"""Decide which files in a project tree a set of gitignore-style rules leaves out."""
import random
import re

KIND = "text"

RULES = [
    "*.py[co]", "build/", "/dist", "*.log", "!important.log", "docs/**/*.tmp", "# editors",
    "*~", ".cache/", "test_*.json", "!src/**/main.*", "**/vendor/*.js", "notes.???", "",
    "/src/*.tmp  ", "*.[!jp]*",
]
FOLDERS = ["src", "docs", "build", "dist", "vendor", "tests", ".cache", "lib", "assets"]
STEMS = ["main", "important", "test_api", "notes", "index", "util", "README"]
SUFFIXES = [".py", ".pyc", ".log", ".tmp", ".json", ".js", ".txt", ".py~", ".png"]


def glob_to_regex(pattern: str) -> str:
    out = []
    i = 0
    while i < len(pattern):
        if pattern.startswith("**/", i):
            out.append("(?:.*/)?")
            i += 3
        elif pattern[i] == "[":
            end = pattern.index("]", i)
            out.append(pattern[i:end + 1].replace("[!", "[^"))
            i = end + 1
        else:
            out.append({"*": "[^/]*", "?": "[^/]"}.get(pattern[i]) or re.escape(pattern[i]))
            i += 1
    return "".join(out)


def parse_rules(text: str) -> list[dict]:
    rules = []
    for line in map(str.rstrip, text.splitlines()):
        if not line or line.startswith("#"):
            continue
        pattern = line.removeprefix("!").rstrip("/")
        if "/" not in pattern:
            pattern = "**/" + pattern
        rules.append({
            "source": line,
            "keep": line.startswith("!"),
            "folders_only": line.endswith("/"),
            "regex": re.compile(glob_to_regex(pattern.lstrip("/"))),
        })
    return rules


def excluded_by(path: str, rules: list[dict]) -> str | None:
    parts = path.replace("\\", "/").removeprefix("./").split("/")
    for depth in range(1, len(parts) + 1):
        prefix = "/".join(parts[:depth])
        for rule in reversed(rules):
            if rule["folders_only"] and depth == len(parts):
                continue
            if rule["regex"].fullmatch(prefix):
                if rule["keep"]:
                    break
                return rule["source"]
    return None


def task(project: str) -> tuple[int, str, str]:
    rng = random.Random(int(project.rpartition("-")[2]))
    rules = parse_rules("\n".join(rng.sample(RULES, 9)))
    kept, reasons = [], []
    for _ in range(32):
        folders = rng.choices(FOLDERS, k=rng.randrange(4))
        name = rng.choice(STEMS) + rng.choice(SUFFIXES)
        path = rng.choice("//\\").join([".", *folders, name])
        if reason := excluded_by(path, rules):
            reasons.append(reason)
        else:
            kept.append(path)
    busiest = max(reasons, key=reasons.count, default="")
    return len(kept), busiest, min(kept, key=str.casefold, default="")


def inputs(n: int) -> list[str]:
    return [f"project-{i}" for i in range(n)]
