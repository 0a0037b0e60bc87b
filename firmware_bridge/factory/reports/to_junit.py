"""JUnit XML, by Ant's schema: a suite a record, and a case a step."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, SubElement, tostring

from tablewire.drivers.core.qa.results import QaRecord, StepResult
from tablewire.firmware_bridge.factory.text import likely_cause, step_title
from tablewire.firmware_bridge.util.text import visible

_PROPERTIES = "id", "serial", "lot", "operator", "unit", "software", "simulated"
_COUNTS = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def export(records: Iterable[QaRecord]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n'
    for index, record in enumerate(records):
        yield tostring(_suite(index, record), encoding="unicode") + "\n"
    yield "</testsuites>\n"


def _suite(index: int, record: QaRecord) -> Element:
    verdict, serial = record.verdict, visible(record.serial)
    suite = Element(
        "testsuite",
        name=serial,
        package=visible(record.unit),
        id=str(index),
        hostname=visible(record.station).strip() or "localhost",  # the schema's word for unknown
        timestamp=record.started[:19],  # the schema has no fraction and no zone
        time=f"{verdict.length_s:.3f}",
    )
    properties = SubElement(suite, "properties")
    facts = {name: getattr(record, name) for name in _PROPERTIES} | {"outcome": verdict.outcome}
    for name, value in facts.items():
        SubElement(properties, "property", name=name, value=visible(str(value)))
    suite.extend(_case(serial, step) for step in verdict.steps)
    if verdict.outcome != "pass" and not _count(suite, "failure") + _count(suite, "error"):
        # Stopped between steps, which a reader of JUnit would otherwise take for a pass.
        case = SubElement(suite, "testcase", classname=serial, name="runs to the end", time="0")
        SubElement(case, "error", type=verdict.outcome, message=visible(verdict.reason))
    lines = (f"{_name(step)}: {each}" for step in verdict.steps for each in step.measurements)
    SubElement(suite, "system-out").text = "\n".join(map(visible, lines))
    SubElement(suite, "system-err").text = visible(verdict.reason)
    suite.set("tests", str(len(suite.findall("testcase"))))
    for name, tag in _COUNTS.items():
        suite.set(name, str(_count(suite, tag)))
    return suite


def _count(suite: Element, tag: str) -> int:
    return len(suite.findall(f"testcase/{tag}"))


def _name(step: StepResult) -> str:
    return visible(step_title(step)) + " (first try)" * step.repeated


def _case(serial: str, step: StepResult) -> Element:
    case = Element("testcase", classname=serial, name=_name(step), time=f"{step.length_s:.3f}")
    failed = [each for each in step.measurements if not each.passed]
    message = visible("; ".join(map(str, failed)) or step.note)
    if step.repeated or step.status == "not run":
        SubElement(case, "skipped", message=message)
    elif step.status == "fail":
        causes = "\n".join(visible(likely_cause(each)) for each in failed)
        SubElement(case, "failure", type=step.status, message=message).text = causes
    elif step.status != "pass":
        SubElement(case, "error", type=step.status, message=visible(step.note))
    return case
