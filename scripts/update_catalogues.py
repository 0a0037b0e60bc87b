"""Brings the station's catalogues up to date with the text that the source marks with `tr`.

Give a language's code, such as pt_BR, to start its catalogue. See docs/factory/station.md.
"""

import ast
import re
import sys
from pathlib import Path

import polib

ROOT = Path(__file__).parents[1]
CATALOGUES = ROOT / "firmware_bridge" / "factory" / "catalogues"
# The first argument or two, which are literals. This is far quicker than parsing every file.
_LITERAL = r"""(?:(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')\s*)+"""
_CALL = re.compile(rf"(?<![\w.])tr(?:\(|_cause\(\s*({_LITERAL}),)\s*({_LITERAL})")


def marked() -> dict[str, set[str]]:
    """Each template in the source, with its codes if it is a cause."""
    templates: dict[str, set[str]] = {}
    for path in sorted([*ROOT.glob("drivers/**/*.py"), *ROOT.glob("firmware_bridge/**/*.py")]):
        if "tr(" in (source := path.read_text(encoding="utf-8")) or "tr_cause(" in source:
            for code, template in _CALL.findall(source):
                codes = templates.setdefault(ast.literal_eval(f"({template})"), set())
                codes.update([ast.literal_eval(code)] if code else [])
    return templates


def update(path: Path, templates: dict[str, set[str]]) -> int:
    """Return how many messages wait for a translation."""
    catalogue = polib.pofile(path, wrapwidth=0) if path.exists() else _empty(path.stem)
    earlier = {entry.msgid: entry for entry in catalogue}
    catalogue.clear()
    for template, codes in sorted(templates.items()):
        entry = earlier.get(template) or polib.POEntry(msgid=template)
        entry.comment = " ".join(sorted(codes))
        catalogue.append(entry)
    catalogue.save(str(path), newline="\n")
    return len(catalogue) - len(catalogue.translated_entries())


def _empty(language: str) -> polib.POFile:
    catalogue = polib.POFile(wrapwidth=0)
    catalogue.metadata = {
        "Project-Id-Version": "tablewire",
        "Language": language,
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
    }
    return catalogue


if __name__ == "__main__":
    found = marked()
    for each in sorted({*CATALOGUES.glob("*.po"), *(CATALOGUES / f"{n}.po" for n in sys.argv[1:])}):
        print(f"{each.name}: {update(each, found)} of {len(found)} messages are not translated")
