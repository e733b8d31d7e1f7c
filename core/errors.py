"""The errors that are meant for the user's eyes."""


class InputError(ValueError):
    """A file or a setting is wrong. The message names the place and the cause."""


class WorkerError(RuntimeError):
    """A worker process died, through no fault of the input."""


def quoted(text: str, most: int = 40) -> str:
    """Users' text as a message shows it: on one line, in quotes, and never very long."""
    line = "".join(char if char.isprintable() else " " for char in text[: most + 1])
    return f'"{line}"' if len(line) <= most else f'"{line[:most]}…"'


def listed(items: list[str], last: str = "and", most: int = 8) -> str:
    """'a, b and c', cut short after `most` items."""
    if len(items) > most:
        return f"{', '.join(items[:most])} {last} {len(items) - most} more"
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {last} {items[-1]}"


def in_sentence(title: str) -> str:
    """In lower case, but for an abbreviation."""
    return " ".join(word if word.isupper() else word.lower() for word in title.split())
