from fractions import Fraction

import pytest

from core.scenario.paper import exhibits
from core.scenario.scenario import Scenario
from gui.app import wait_until_idle
from gui.views.shared.differences import HEADINGS, section_on
from tests.games import HORSE


def choose(window, start):
    (action,) = (action for text, action in window.commands.items() if text.startswith(start))
    action.trigger()
    wait_until_idle(window)
    assert window.error.isHidden()


def test_every_figure_and_table_of_the_paper_has_an_entry():
    names = {exhibit.title.partition(":")[0] for exhibit in exhibits()}
    figures = {f"Figure {number}" for number in range(1, 6)} | {"Figures A3.1 to A3.6"}
    assert names >= figures | {f"Table {number}" for number in (1, 2, 3, 4, "A2.1")}


@pytest.mark.parametrize("with_data", [False, True])
def test_each_entry_opens_its_view(window, with_data):
    if with_data:
        choose(window, "Open sample")
    for exhibit in exhibits():
        choose(window, exhibit.title)
        assert window.view is window.views[exhibit.settings["view"]]
        assert (window.store.scenario.experiment is not None) == with_data


def test_figure_3_is_the_printed_one_whatever_was_set(window):
    changed = Scenario.of(HORSE).with_payoff(0, 0, Fraction(9)).with_start(1, 0.9)
    window.store.set(changed.with_setting("step", 0.1))
    choose(window, "Figure 3")
    path = window.views["paths"].simulated.paths[0].curves["probabilities"].mean
    assert path[1::2, 49].tolist() == [0.98, 0.01, 0.49]


@pytest.mark.parametrize("topic", HEADINGS)
def test_a_link_opens_the_differences_at_its_heading(window, topic):
    window.help.open(section_on(topic))
    assert window.help.manual.page.textCursor().block().text() == HEADINGS[topic]
