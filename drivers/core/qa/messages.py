"""Marks the text that a factory's operator reads, so that a station can translate it."""

from collections.abc import Mapping


class Message(str):
    """English text that keeps its template, which is its gettext message ID, and its values."""

    template: str
    values: Mapping[str, object]
    code: str = ""  # of a cause


def tr(template: str, /, **values: object) -> Message:
    """Return the English text. A factory's station translates it later, into its own language.

    A value whose name ends in `_text` is translated too. Any other, such as a part's name, is not.

    >>> tablewire.tr("Open {part}.", part="lid")
    'Open lid.'
    """
    message = Message(template.format(**values))
    message.template, message.values = template, values
    return message


def tr_cause(code: str, template: str, /, **values: object) -> Message:
    """Like `tr`, for the cause of a failure. Records keep `code`, which outlasts any rewording.

    >>> tablewire.tr_cause("lid.bent", "It is bent.")
    'It is bent.'
    """
    message = tr(template, **values)
    message.code = code
    return message


def error_text(error: BaseException) -> str:
    """The `Message` that an error was raised with, if any. `str(error)` would lose its template."""
    first = error.args[0] if len(error.args) == 1 else None
    return first if isinstance(first, Message) else str(error)


def error_cause(error: BaseException) -> Message:
    """An error as a cause, with its own code if it was raised with one."""
    text = error_text(error)
    if isinstance(text, Message) and text.code:
        return text
    return tr_cause("driver.error", "{error_text}", error_text=str(error))
