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
