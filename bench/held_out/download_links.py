"""Issue signed, expiring download links for an album and check them as the server would."""

import base64
import hmac
import json
import posixpath
from collections import Counter
from http import HTTPStatus
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit, urlunsplit

KIND = "library"

DEMO_KEY = b"example key for the benchmark"
TRACKS = ["Overture", "Café at 3", "Rock & Roll", "50% Proof", "Why Not?", "Slow Train", "Año Nuevo", "Encore"]


def signature(path, params):
    message = path + "?" + urlencode(sorted(params.items()))
    return hmac.new(DEMO_KEY, message.encode(), "sha256").hexdigest()[:24]


def issue(customer, path, expires):
    claims = json.dumps({"customer": customer, "expires": expires}, separators=(",", ":"))
    params = {"grant": base64.urlsafe_b64encode(claims.encode()).decode(), "as": posixpath.basename(path)}
    params["sig"] = signature(path, params)
    return urlunsplit(("https", "music.example", quote(path), urlencode(params), ""))


def check(url, now):
    parts = urlsplit(url)
    params = dict(parse_qsl(parts.query))
    try:
        given = params.pop("sig")
    except KeyError:
        return HTTPStatus.BAD_REQUEST
    if not hmac.compare_digest(given, signature(unquote(parts.path), params)):
        return HTTPStatus.FORBIDDEN
    claims = json.loads(base64.urlsafe_b64decode(params["grant"]))
    return HTTPStatus.OK if now < claims["expires"] else HTTPStatus.GONE


def task(x):
    customer, album, bought = x
    outcomes = Counter()
    for number, title in enumerate(TRACKS, 1):
        path = posixpath.join("/albums", str(album), f"{number:02d} {title}.flac")
        url = issue(customer, path, bought + 3600)
        # Some links get cut short when they are pasted.
        cut = {0: 5, 1: 40}.get((customer + number * album) % 9, 0)
        status = check(url[:len(url) - cut], bought + number * (customer % 900))
        outcomes[status.phrase] += 1
    return {"last": url[-24:], **outcomes}


def inputs(n):
    return [(10000 + i, 1 + i * 13 % 997, 1_700_000_000 + 41 * i) for i in range(n)]
