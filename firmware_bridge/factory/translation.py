"""Puts what an operator reads into the operator's language.

Records hold English only. A stored cause is translated by its code, and any other stored text by
finding the template that it was made from, which also works for the records of earlier releases.
"""

import gettext
import io
import re
import unicodedata
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from string import Formatter

from msgspec.structs import replace

from tablewire.drivers.core.qa.messages import Message, tr
from tablewire.drivers.core.qa.results import Finding, Measurement, Suspect, Verdict
from tablewire.drivers.core.qa.step_values import number_text
from tablewire.errors import InputError
from tablewire.firmware_bridge.util.text_files import read_text

LANGUAGES = {"en": "English", "es": "Español", "zh_CN": "简体中文"}  # each in its own words
CATALOGUES = Path(__file__).with_name("catalogues")
MAX_CATALOGUE_BYTES = 4 << 20
_PO_TEXT = re.compile(r'(?:msg\S+\s+|(?="))(.*)')
_QUOTED = re.compile(r'["“].*["”]')
_TRADITIONAL_CHINESE = {"hant", "tw", "hk", "mo"}
_NESTED = "_text"  # ends the name of a value that is translated too
# Any other value: a number, a name such as tile9b or Loves Me, or a list of them.
_NAMES = r"[^ ]+(?:(?:(?<=,) |(?<!,) (?=[A-Z0-9]))[^ ]+)*"
_SEPARATOR = re.compile(r"(, |; | and | or )")
_CONJUNCTIONS = {" and ": tr(" and "), " or ": tr(" or ")}
_MAX_MATCHED_CHARS = 400  # no built-in text is longer, and matching a long one is slow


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


def placeholders(template: str) -> set[str]:
    return {name for _, name, _, _ in Formatter().parse(template) if name is not None}


def _comparable(template: str) -> str:
    """An editor may split an accent from its letter, or type a no-break space."""
    return unicodedata.normalize("NFC", template).replace("\xa0", " ")


def _read_po(path: Path) -> str:
    """The file's text. polib would cut the ends off a text that lacks its quotes."""
    guessed: list[str] = []
    text = read_text(path, MAX_CATALOGUE_BYTES, guessed)
    if guessed:  # it may be in any code page, such as GBK
        raise ValueError("it is not in UTF-8. Save it as UTF-8")
    for number, line in enumerate(text.split("\n"), 1):
        if (found := _PO_TEXT.fullmatch(line.strip())) and not _QUOTED.fullmatch(found[1]):
            raise ValueError(f'the text on line {number} lacks a quote. Put a " at each end')
    return text


def _check_placeholders(template: str, translation: str) -> None:
    try:
        if "{" not in template + translation or placeholders(translation) == placeholders(template):
            return
        wanted = ", ".join(f"{{{name}}}" for name in sorted(placeholders(template)))
        problem = f"has other placeholders. Use {wanted or 'none'}, as the English does"
    except ValueError:
        problem = "has a lone brace. Write each placeholder as {name}"
    raise ValueError(f"the translation of {template!r} {problem}")


class Catalogue:
    """A .po file, compiled in memory for `gettext`."""

    def __init__(self, path: Path) -> None:
        import polib  # noqa: PLC0415

        try:
            entries = polib.pofile(_read_po(path), encoding="utf-8")
            translated = entries.translated_entries()
            for entry in translated:
                entry.msgid = _comparable(entry.msgid)
                _check_placeholders(entry.msgid, entry.msgstr)
            entries.metadata["Content-Type"] = "text/plain; charset=UTF-8"
            self.gettext = gettext.GNUTranslations(io.BytesIO(entries.to_binary())).gettext
        except (OSError, ValueError) as error:
            why = f"{error}. Fix that line" if isinstance(error, OSError) else str(error)
            raise InputError(f"The catalogue {path} cannot be used: {why.rstrip('.')}.") from None
        self.is_machine_translated = entries.metadata.get("X-Machine-Translated") == "yes"
        self.templates = {entry.msgid for entry in translated}
        self.by_code = {code: each.msgid for each in translated for code in each.comment.split()}


class Translator:
    """Text that the catalogue lacks stays in English.

    `language` is a code, or the path of a factory's own catalogue, such as `line/es.po`. That is
    named for its language, and comes before the built-in one.
    """

    def __init__(self, language: str = "en") -> None:
        self._catalogues: list[Catalogue] = []
        if language.endswith(".po"):
            self._catalogues.append(Catalogue(path := Path(language).expanduser()))
            if not self._catalogues[0].templates:
                raise InputError(
                    f"The catalogue {path} has no finished translation. Fill in a msgstr, and "
                    'clear its "fuzzy" or "Needs work" mark.'
                )
            try:
                language = find_language(path.stem)
            except InputError:
                language = path.stem
        else:
            language = find_language(language)
        if language in LANGUAGES and language != "en":
            self._catalogues.append(_built_in(language))
        self.language = language
        self.tag = language.replace("_", "-")  # as HTML's `lang` has it
        self.is_machine_translated = any(each.is_machine_translated for each in self._catalogues)
        templates = {each for catalogue in self._catalogues for each in catalogue.templates}
        fixed = {each: _fixed_parts(each) for each in templates if "{" in each}
        self._fixed = sorted(  # the most particular first
            ((template, parts) for template, parts in fixed.items() if "".join(parts).strip()),
            key=lambda each: (-len("".join(each[1])), each[0].count(_NESTED), each[0]),
        )

    def __call__(self, text: str) -> str:
        """Translate a `Message`, or the plain text of one, such as a step's name or a choice."""
        if not self._catalogues:
            return str(text)
        if isinstance(text, Message):
            return self._format(text.template, text.values)
        return self._look_up(text) or self._recognise_clauses(text) or self._recognise(text) or text

    def findings(self, verdict: Verdict) -> tuple[Finding, ...]:
        """Translate the findings of a live or a stored verdict."""
        if not self._catalogues:
            return verdict.findings
        lines = {
            f"{step.part} {each}": f"{step.part} {self.measurement(each)}"
            for step in verdict.steps
            for each in step.measurements
            if not each.passed
        }
        return tuple(
            Finding(
                tuple(lines.get(line, line) for line in finding.measured),
                tuple(map(self.suspect, finding.suspects)),
            )
            for finding in verdict.findings
        )

    def suspect(self, suspect: Suspect) -> Suspect:
        values = dict(suspect.values)
        known = (each.by_code.get(suspect.code) for each in self._catalogues)
        if (template := next(filter(None, known), None)) and placeholders(template) <= {*values}:
            cause = self._format(template, values)
        else:
            cause = self(suspect.cause)
        pieces = _SEPARATOR.split(suspect.where)
        where = "".join(self(_CONJUNCTIONS[it]) if it in _CONJUNCTIONS else it for it in pieces)
        return replace(suspect, where=where, cause=cause)

    def measurement(self, measurement: Measurement) -> str:
        """Translate `str(measurement)`."""
        name, value = self(measurement.name), measurement.value
        if isinstance(value, bool):
            return f"{name}: {self(measurement.found or (tr('yes') if value else tr('no')))}"
        limits = []
        if measurement.low is not None:
            limits.append(self(tr("at least {limit}", limit=number_text(measurement.low))))
        if measurement.high is not None:
            limits.append(self(tr("at most {limit}", limit=number_text(measurement.high))))
        measured = f"{name} {number_text(value)} {measurement.unit}".rstrip()
        return measured + f" ({', '.join(limits)})" * bool(limits)

    def _look_up(self, template: str) -> str | None:
        template = _comparable(template)
        having = (each for each in self._catalogues if template in each.templates)
        return next((each.gettext(template) for each in having), None)

    def _format(self, template: str, values: Mapping[str, object]) -> str:
        translated = dict(values)
        for name, value in values.items():
            if isinstance(value, Message):
                translated[name] = self(value)
            elif name.endswith(_NESTED):
                translated[name] = self._recognise_list(str(value)) or self(str(value))
        return (self._look_up(template) or template).format(**translated)

    def _recognise(self, text: str) -> str | None:
        """Translate English whose template is lost, or return None if no template fits."""
        if found := self._look_up(text):
            return found
        if found := self._look_up(text[:1].upper() + text[1:]):
            return found[:1].lower() + found[1:]  # a choice, as what a measurement found
        for template, parts in self._fixed if len(text) <= _MAX_MATCHED_CHARS else ():
            if all(each in text for each in parts) and (match := _regex(template).fullmatch(text)):
                values = {
                    name: self._recognise_list(value) if name.endswith(_NESTED) else value
                    for name, value in match.groupdict().items()
                }
                if all(values.values()):
                    return (self._look_up(template) or template).format(**values)
        return None

    def _recognise_clauses(self, text: str) -> str | None:
        """A driver's hint may be several sentences, and what a measurement found a list."""
        for separator, joint in (r"(?<=\.) ", " "), ("; ", "; "), (", ", ", "):
            clauses = [self._recognise(each) or "" for each in re.split(separator, text)]
            if len(clauses) > 1 and all(clauses):
                return joint.join(clauses)
        return None

    def _recognise_list(self, text: str) -> str | None:
        """Like `_recognise`, for one or more items, each of which may also be a bare name."""
        if found := self._recognise(text):
            return found
        items, pieces = [], _SEPARATOR.split(text)
        for at, piece in enumerate(pieces):
            found = self._recognise(piece) if piece != text else None
            if at % 2:
                items.append(self(_CONJUNCTIONS[piece]) if piece in _CONJUNCTIONS else piece)
            elif found or " " not in piece.partition(" (")[0]:
                items.append(found or piece)
            else:
                return None
        return "".join(items)


@cache
def _built_in(language: str) -> Catalogue:
    return Catalogue(CATALOGUES / f"{language}.po")


def _fixed_parts(template: str) -> list[str]:
    return [fixed for fixed, *_ in Formatter().parse(template)]


@cache
def _regex(template: str) -> re.Pattern[str]:
    pattern, seen = "", set[str]()
    for fixed, name, _, _ in Formatter().parse(template):
        pattern += re.escape(fixed)
        if name in seen:
            pattern += f"(?P={name})"
        elif name:
            pattern += f"(?P<{name}>{'.+?' if name.endswith(_NESTED) else _NAMES})"
            seen.add(name)
    return re.compile(pattern)
