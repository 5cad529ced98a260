"""The C locale, which is the only one."""

from __future__ import annotations

from _runtime import Unsupported, is_loading_module

LC_CTYPE, LC_NUMERIC, LC_TIME, LC_COLLATE, LC_MONETARY, LC_MESSAGES, LC_ALL = range(7)
CHAR_MAX = 127
atof, atoi, strxfrm = float, int, str


class Error(Exception):
    pass


def getlocale(category: int = LC_CTYPE) -> tuple:
    return None, None


def setlocale(category: int, locale: str | tuple | None = None) -> str:
    if locale not in (None, "", "C", "POSIX", "C.UTF-8", "C.utf8", (None, None), ("C", "UTF-8")):
        if is_loading_module():
            raise Error("unsupported locale setting")
        raise Unsupported(f"the locale {locale!r}, or any other than C,")
    return "C"


def normalize(localename: str) -> str:
    return localename


def getencoding() -> str:
    return "UTF-8"


def getpreferredencoding(do_setlocale: bool = True) -> str:
    return "UTF-8"


def localeconv() -> dict:
    return {"decimal_point": ".", "thousands_sep": "", "grouping": []}


def strcoll(first: str, second: str, /) -> int:
    return (first > second) - (first < second)
