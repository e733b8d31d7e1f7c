"""What the user has set in the view Be a subject."""

from dataclasses import dataclass, field

from core.teaching.play.session import Session, Setup


@dataclass(frozen=True)
class PlaySettings:
    setup: Setup = field(default_factory=Setup)  # for the next session
    session: Session | None = None
    setting_up: bool = False  # the set-up is shown, though there is a session
    role: int = 0  # whose feedback is shown, of several roles
