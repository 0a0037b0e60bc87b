"""Marks the text that a factory's operator reads, so that a station can translate it."""

from collections.abc import Mapping


class Message(str):
    """English text that keeps its template, which is its gettext message ID, and its values."""

    template: str
    values: Mapping[str, object]


def tr(template: str, /, **values: object) -> Message:
    """Return the English text. A front end translates it later, into its own language."""
    message = Message(template.format(**values))
    message.template, message.values = template, values
    return message
