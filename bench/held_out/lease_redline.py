"""Compare two drafts of a tenancy agreement and produce a wrapped, HTML-safe redline."""

import difflib
import html
import textwrap
from collections import ChainMap
from functools import partial
from string import Template

KIND = "library"

AGREEMENT = Template(textwrap.dedent("""\
    The Tenant shall pay $$${rent} on the $day day of each month to $landlord without deduction.
    A deposit of $$${deposit} is held for the term & returned within $refund days of its end.
    Either party may end this agreement by giving $notice months' notice in writing.
    The Tenant $pets keep animals at the property, and shall leave the garden in good order.
    Repairs costing < $$${repairs} fall to the Tenant; all others are for $landlord to arrange promptly.
"""))
STANDARD = {"day": "first", "refund": 30, "notice": 2, "pets": "may not", "repairs": 50, "landlord": "Hart & Sons"}
REQUESTS = [
    ("day", "last working"), ("refund", 10), ("notice", "at least 3"), ("pets", "may, with consent,"),
    ("repairs", 25), ("landlord", "the managing agent"),
]

wrap = partial(textwrap.wrap, subsequent_indent="  ", break_long_words=False)


def redline(old, new):
    matcher = difflib.SequenceMatcher(a=old, b=new, autojunk=False)
    pieces = []
    for op, i1, i2, j1, j2 in matcher.get_opcodes():
        before, after = html.escape(" ".join(old[i1:i2])), html.escape(" ".join(new[j1:j2]))
        if op == "equal":
            pieces.append(before)
            continue
        if before:
            pieces.append(f"<del>{before}</del>")
        if after:
            pieces.append(f"<ins>{after}</ins>")
    return " ".join(pieces), matcher.ratio()


def task(x):
    rent, discount, wishes, width = x
    first = ChainMap({"rent": f"{rent:,}", "deposit": f"{rent * 2:,}"}, STANDARD)
    second = first.new_child({name: value for bit, (name, value) in enumerate(REQUESTS) if wishes >> bit & 1})
    second["rent"] = f"{rent - discount:,}"
    marked, similarity = redline(AGREEMENT.substitute(first).split(), AGREEMENT.substitute(second).split())
    lines = wrap(marked, width)
    return marked.count("<ins>"), round(similarity, 4), len(lines), textwrap.shorten(marked, 70)


def inputs(n):
    return [(600 + i % 2003, 5 * (i % 11), i % 64, 50 + i % 29) for i in range(n)]
