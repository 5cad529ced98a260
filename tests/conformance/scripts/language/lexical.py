# The formatter would rewrite the very forms that this tests.
# fmt: off
# Numbers, strings, names and the layout of lines.
print(0, 00, 0_0, 7, 1_000, 0xFF, 0X_f_f, 0o17, 0b1010)
print(123456789012345678, 12345678901234567890123, 0xFFFFFFFFFFFFFFFFFF)
print(1.0, 1e3, 1e-3, 0.5, 1_0.0_1e1_0, 1e400, 1e-320, 09.5, 2j, 1.5e2j, -0.0, 1 + 2j, 007j)
print(eval("1."), eval(".5"), eval("1.e2"), eval("1E+2"), eval("1J"), eval("1..real"), eval("1 .real"), eval("0XAB"))
print(ascii("\a\b\f\n\r\t\v\\'\"\0\7\77\101\1011\x41\u00e9\u20ac\U0001f600"), ascii("é€😀"))
print(b"\x00\xff\101\n", rb"\n\x", r"\n\"", r"\\", R"\a", "a" "b" "c", b"a" b"b", "" "")
print(eval("u'a' U'b'"), eval("Br'\\n' Rb'\\t'"), eval("'a\\\nb'"), repr(eval("r'a\\\nb'")), eval("'''a'b''c'''"))
print(repr(eval("'''a\r\nb\rc\nd'''")), repr("""\
x
 y"""))
print(ascii("\N{DEGREE SIGN}\N{greek small letter pi}\N{EM DASH}"), ascii(f"\N{BULLET}{1}"), r"\N{x}")
é, 名前, _1 = 1, 2, 3
print(é + 名前 + _1)
match = case = type_ = _ = 5
print(match, case, _)
match = [1]
match[0]: int = 2
print(match)

for source in (
    "a = 1\r\nif a:\r\n\tb = 2\r\n\tif b:\r\n\t\tprint(a, b)\r\n",
    "a = 1\rprint(a)\r",
    "\fprint(1)\n\f\nif 1:\n  \f  print(2)\n",
    "a = 1 + \\\n   2\nprint(a)",
    "if 1:\n    a = [\n1,\n  # comment\n\n2]\n      # comment\n# comment\n    print(a)\n   ",
    "print(1); print(2);\n\n\n",
    "if 1: print(1); print(2)\nelse: print(3)",
    "# only a comment",
    "",
    b"\xef\xbb\xbfprint('bom')",
    b"# coding: latin-1\nprint(ascii('\xe9'))",
    "class A: pass\ndef f(): return 1\nprint(f())",
):
    exec(source)
print(eval("  1 + 1  "), eval("\n\n3\n\n"), eval("1, 2"), eval("(\n4\n)  # four"), ..., __debug__)
