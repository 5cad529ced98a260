"""Assemble source for a small 16-bit teaching processor into a hex record."""
import random

KIND = "text"

OPCODES = {
    "nop": (0x0, ""), "ldi": (0x1, "ri"), "mov": (0x2, "rr"), "add": (0x3, "rr"),
    "sub": (0x4, "rr"), "and": (0x5, "rr"), "ld": (0x6, "rm"), "st": (0x7, "rm"),
    "jmp": (0x8, "i"), "jnz": (0x9, "ri"), "halt": (0xF, ""),
}
TEMPLATES = [
    "ldi r{a}, {n}", "LDI R{a},0x{n:02X}", "ldi r{a}, '{c}'", "mov r{a}, r{b}  ; keep a copy",
    "add\tr{a}, r{b}", "SUB r{a} , r{b}", "and r{a},r{b}", "ld r{a}, [r{b}+{a}]",
    "st r{a}, [r{b}]", "jnz r{a}, part{part}", "jmp part{part} ; next stage", "nop",
]


def write_source(seed):
    rng = random.Random(seed)
    lines = ["; generated exercise %d" % seed]
    for part in range(4):
        lines.append("part%d:" % part)
        for template in rng.choices(TEMPLATES, k=rng.randint(7, 12)):
            n = rng.randrange(280)
            lines.append("    " + template.format(
                a=n % 8, b=rng.randrange(8), n=n, c=chr(65 + n % 26), part=n % 5))
    lines.append("done: halt")
    return "\n".join(lines)


def first_pass(source):
    labels, statements = {}, []
    for number, raw in enumerate(source.splitlines(), 1):
        line = raw.split(";", 1)[0].strip()
        if ":" in line:
            label, line = line.split(":", 1)
            labels[label] = len(statements)
        if line:
            mnemonic, *rest = line.split(None, 1)
            operands = [op.strip() for op in rest[0].split(",")] if rest else []
            statements.append((number, mnemonic.lower(), operands))
    return labels, statements


def operand_value(shape, text, labels):
    if shape == "r":
        return int(text.lower().removeprefix("r"))
    if shape == "m":
        base, _, offset = text.strip("[]").partition("+")
        return operand_value("r", base, labels) << 4 | int(offset or "0")
    if text.startswith("'"):
        return ord(text[1])
    if text.isidentifier():
        if text not in labels:
            raise ValueError("undefined label %s" % text)
        return labels[text]
    value = int(text, 0)
    if value > 0xFF:
        raise ValueError("%s does not fit in a byte" % text)
    return value


def task(seed):
    labels, statements = first_pass(write_source(seed))
    words, errors = [], []
    for number, mnemonic, operands in statements:
        opcode, shapes = OPCODES[mnemonic]
        fields = 0
        try:
            for shape, text in zip(shapes, operands, strict=True):
                fields = fields << 8 | operand_value(shape, text, labels)
        except ValueError as error:
            errors.append("line %d: %s" % (number, error))
        words.append("%04X" % (opcode << 12 | fields))
    body = "%02X000000%s" % (2 * len(words), "".join(words))
    record = ":%s%02X" % (body, -sum(bytes.fromhex(body)) & 0xFF)
    return len(words), record[-14:], errors[0] if errors else "ok"


def inputs(n):
    return range(n)
