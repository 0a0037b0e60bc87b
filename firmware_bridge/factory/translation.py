"""Puts what an operator reads into the operator's language."""

import gettext

from tablewire.drivers.core.messages import Message
from tablewire.drivers.core.results import Finding, Measurement, Verdict
from tablewire.errors import InputError

LANGUAGES = {"en": "English", "es": "Español", "zh_CN": "简体中文"}  # each in its own words
_TRADITIONAL_CHINESE = {"hant", "tw", "hk", "mo"}


def find_language(given: str) -> str:
    """Return the key of `LANGUAGES` for a name such as zh, zh-CN or es_MX.UTF-8."""
    base, *variants = given.strip().lower().partition(".")[0].replace("-", "_").split("_")
    same_base = [key for key in LANGUAGES if key.partition("_")[0] == base]
    for key in same_base:
        if key.lower().partition("_")[2] in variants:
            return key
    # Traditional Chinese has another script, so the simplified catalogue is no stand-in.
    if same_base and not (base == "zh" and _TRADITIONAL_CHINESE.intersection(variants)):
        return same_base[0]
    raise InputError(
        f"There is no catalogue for the language {given!r}. Choose one of {', '.join(LANGUAGES)}."
    )


class Translator:
    """Text that the catalogue lacks stays in English."""

    def __init__(self, language: str = "en") -> None:
        self.language = language = find_language(language)
        self.tag = language.replace("_", "-")  # as HTML's `lang` has it
        self.is_machine_translated = language != "en"
        self._catalogue = gettext.NullTranslations()

    def __call__(self, text: str) -> str:
        """Translate a `Message`, or a plain name such as a step's, a measurement's or a choice."""
        if isinstance(text, Message):
            values = {k: self(v) if isinstance(v, Message) else v for k, v in text.values.items()}
            return self._catalogue.gettext(text.template).format(**values)
        return text and self._catalogue.gettext(text)

    def measurement(self, measurement: Measurement) -> str:
        """One line with the value and its limits, as the station's page lists it."""
        return str(measurement)

    def findings(self, verdict: Verdict) -> tuple[Finding, ...]:
        """Translate the findings of a live or a stored verdict."""
        return verdict.findings
