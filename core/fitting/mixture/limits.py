"""What a scenario needs to know of kinds of learner, without loading the fits."""

MOST_KINDS = 6
USUAL_KINDS = ("impulse-response", "reinforcement", "habit")
