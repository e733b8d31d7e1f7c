"""A figure beside its target."""

from math import inf


def holds(title: str, found: float, *, most: float = inf, least: float = 0.0) -> bool:
    is_met = bool(least <= found <= most)
    target = f"at least {least:g}" if least else f"at most {most:g}"
    print(f"  {title:58}{found:8.2f}  {target}{'' if is_met else '  missed'}", flush=True)
    return is_met
