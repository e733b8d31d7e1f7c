"""Small synthetic data files, and the paper's replay written out for the horse alone."""

import random
from collections import defaultdict
from fractions import Fraction
from statistics import mean

HEADER = "treatment,group,period,subject,role,match,choice"


def horse_rows(seed=0, treatments=("A", "B"), groups=2, periods=23, subjects=3):
    """Rows in the header's order, with counts out of 100 and strangers matching."""
    pick, rows = random.Random(seed), []
    for treatment in treatments:
        for group in range(1, groups + 1):
            for period in range(1, periods + group):
                for role in (1, 2, 3):
                    for match, slot in enumerate(pick.sample(range(subjects), subjects), 1):
                        choice = pick.choice((0, 100, pick.randint(0, 100), pick.randint(0, 100)))
                        rows.append(
                            (treatment, group, period, 10 * role + slot, role, match, choice)
                        )
    return rows


def as_csv(rows, header=HEADER):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


def sign(number):
    return (number > 1e-12) - (number < -1e-12)


def horse_update(rule, states):
    """Equations 1 and 3 to 6. A state is p, then the propensities of L and R."""
    p1, p2, p3 = (state[0] for state in states)
    gains = (p2 + p3 - 4 * p2 * p3, 1 - 4 * p3, 2 - 3 * p1 + p1 * p2)
    values = (
        (3 * p3, 4 * (1 - p2) * p3 + p2),
        (2 * (1 - p1) * p3 + 4 * p1 * p3, 2 * (1 - p1) * p3 + p1),
        (p1 * (1 - p2) + p1 * p2, 2 * (1 - p1) + p1 * p2),
    )
    updated = []
    for (p, left, right), gain, (of_left, of_right) in zip(states, gains, values, strict=True):
        weights = (1, 1) if rule == "payoff-matching" else (1 - p, p)
        left, right = float(left + weights[0] * of_left), float(right + weights[1] * of_right)
        share = right / (left + right)
        r = sign(gain) if 0 <= p + Fraction(sign(gain), 100) <= 1 else 0
        s = sign(share - p)
        move = {"impulse-response": r, "one-step-reinforcement": s, "mixed": sign(r + s)}.get(rule)
        updated.append((share if move is None else p + Fraction(move, 100), left, right))
    return updated


def horse_state(p):
    return p, 100 * (1 - p), 100 * p


def horse_msd(rows, rule, per="role", over_blocks="mean", block=10, start=None, counted=None):
    """Of one group's rows. `start(role)` replaces the observed first choices."""
    states, gaps, chosen = {}, defaultdict(list), {}
    for _, _, _, subject, role, _, choice in sorted((r[:7] for r in rows), key=lambda r: r[2]):
        first = Fraction(choice, 100) if start is None else start(role)
        states.setdefault((subject, role), horse_state(first))
    for rank, period in enumerate(sorted({row[2] for row in rows})):
        matches = defaultdict(dict)
        for row in (row for row in rows if row[2] == period):
            subject, role, match, choice = row[3:7]
            state, chosen[subject, role] = states[subject, role], choice
            matches[match][role] = (subject, role)
            if counted is None or counted(row):
                unit = role if per == "role" else (subject, role)
                gaps[unit, rank // block].append(100 * float(state[0]) - choice)
        before = dict(states)
        usual = {
            role: horse_state(mean(s[0] for (_, own), s in before.items() if own == role))
            for role in (1, 2, 3)
        }
        for match in matches.values():
            p1, p2, p3 = (chosen.get(match.get(role)) for role in (1, 2, 3))
            ends_without_3 = (p1, p2) == (100, 100)
            if (
                p1 is not None
                and (p2 is not None or p1 == 0)
                and (p3 is not None or ends_without_3)
            ):
                seated = [before[match[r]] if r in match else usual[r] for r in (1, 2, 3)]
                updated = horse_update(rule, seated)
                states.update({who: updated[role - 1] for role, who in match.items()})
    total = sum(mean(values) ** 2 for values in gaps.values())
    return total / len(gaps if over_blocks == "mean" else {unit for unit, _ in gaps})
