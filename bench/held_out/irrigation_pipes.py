"""Pick the narrowest irrigation lateral that keeps sprinkler flows even."""
import math

KIND = "numeric"

G = 9.81
NU = 1.004e-6
ROUGHNESS = 7e-6
BORES_MM = (25, 32, 40, 50, 63, 75, 90)


def friction_factor(reynolds, bore):
    if reynolds < 2300:
        return 64.0 / reynolds
    f = 0.02
    for _ in range(30):
        rhs = -2.0 * math.log10(ROUGHNESS / (3.7 * bore) + 2.51 / (reynolds * math.sqrt(f)))
        f_new = 1.0 / rhs ** 2
        if abs(f_new - f) < 1e-9:
            break
        f = f_new
    return f_new


def march(bore, heads, spacing, slope, end_head):
    # Work back from the last sprinkler towards the pump.
    area = math.pi * bore ** 2 / 4
    head = end_head
    total = 0.0
    flows = []
    for _ in range(heads):
        q = 2.6e-5 * math.sqrt(head)
        flows.append(q)
        total += q
        v = total / area
        f = friction_factor(v * bore / NU, bore)
        head += f * spacing / bore * v * v / (2 * G) + slope * spacing
    mean = total / heads
    uniformity = 1 - sum(abs(q - mean) for q in flows) / total
    return head, total, uniformity


def task(design):
    heads, spacing, slope, end_head = design
    for mm in BORES_MM:
        inlet, flow, uniformity = march(mm / 1000, heads, spacing, slope, end_head)
        if uniformity > 0.96:
            break
    pump_kw = G * flow * inlet / 0.7
    return mm, float(f"{inlet:.6g}"), float(f"{pump_kw:.6g}")


def inputs(n):
    designs = []
    for i in range(n):
        designs.append((30 + i % 23, 6.0 + i % 7, (i % 5) * 0.002, 20.0 + i * 1e-5))
    return designs
