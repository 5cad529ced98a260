"""Moderate one class's coursework marks against its exam results."""
import csv
import io
import random
import statistics as st

KIND = "library"

SURNAMES = ["Adeyemi", "Brown", "Chen", "D'Souza", "Evans", "Farah", "Gill", "Horvat"]
COLUMNS = ["candidate", "name", "coursework", "paper1", "paper2"]


def export(class_id):
    rng = random.Random(class_id)
    generosity = rng.randint(-5, 12)
    buf = io.StringIO()
    writer = csv.writer(buf)
    writer.writerow(COLUMNS)
    for i in range(rng.randint(55, 90)):
        ability = rng.randint(28, 80)
        marks = [ability + generosity + rng.randint(-8, 8),
                 ability + rng.randint(-12, 12),
                 "ABS" if rng.random() < 0.05 else ability + rng.randint(-12, 12)]
        writer.writerow([4000 + i, f"{rng.choice(SURNAMES)}, {chr(65 + i % 26)}.", *marks])
    return buf.getvalue()


def task(class_id):
    coursework, exam = [], []
    for row in csv.DictReader(io.StringIO(export(class_id))):
        papers = [int(row[p]) for p in ("paper1", "paper2") if row[p] != "ABS"]
        coursework.append(int(row["coursework"]))
        exam.append(st.fmean(papers))

    centre, spread = st.mean(coursework), st.stdev(coursework)
    target = st.NormalDist.from_samples(exam)
    moderated = [target.mean + (mark - centre) / spread * target.stdev for mark in coursework]
    final = [0.3 * c + 0.7 * e for c, e in zip(moderated, exam)]
    lower, _, upper = st.quantiles(final, n=4)
    return (len(final), round(st.median(final), 4), round(upper - lower, 4),
            round(st.correlation(coursework, exam), 6))


def inputs(n):
    return list(range(500_000, 500_000 + n))
