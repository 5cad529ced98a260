"""Encode a DNS response with name compression, decode it again and summarise the records."""
import ipaddress
import random
import struct
from collections import namedtuple
from enum import IntEnum

KIND = "library"

HEADER = struct.Struct("!6H")
FIXED = struct.Struct("!HHIH")
V4_POOL = ipaddress.ip_network("198.51.100.0/24")
V6_POOL = ipaddress.ip_network("2001:db8::/48")
FRONT_END = ipaddress.ip_network("198.51.100.64/26")
HOSTS = ["www", "mail", "api", "static.cdn", "img.cdn", "login"]

Record = namedtuple("Record", "name type ttl data")


class Type(IntEnum):
    A = 1
    CNAME = 5
    AAAA = 28


def write_name(packet, name, offsets):
    while name:
        if name in offsets:
            packet += struct.pack("!H", 0xC000 | offsets[name])
            return
        offsets[name] = len(packet)
        label, _, name = name.partition(".")
        packet.append(len(label))
        packet += label.encode("ascii")
    packet.append(0)


def encode(ident, records):
    packet = bytearray(HEADER.pack(ident, 0x8180, 0, len(records), 0, 0))
    offsets = {}
    for record in records:
        write_name(packet, record.name, offsets)
        packet += FIXED.pack(record.type, 1, record.ttl, 0)
        start = len(packet)
        if record.type is Type.CNAME:
            write_name(packet, record.data, offsets)
        else:
            packet += record.data.packed
        struct.pack_into("!H", packet, start - 2, len(packet) - start)
    return bytes(packet)


def read_name(packet, pos):
    labels = []
    while length := packet[pos]:
        if length >= 0xC0:
            (pointer,) = struct.unpack_from("!H", packet, pos)
            labels.append(read_name(packet, pointer & 0x3FFF)[0])
            return ".".join(labels), pos + 2
        labels.append(packet[pos + 1:pos + 1 + length].decode("ascii"))
        pos += length + 1
    return ".".join(labels), pos + 1


def decode(packet):
    pos = HEADER.size
    for _ in range(HEADER.unpack_from(packet)[3]):
        name, pos = read_name(packet, pos)
        code, _, ttl, size = FIXED.unpack_from(packet, pos)
        pos += FIXED.size
        if code == Type.CNAME:
            data = read_name(packet, pos)[0]
        else:
            data = ipaddress.ip_address(packet[pos:pos + size])
        pos += size
        yield Record(name, Type(code), ttl, data)


def task(serial):
    rng = random.Random(serial)
    zone = f"site{serial}.example"
    records = []
    for kind in rng.choices(list(Type), weights=[3, 1, 2], k=rng.randint(16, 26)):
        if kind is Type.CNAME:
            data = f"edge{rng.randrange(4)}.{zone}"
        else:
            pool = V4_POOL if kind is Type.A else V6_POOL
            data = pool[rng.randrange(pool.num_addresses)]
        records.append(Record(f"{rng.choice(HOSTS)}.{zone}", kind, 60 * rng.randint(1, 120), data))

    packet = encode(serial & 0xFFFF, records)
    decoded = list(decode(packet))
    front = sum(r.type is Type.A and r.data in FRONT_END for r in decoded)
    soonest = min(decoded, key=lambda r: r.ttl)
    return len(packet), decoded == records, front, f"{soonest.type.name} {soonest.data}"


def inputs(n):
    return range(n)
