from gui.views.info import ViewInfo

INFO = ViewInfo(
    title="Paths",
    group="Learning",
    key="1",
    tip="A rule's simulation, period by period",
    page="window.md#paths",
    parameters=("rule", "side by side", "simulation", "runs"),
    numbers="same",
    explains_outcomes=True,
)
