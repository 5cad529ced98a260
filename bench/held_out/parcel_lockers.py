"""Run a fortnight of drop-offs and collections at a parcel locker bank."""
from random import Random

KIND = "objects"

SIZES = ("S", "M", "L")


class LockerError(Exception):
    pass


class BankFull(LockerError):
    pass


class UnknownCode(LockerError):
    def __init__(self, code):
        super().__init__(f"no parcel for code {code}")
        self.code = code


class Parcel:
    def __init__(self, code, size, day):
        self.code = code
        self.size = size
        self.day = day
        self.door = None

    def overdue(self, today):
        return today - self.day > 3


class LockerBank:
    def __init__(self, **doors):
        self.free = {size: [(size, i) for i in range(k)] for size, k in doors.items()}
        self.held = {}

    def __len__(self):
        return len(self.held)

    def __iter__(self):
        return iter(list(self.held.values()))

    def deposit(self, parcel):
        for size in SIZES[SIZES.index(parcel.size):]:
            if self.free[size]:
                parcel.door = self.free[size].pop()
                self.held[parcel.code] = parcel
                return
        raise BankFull(parcel.size)

    def release(self, code):
        try:
            parcel = self.held.pop(code)
        except KeyError:
            raise UnknownCode(code) from None
        self.free[parcel.door[0]].append(parcel.door)
        return parcel


def task(site):
    rng = Random(site["id"])
    bank = LockerBank(S=site["small"], M=12, L=5)
    stats = dict.fromkeys(["collected", "refused", "returned", "too_late", "peak"], 0)
    visits = {}
    code = 1000
    for day in range(14):
        for size in rng.choices(SIZES, weights=(5, 3, 2), k=rng.randint(10, 22)):
            code += 1
            try:
                bank.deposit(Parcel(code, size, day))
            except BankFull:
                stats["refused"] += 1
            else:
                visits.setdefault(day + rng.choice((0, 0, 1, 1, 2, 3, 6)), []).append(code)
        stats["peak"] = max(stats["peak"], len(bank))
        for wanted in visits.pop(day, ()):
            try:
                bank.release(wanted)
                stats["collected"] += 1
            except LockerError:
                stats["too_late"] += 1
        for parcel in bank:
            if parcel.overdue(day):
                bank.release(parcel.code)
                stats["returned"] += 1
    return tuple(stats.values())


def inputs(n):
    return [{"id": i, "small": 12 + i % 12} for i in range(n)]
