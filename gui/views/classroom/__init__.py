from gui.views.info import ViewInfo

INFO = ViewInfo(
    title="Class",
    group="Play",
    tip="Play the game with a class, on their phones",
    page="class.md",
    numbers="same",
    clock="Class period",
    unit="Period",
    is_live=True,
    needs_width=True,
)
