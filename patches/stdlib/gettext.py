"""The gettext module. A task has no catalogues, so every message is returned untranslated."""

from __future__ import annotations

from _runtime import Unsupported


def gettext(message: str) -> str:
    return message


def ngettext(singular: str, plural: str, count: int) -> str:
    return singular if count == 1 else plural


def pgettext(context: str, message: str) -> str:
    return message


def npgettext(context: str, singular: str, plural: str, count: int) -> str:
    return ngettext(singular, plural, count)


class NullTranslations:
    gettext, ngettext, pgettext, npgettext = map(staticmethod, (gettext, ngettext, pgettext, npgettext))


def _has_foreign_language() -> bool:
    """Whether the environment asks for a language into which messages may have been translated."""
    import os

    chosen = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), "C")
    return not chosen.startswith(("C", "POSIX", "en"))


def translation(
    domain: str, localedir: object = None, languages: object = None, class_: object = None, fallback: bool = False
) -> NullTranslations:
    if languages or (localedir and _has_foreign_language()):
        raise Unsupported("gettext's catalogues")
    if not fallback:
        raise FileNotFoundError(2, "No translation file found for domain", domain)
    return NullTranslations()
