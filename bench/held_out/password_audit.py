"""Score a user's candidate passwords, marking down words, years, repeats and keyboard runs."""
import random
import re
import string

KIND = "text"

WORDS = ("password dragon monkey summer winter football shadow master sunshine princess "
         "welcome coffee orange secret freedom guitar pepper silver tiger admin").split()
RUNS = ["qwertyuiop", "asdfghjkl", "zxcvbnm", "1234567890", string.ascii_lowercase]
UNLEET = str.maketrans("4@3105$7", "aaeiosst")
USERS = ["alice", "bogdan", "carmen", "dmitri", "esther", "farid", "grace"]


def invent(rng, name):
    style = rng.randrange(4)
    if style == 0:
        return rng.choice(WORDS + [name] * 5).capitalize() + str(rng.randint(1960, 2024)) + "!" * rng.randrange(4)
    if style == 1:
        return "-".join(rng.sample(WORDS, 3)).replace("o", "0").replace("a", "@")
    if style == 2:
        return rng.choice(RUNS)[:rng.randint(4, 7)] + rng.choice(WORDS).upper()
    return "".join(rng.choices(string.ascii_letters + string.digits + "#%&*", k=rng.randint(6, 14)))


def score(password, name):
    notes = []
    classes = [any(c.islower() for c in password), any(c.isupper() for c in password),
               any(c.isdigit() for c in password), not password.isalnum()]
    points = 4 * len(password) + 6 * sum(classes)
    lowered = password.lower()
    plain = lowered.translate(UNLEET)
    for word in [name, *WORDS]:
        if word in plain:
            points -= len(word) * (5 if word == name else 3)
            notes.append(f"contains '{word}'")
    triples = [lowered[i:i + 3] for i in range(len(lowered) - 2)]
    runs = sum(any(t in row or t[::-1] in row for row in RUNS) for t in triples)
    if runs:
        points -= 5 * runs
        notes.append("keyboard run")
    for pattern, note in ((r"(19|20)\d\d", "year"), (r"(.)\1\1", "repeated character")):
        if re.search(pattern, password):
            points -= 10
            notes.append(note)
    return max(0, min(100, points)), "; ".join(notes) or "ok"


def task(login):
    rng = random.Random(login)
    name = login.rstrip(string.digits)
    scored = sorted(score(invent(rng, name), name) for _ in range(12))
    return [points for points, _ in scored], scored[0][1]


def inputs(n):
    return [f"{USERS[i % len(USERS)]}{i}" for i in range(n)]
