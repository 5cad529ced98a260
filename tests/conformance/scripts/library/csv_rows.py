import csv
import io
import random


def attempt(function, *args, **keywords):
    try:
        print(ascii(function(*args, **keywords)))
    except Exception as problem:
        print(type(problem).__name__, str(problem)[:45])


def read(text, **options):
    return list(csv.reader(io.StringIO(text, newline=""), **options))


def write(rows, **options):
    csv.writer(file := io.StringIO(), **options).writerows(rows)
    return file.getvalue()


rng = random.Random(2)
OPTIONS = [{}, {}, {"escapechar": "\\"}, {"strict": True}, {"skipinitialspace": True}, {"dialect": "unix"}]
OPTIONS += [{"quoting": csv.QUOTE_NONE, "escapechar": "\\"}, {"quoting": csv.QUOTE_NONNUMERIC}, {"delimiter": " "}]
OPTIONS += [{"doublequote": False, "escapechar": "\\"}]
for _ in range(300 * globals().get("SCALE", 1)):
    options = rng.choice(OPTIONS)
    text = "".join(rng.choices([*'a11,,"" \n', "\\,", '\\"', "\\\\", "\r\n"], k=rng.randrange(10)))
    print(ascii(text), options)
    attempt(read, text, **options)
    attempt(write, [[text, rng.choice([None, 2, 0.5, "b"])], [text], []], **options)

table = csv.DictReader(["name,age", "Ann,3,x", "", "Bo"], restkey="rest", restval="?")
print(list(table), table.fieldnames, table.line_num)
out = csv.DictWriter(file := io.StringIO(), ["a", "b"], dialect=csv.excel_tab)
print(out.writeheader(), out.writerow({"b": "x\ty"}), ascii(file.getvalue()))
attempt(out.writerow, {"c": 1})
csv.register_dialect("pipes", delimiter="|", quotechar="'")
print(read("a|'b|c'", dialect="pipes"), sorted(csv.list_dialects()), csv.field_size_limit())
print(csv.Sniffer().sniff('a;"b";c\n1;2;3\n').delimiter, csv.Sniffer().has_header("name,age\nAnn,3\nBob,4\n"))
for options in ({"delimiter": "ab"}, {"delimiter": 1}, {"dialect": "none"}, {"quoting": 9}, {"colour": 1}):
    attempt(read, "", **options)
attempt(list, csv.reader([b"a"]))
attempt(list, csv.reader(["a\nb"]))
attempt(write, [5])
attempt(write, [["a,"]], quoting=csv.QUOTE_NONE)

for options in ({}, {"doublequote": False}, {"strict": True}, {"skipinitialspace": True}):
    rows = []
    for number in range(4**5):
        line = "".join(['a", '[number >> shift & 3] for shift in range(0, 10, 2)]).replace(" ", "", number % 3)
        try:
            rows.append(list(csv.reader([line], **options)))
        except csv.Error as error:
            rows.append(str(error))
    print(rows)
