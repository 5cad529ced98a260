"""Resolve and tidy the episode links in a podcast feed, drop duplicates and give each a short cache key."""
import base64
import hashlib
import random
from urllib.parse import parse_qsl, quote, unquote, urlencode, urljoin, urlsplit, urlunsplit

KIND = "library"

HOSTS = ["media.example.com", "CDN.Example.org:443", "audio.example.net:8443"]
TITLES = ["pilot", "the long winter", "café stories", "q&a special", "live in Malmö", "year in review"]
TRACKING = ("utm_", "ref", "session")
DEFAULT_PORTS = {"http": 80, "https": 443}


def feed_links(show: str, rng: random.Random) -> list[str]:
    links = []
    for _ in range(rng.randint(5, 10)):
        episode = rng.randrange(len(TITLES))
        name = quote(f"{episode + 1:02} {TITLES[episode]}.mp3")
        params = {"bitrate": rng.choice([64, 128]), "utm_source": "rss feed", "session": rng.getrandbits(24)}
        query = urlencode(rng.sample(list(params.items()), rng.randint(0, 3)))
        folder = rng.choice(["../audio/", f"/shows/{show}/audio/", f"https://{rng.choice(HOSTS)}/{show}/"])
        link = f"{folder}{name}?{query}"
        if rng.random() < 0.2:
            link = "https://stats.example.com/redirect?" + urlencode({"to": link})
        links.append(link + rng.choice(["", "", "#t=90"]))
    return links


def canonical(base: str, link: str) -> str:
    parts = urlsplit(urljoin(base, link))
    params = parse_qsl(parts.query)
    if parts.path == "/redirect":
        return canonical(base, dict(params)["to"])
    host = parts.hostname
    if parts.port not in (None, DEFAULT_PORTS[parts.scheme]):
        host = f"{host}:{parts.port}"
    kept = sorted((key, value) for key, value in params if not key.startswith(TRACKING))
    return urlunsplit((parts.scheme, host, quote(unquote(parts.path)), urlencode(kept), ""))


def cache_key(url: str) -> str:
    return base64.b32encode(hashlib.sha1(url.encode()).digest()[:10]).decode().lower()


def task(x: str) -> tuple[int, int, str]:
    base = f"https://media.example.com/shows/{x}/feed/index.xml"
    links = feed_links(x, random.Random(x))
    episodes = {}
    for link in links:
        url = canonical(base, link)
        episodes.setdefault(cache_key(url), url)
    etag = hashlib.sha256(",".join(sorted(episodes)).encode()).digest()
    return len(links), len(episodes), base64.urlsafe_b64encode(etag[:9]).decode()


def inputs(n: int) -> list[str]:
    return [f"show-{i}" for i in range(n)]
