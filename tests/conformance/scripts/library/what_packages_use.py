import ctypes
import gettext
import os
import random
import re._parser
import secrets
import sysconfig
import uuid

print(ctypes.c_int32(2**31).value, ctypes.c_uint8(-1), ctypes.c_float(0.1).value, ctypes.sizeof(ctypes.c_long))
print(gettext.NullTranslations().ngettext("one", "many", 2), sysconfig.get_config_var("NO_SUCH_VARIABLE"))
print(re._parser.parse("a{2,5}b?").getwidth())
print(len(os.urandom(5)), uuid.uuid4().version, uuid.uuid4() != uuid.uuid4(), len(secrets.token_hex(4)))
print(0 <= random.SystemRandom().randrange(10) < 10)


class Documented:
    __slots__ = ("__doc__", "size")


object.__setattr__.__get__(thing := Documented())("size", 3)
print(thing.size, hasattr(len, "__get__"))


def lazy(*args, scale=2):
    lazy.__code__ = (lambda first, second=1, *, scale: first * scale).__code__
    return "first", lazy(*args)


print(lazy(3, 4), lazy(5, 6), lazy(5, 6, scale=3))
