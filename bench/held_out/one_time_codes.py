"""Enrol an authenticator from its provisioning link and measure how far its clock has drifted."""
import base64
import hashlib
import hmac
import struct
from datetime import datetime, timedelta, timezone
from urllib.parse import parse_qs, quote, unquote, urlencode, urlsplit

KIND = "library"

ROLLOUT = datetime(2024, 3, 1, 9, tzinfo=timezone.utc)
WINDOW = 6


def provisioning_link(account):
    digest = hashlib.sha256(account.encode()).digest()
    query = urlencode({
        "secret": base64.b32encode(digest[:16]).decode().rstrip("="),
        "issuer": "Example Stores & Depots",
        "algorithm": ("SHA1", "SHA256", "SHA512")[digest[20] % 3],
        "digits": 8 if digest[21] < 64 else 6,
        "period": 60 if digest[22] < 32 else 30,
    }, quote_via=quote)
    return f"otpauth://totp/{quote('Example Stores:' + account)}?{query}"


class Token:
    def __init__(self, link):
        parts = urlsplit(link)
        options = {key: values[0] for key, values in parse_qs(parts.query).items()}
        secret = options["secret"]
        self.account = unquote(parts.path).rpartition(":")[2]
        self.key = base64.b32decode(secret + "=" * (-len(secret) % 8))
        self.algorithm = options.get("algorithm", "SHA1").lower()
        self.digits = int(options.get("digits", 6))
        self.period = int(options.get("period", 30))

    def code(self, moment, steps=0):
        counter = int(moment.timestamp()) // self.period + steps
        mac = hmac.new(self.key, struct.pack(">Q", counter), self.algorithm).digest()
        (number,) = struct.unpack_from(">I", mac, mac[-1] & 0x0F)
        return str((number & 0x7FFFFFFF) % 10**self.digits).zfill(self.digits)

    def drift(self, code, moment):
        for steps in sorted(range(-WINDOW, WINDOW + 1), key=abs):
            if hmac.compare_digest(code, self.code(moment, steps)):
                return steps
        return None


def task(account):
    token = Token(provisioning_link(account))
    seconds_per_week = token.key[0] % 61 - 30
    drifts = []
    for week in range(1, 9):
        now = ROLLOUT + timedelta(weeks=week, minutes=token.key[week])
        shown = token.code(now + timedelta(seconds=seconds_per_week * week))
        drifts.append(token.drift(shown, now))
    accepted = [steps for steps in drifts if steps is not None]
    return token.account, len(accepted), max(accepted, key=abs, default=0), shown


def inputs(n):
    return [f"till-{i:07d}" for i in range(n)]
