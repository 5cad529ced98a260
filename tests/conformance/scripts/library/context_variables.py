from contextvars import Context, ContextVar, Token, copy_context

level, user = ContextVar("level", default=0), ContextVar("user")
token = level.set(1)
snapshot = copy_context()
print(snapshot.run(lambda: (level.set(2).old_value, level.get())), level.get(), snapshot[level], user in snapshot)
level.reset(token)
print(level.get(), level.get(5), token.old_value is Token.MISSING, Context().run(user.get, None), len(snapshot))
for action in (user.get, lambda: level.reset(token), lambda: user.reset(level.set(3))):
    try:
        action()
    except Exception as problem:
        print(type(problem).__name__)

import contextvars  # noqa: E402
import decimal  # noqa: E402


def with_precision(digits):
    decimal.setcontext(decimal.Context(prec=digits))
    return decimal.Decimal(1) / 3


def precision():
    return decimal.getcontext().prec


with_precision(4)
inherited, fresh = contextvars.copy_context(), contextvars.Context()
print(inherited.run(precision), fresh.run(precision), fresh.run(with_precision, 7), precision(), fresh.run(precision))
print(fresh.run(contextvars.copy_context).run(precision), fresh.copy().run(precision), decimal.Decimal(2) / 3)
