"""Marked-up text with maths, for the screen and for print."""
