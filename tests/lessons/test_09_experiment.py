import numpy as np
from scipy.stats import wilcoxon

from core.analysis.published import published_for
from core.data.choices import PLAYS_A_PERIOD
from core.rules.registry import PAPER_RULES
from core.solve.qre import trace_branch
from core.tables.analysis.printed import published_table
from tests.games import HORSE
from tests.lessons import horse
from tests.lessons.captions import Captions
from tests.lessons.horse import Z4, Z5, L, R, gain, payoffs

lesson = Captions("09-experiment")
test_scene = lesson.test()
lesson.no_numbers("Do people play the perfect equilibrium?")

PAPER = published_for(HORSE)
SHORT, LONG, PARTNERS = PAPER.treatments
SHORT_RUN = 50  # periods, in the paper's section 3
BOUNDS = np.array([0, 0.25, 0.33, 0.5, 0.75, 0.99, 1])  # of the columns of its Table 1


def printed(table, column, **where):
    rows = PAPER.tables[table].rows
    return np.array([row[column] for row in rows if where.items() <= row.items()])


def table_of(scene):
    settings = scene.scenario.analysis
    assert scene.scenario.view == "analysis"
    return settings.table, settings.published_treatment


def cumulative(treatment, player):
    (row,) = printed("strategies", "cumulative", treatment=treatment, player=player, condition="")
    return row


def misfits(treatment):
    """For each rule, impulse response first, and each group."""
    return np.array([printed("msd", rule, treatment=treatment) for rule in PAPER_RULES])


def p_value(treatment):
    return wilcoxon(*misfits(treatment)[:2], method="approx", correction=True).pvalue


@lesson.scene("The experiment")
def _(scene):
    groups = {misfits(treatment).shape[1] for treatment in PAPER.treatments}
    return printed("direction", "subjects").sum(), PLAYS_A_PERIOD, SHORT_RUN, groups


@lesson.scene("Where did the plays end?")
def _(scene):
    table, _ = table_of(scene)
    assert scene.stage == "tree"
    z2, z5 = (printed(table, "share", outcome=name, periods="all") for name in ("z2", "z5"))
    assert (z2 > z5).all()
    return z2, z5.max(), 1 - z2[0] - z5[0]


@lesson.scene("Player 2 goes down")
def _(scene):
    assert table_of(scene) == ("strategies", SHORT)
    least, shares = horse.least_r_of_player_2(), cumulative(SHORT, 2)
    assert (shares >= np.maximum(cumulative(SHORT, 1), cumulative(SHORT, 3))).all()
    assert cumulative(SHORT, 3)[BOUNDS == 0.5] < 0.5
    return least, shares[least > BOUNDS][-1], shares[0], Z4[1]


@lesson.scene("Equilibrium play is rare")
def _(scene):
    return len(HORSE.players), printed(table_of(scene)[0], "equilibrium")


@lesson.scene("Yet people follow their impulses")
def _(scene):
    table, _ = table_of(scene)
    fit, people = printed(table, "strict"), printed(table, "subjects")
    (odd,) = np.flatnonzero(fit <= people / 2)
    assert (printed(table, "treatment")[odd], printed(table, "player")[odd]) == (PARTNERS, 3)
    assert cumulative(PARTNERS, 3)[-2] < 0.5
    return fit[odd] / people[odd], fit[odd], people[odd]


@lesson.scene("In the short run, impulse response fits")
def _(scene):
    assert table_of(scene) == ("msd", SHORT)
    footnote = " ".join(published_table(HORSE, "msd", SHORT).picture_notes)
    assert PAPER.citation in footnote
    assert not any(short in footnote for short in ("IR", "RL", "# min"))  # only the table has them
    msd = misfits(SHORT)
    return len(msd), (msd.argmin(axis=0) == 0).sum(), msd.shape[1]


@lesson.scene("And with more time?")
def _(scene):
    assert (table_of(scene), scene.stage) == (("msd", PARTNERS), "text")
    msd, rest = misfits(PARTNERS), horse.period_of_rest(horse.path_of(scene.scenario))
    assert msd.mean(axis=1).argmax() == 0
    assert p_value(LONG) > 0.1
    closest, beaten = (msd.argmin(axis=0) == 0).sum(), (msd[1] < msd[0]).sum()
    return rest, closest, msd.shape[1], beaten, p_value(PARTNERS)


@lesson.scene("Is it only mistakes?")
def _(scene):
    lambdas, settings = printed("lambda", "lambda", periods="all"), scene.scenario.qre
    assert settings.lam == lambdas.max()
    play = trace_branch(HORSE, settings.form).at(settings.lam)[1::2]
    return lambdas.min(), lambdas.max(), horse.outcomes(*play)[-1]


@lesson.scene("Is it shallow thinking?")
def _(scene):
    weights = printed("levels", "weights")
    assert weights[:, 2:].sum(axis=1).max() <= 0.05
    return [weights[:, 0].min()]


@lesson.scene("Player 1 has a better idea")
def _(scene):
    assert min(gain(3, 0.5, p2, R) for p2 in (L, R)) > 0 > gain(2, 0.5, L, R)
    middles = np.array([0, *(BOUNDS[:-2] + 0.01 + BOUNDS[1:-1]) / 2, 1])
    return [np.diff(cumulative(LONG, 1), prepend=0) @ middles]


@lesson.scene("Better than perfect")
def _(scene):
    kept = float(scene.scenario.payoffs.commitment)
    assert not horse.is_nash(kept, L, R)
    return kept, payoffs(kept, L, R), set(Z5), payoffs(R, L, R)[0], horse.PLAYER_3_TURNS


@lesson.scene("What to remember")
def _(scene):
    play = 0.6, L, R
    assert gain(3, *play) > 0 > gain(2, *play)
    assert (payoffs(*play) < Z5).tolist() == [False, False, True]
    return play[0], payoffs(*play)[2]
