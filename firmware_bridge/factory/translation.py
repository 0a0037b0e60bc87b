"""Puts what an operator reads into the operator's language."""

import gettext

from tablewire.drivers.core.messages import Message
from tablewire.drivers.core.results import Finding, Verdict

LANGUAGES = {"en": "English"}  # each in its own words


class Translator:
    """Text that the catalogue lacks stays in English."""

    def __init__(self, language: str = "en") -> None:
        self.language = language
        self._catalogue = gettext.NullTranslations()

    def __call__(self, text: str) -> str:
        """Translate a `Message`, or a plain name such as a step's, a measurement's or a choice."""
        if isinstance(text, Message):
            values = {k: self(v) if isinstance(v, Message) else v for k, v in text.values.items()}
            return self._catalogue.gettext(text.template).format(**values)
        return text and self._catalogue.gettext(text)

    def findings(self, verdict: Verdict) -> tuple[Finding, ...]:
        """Translate the findings of a live or a stored verdict."""
        return verdict.findings
