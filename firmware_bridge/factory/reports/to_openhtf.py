"""OpenHTF's JSON test record, one a line, as its `OutputToJSON` writes it in version 1.6."""

import json
import math
from collections.abc import Iterable, Iterator

from tablewire.drivers.core.qa.results import Measurement, QaRecord, StepResult
from tablewire.firmware_bridge.factory.reports.local_time import seconds_of
from tablewire.firmware_bridge.factory.text import likely_cause, step_title

_METADATA = "id", "lot", "operator", "software", "simulated", "clock_synchronised"
_NO_CODE = {"name": "", "docstring": None, "sourcecode": ""}
_OPTIONS = {
    **dict.fromkeys(("name", "timeout_s", "run_if", "repeat_limit")),
    **dict.fromkeys(("requires_state", "force_repeat", "run_under_pdb"), False),
    **dict.fromkeys(("repeat_on_measurement_fail", "repeat_on_timeout"), False),
    "stop_on_measurement_fail": False,
    "phase_name_case": "KEEP",
}
_PHASE_ENDS = {  # a step's status: the phase's outcome and its result
    "pass": ("PASS", "CONTINUE"),
    "fail": ("FAIL", "CONTINUE"),
    "repeated": ("SKIP", "REPEAT"),
    "not run": ("SKIP", "SKIP"),
    "timeout": ("ERROR", None),
    "aborted": ("ERROR", "STOP"),
    "error": ("ERROR", "STOP"),
}
_UNITS = {  # OpenHTF's names and suffixes, with the codes of UNECE Recommendation 20
    "ms": ("millisecond", "C26", "ms"),
    "s": ("second [unit of time]", "SEC", "s"),
    "µs": ("microsecond", "B98", "µs"),
    "µA": ("microampere", "B84", "µA"),
    "mm": ("millimetre", "MMT", "mm"),
    "mV": ("millivolt", "2Z", "mV"),
    "%": ("percent", "P1", "pct"),
    "deg": ("degree [unit of angle]", "DD", "°"),
}


def export(records: Iterable[QaRecord]) -> Iterator[str]:
    return (json.dumps(_test(record)) + "\n" for record in records)


def _test(record: QaRecord) -> dict[str, object]:
    verdict, start_ms = record.verdict, _ms(record.started)
    timed_out = any(step.status == "timeout" for step in verdict.steps)
    details = [("repair", likely_cause(each)) for each in verdict.findings]
    details += [(verdict.outcome, verdict.reason)] if verdict.reason else []
    ours = {name: getattr(record, name) for name in _METADATA}
    return {
        "dut_id": record.serial,
        "station_id": record.station,
        "start_time_millis": start_ms,
        "end_time_millis": _ms(record.ended),
        "outcome": "TIMEOUT" if timed_out else verdict.outcome.upper(),
        "outcome_details": [{"code": code, "description": text} for code, text in details],
        "marginal": None,
        "metadata": {"test_name": record.unit, "config": {"unit_file": record.unit_file}, **ours},
        "phases": list(_phases(verdict.steps, start_ms)),
        **dict.fromkeys(("subtests", "branches", "diagnosers", "diagnoses", "log_records"), ()),
        "code_info": _NO_CODE,
    }


def _phases(steps: Iterable[StepResult], test_start_ms: int) -> Iterator[dict[str, object]]:
    ids: dict[str, int] = {}
    end_ms = test_start_ms
    for step in steps:
        outcome, result = _PHASE_ENDS["repeated" if step.repeated else step.status]
        start_ms = max(end_ms, test_start_ms + int(step.start_s * 1000))  # one not run has no time
        end_ms = start_ms + int(step.length_s * 1000)
        yield {
            "name": step_title(step),
            "descriptor_id": ids.setdefault(step_title(step), len(ids)),
            "start_time_millis": start_ms,
            "end_time_millis": end_ms,
            "outcome": outcome,
            "result": {"phase_result": result},
            "measurements": _by_name(step.measurements),
            "options": _OPTIONS,
            "codeinfo": _NO_CODE,
            "attachments": {},
            **dict.fromkeys(("subtest_name", "marginal")),
            **dict.fromkeys(("diagnosers", "diagnosis_results", "failure_diagnosis_results"), ()),
        }


def _by_name(measurements: Iterable[Measurement]) -> dict[str, object]:
    named: dict[str, object] = {}
    for each in measurements:
        name = f"{each.name} ({len(named) + 1})" if each.name in named else each.name
        named[name] = {"name": name, **_measurement(each)}
    return named


def _measurement(each: Measurement) -> dict[str, object]:
    fields: dict[str, object] = {
        "outcome": "PASS" if each.passed else "FAIL",
        "measured_value": each.value if -math.inf < each.value < math.inf else str(each.value),
    }
    if validator := _validator(each):
        fields["validators"] = [validator]
    if each.unit:
        name, code, suffix = _UNITS.get(each.unit, (each.unit, None, each.unit))
        fields["units"] = {"name": name, "code": code, "suffix": suffix}
    if each.found:
        fields["docstring"] = each.found
    return fields


def _validator(each: Measurement) -> str:
    if isinstance(each.value, bool):
        return "x == True"
    if each.low == each.high:
        return "" if each.low is None else f"x == {each.low}"
    return " <= ".join(str(term) for term in (each.low, "x", each.high) if term is not None)


def _ms(stamp: str) -> int:
    return round(seconds_of(stamp) * 1000)
