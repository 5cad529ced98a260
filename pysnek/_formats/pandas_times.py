"""The units and offsets of pandas that tasks have too."""

STEPS = {"s": 10**9, "ms": 10**6, "us": 1000, "ns": 1}  # in nanoseconds
OFFSETS = """DateOffset Day Hour Minute Second Milli Micro Nano Week BusinessDay MonthBegin MonthEnd QuarterBegin
    QuarterEnd YearBegin YearEnd""".split()
