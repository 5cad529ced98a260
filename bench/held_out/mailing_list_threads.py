"""Group a mailing list's messages into threads by subject and write a digest without quotes or signatures."""
import random
import re

KIND = "text"

SENDERS = ['"Novak, Irena" <irena@example.org>', "Sam Whitlock <SAM@example.com>", "dev.patel@example.net",
           "Lucia Ferro <lucia+choir@example.org>", '"Berg, Anders" <a.berg@example.com>']
TOPICS = ["Rehearsal moved to Thursday", "Lifts to the spring concert", "Missing alto scores", "Hall heating again"]
PREFIXES = ["", "Re: ", "RE: Re: ", "Fwd: ", "AW: ", "Re[2]: "]
SENTENCES = ["I can bring two more music stands.", "Does anyone have the caretaker's number?", "That works for me.",
             "Sorry, I will be late this week.", "Can we start at seven instead?", "Thanks all, that is sorted now."]
SUBJECT_NOISE = re.compile(r"^(?:\s*(?:(?:re|fwd?|aw)(?:\[\d+\])?:|\[[\w-]+\]))+\s*", re.IGNORECASE)
MAILBOX = re.compile(r'"?([^"<]*?)"?\s*<([^>]+)>')


def make_archive(rng: random.Random) -> str:
    messages = []
    previous = []
    for _ in range(rng.randint(20, 40)):
        body = rng.sample(SENTENCES, rng.randint(1, 3))
        if previous and rng.random() < 0.7:
            body += ["", "Earlier, somebody wrote:"] + ["> " + line for line in previous[:6]]
        previous = body
        fold = rng.choice([" ", "\n\t"])
        headers = [f"From: {rng.choice(SENDERS)}", "To: choir@example.org",
                   f"Subject: {rng.choice(PREFIXES)}[choir-chat]{fold}{rng.choice(TOPICS)}"]
        signature = ["-- ", "Sent from my phone"] if rng.random() < 0.3 else []
        messages.append("\n".join(headers + [""] + body + signature))
    return "\n\f\n".join(messages)


def parse_headers(text: str) -> dict[str, str]:
    headers, name = {}, ""
    for line in text.splitlines():
        if line[0].isspace():
            headers[name] += " " + line.strip()
        else:
            name, _, value = line.partition(":")
            name = name.lower()
            headers[name] = value.strip()
    return headers


def display_name(sender: str) -> str:
    if match := MAILBOX.fullmatch(sender):
        return " ".join(reversed(match[1].split(", ")))
    return sender.split("@")[0].replace(".", " ").title()


def own_words(body: str) -> str:
    lines = body.split("\n-- \n")[0].splitlines()
    return " ".join(line for line in lines if line and not line.startswith(">") and not line.endswith("wrote:"))


def task(x: int) -> tuple[str, int, int]:
    threads = {}
    for raw in make_archive(random.Random(x)).split("\n\f\n"):
        head, _, body = raw.partition("\n\n")
        headers = parse_headers(head)
        topic = SUBJECT_NOISE.sub("", headers["subject"]).casefold()
        threads.setdefault(topic, []).append((display_name(headers["from"]), own_words(body)))
    digest = []
    for topic, posts in sorted(threads.items(), key=lambda item: -len(item[1])):
        digest.append(f" {topic.capitalize()} ({len(posts)}) ".center(60, "="))
        for author, text in posts:
            preview = text if len(text) <= 50 else text[:50].rsplit(" ", 1)[0] + "..."
            digest.append(f"{author:<14} {preview}")
    unanswered = sum("?" in posts[-1][1] for posts in threads.values())
    return digest[0].strip("= "), unanswered, len("\n".join(digest))


def inputs(n: int) -> range:
    return range(n)
