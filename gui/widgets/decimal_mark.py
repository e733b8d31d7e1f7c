from PySide6.QtCore import QLocale


def has_decimal_comma() -> bool:
    """In the computer's regional settings, by which Excel reads what it opens or is pasted."""
    return QLocale().decimalPoint() == ","
