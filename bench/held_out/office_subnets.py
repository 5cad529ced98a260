"""Carve a branch office's address block into VLANs and place its devices."""
import ipaddress
import random

KIND = "library"

VLANS = ("desks", "wifi", "guests", "phones", "printers", "cameras", "doors", "uplink")


def allocate(block, needs):
    free = [block]
    plan = {}
    for name, hosts in sorted(needs.items(), key=lambda item: -item[1]):
        prefix = 32 - (hosts + 1).bit_length()
        donor = max((net for net in free if net.prefixlen <= prefix), key=lambda net: net.prefixlen)
        free.remove(donor)
        plan[name] = next(donor.subnets(new_prefix=prefix))
        free.extend(donor.address_exclude(plan[name]))
    return plan, sorted(free)


def task(branch):
    rng = random.Random(branch)
    block = ipaddress.ip_network(f"10.{branch // 32 % 256}.{branch % 32 * 8}.0/21")
    plan, spare = allocate(block, {name: rng.randint(2, 200) for name in VLANS})

    base = block.network_address
    inventory = [str(base + rng.randrange(1500)) for _ in range(24)]
    placed = dict.fromkeys(VLANS, 0)
    strays = 0
    for text in inventory:
        address = ipaddress.ip_address(text)
        for name, net in plan.items():
            if address in net and address not in (net.network_address, net.broadcast_address):
                placed[name] += 1
                break
        else:
            strays += 1

    summary = list(ipaddress.collapse_addresses(plan.values()))
    return (str(plan["wifi"]), len(summary), sum(net.num_addresses for net in spare),
            max(placed, key=placed.get), strays)


def inputs(n):
    return list(range(n))
