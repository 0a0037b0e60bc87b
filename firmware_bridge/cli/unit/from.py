"""The `tablewire unit from` command."""

import tempfile
from pathlib import Path

import click
import tomlkit

from tablewire.errors import InputError
from tablewire.firmware_bridge.cli._options import json_option, unused_data_dir_option
from tablewire.firmware_bridge.config.loader import check_unit
from tablewire.firmware_bridge.tools.drafting.dry_run import try_script
from tablewire.firmware_bridge.tools.drafting.findings import Draft, comment
from tablewire.firmware_bridge.util.files import replace_file
from tablewire.firmware_bridge.util.output import print_json

MAX_FOR_S = 3600


@click.command("from")
@click.argument("script", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("args", nargs=-1, type=click.UNPROCESSED)
@click.option(
    "--out",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the draft to this new file. Default: standard output.",
)
@click.option(
    "--for",
    "for_s",
    type=float,
    default=3,
    metavar="SECONDS",
    help="Stop the script after this long, not counting its imports. Default: 3.",
)
@json_option
@unused_data_dir_option
def command(
    script: Path, args: tuple[str, ...], out: Path | None, for_s: float, as_json: bool
) -> None:
    """Draft a unit file from the pins and chips that a script uses.

    The script is really run. Only its hardware is simulated, so it can still change files and use
    the network. What it prints is dropped. Comments in the draft mark each guess.

    Exits with 0 if the draft passes `unit check`, and 1 if it does not or no part was found.

    \b
    Examples:
      tablewire unit from game.py --out toy.toml
      tablewire unit from game.py --for 10 -- --players 2
    """
    if not 0 < for_s <= MAX_FOR_S:
        raise InputError(f"--for cannot be {for_s:g}. Give above 0 and up to {MAX_FOR_S} seconds.")
    _refuse_to_overwrite(out)
    with tempfile.TemporaryDirectory() as folder:
        draft = try_script(script, args, for_s, Path(folder))
        text, errors, warnings = "", [_nothing_found(script, draft)], []
        if draft.parts:
            text, file = _text(script, draft), Path(folder, "draft.toml")
            file.write_text(text, encoding="utf-8")
            errors, warnings = (
                [line.replace(str(file), str(out or "The draft")) for line in lines]
                for lines in check_unit(str(file))[1:]
            )
    if out and text:
        _refuse_to_overwrite(out)
        try:
            replace_file(out, text.encode())
        except OSError as error:
            raise InputError(
                f"Cannot write {out}: {error.strerror}. Give another --out."
            ) from error
    if as_json:
        found = {"parts": draft.parts, "guesses": draft.guesses, "left_out": draft.unknown}
        checked = {"ok": not errors, "problems": errors, "warnings": warnings}
        print_json({**checked, **found, "ending": draft.ending, "toml": text})
    else:
        click.echo("" if out else text, nl=False)
        click.echo("\n".join(_summary(draft, out, errors, warnings)), err=True)
    if errors:
        raise click.exceptions.Exit(1)


def _refuse_to_overwrite(out: Path | None) -> None:
    if out and (out.exists() or out.is_symlink()):
        raise InputError(f"{out} already exists. Remove it, or give another --out.")


def _text(script: Path, draft: Draft) -> str:
    heading = f"Drafted from {script.name} by `tablewire unit from`. Check each guess."
    name = "".join(filter(str.isprintable, script.stem)).strip() or "toy"
    keys = tomlkit.dumps({"format": 1, "name": name})
    return f"{comment(heading, draft.ending)}{keys}\n{draft.tables}"


def _nothing_found(script: Path, draft: Draft) -> str:
    if draft.unknown:
        return f"There is no draft, since no kind of part matches what {script} used."
    if draft.crashed:
        return (
            f"There is no draft, since {script} failed before it used a pin or a bus. "
            "Fix the error above, or install the library that it names."
        )
    return (
        f"There is no draft, since {script} used no pin and no bus. If it needs arguments, give "
        "them after --. If it needs more time, raise --for."
    )


def _summary(draft: Draft, out: Path | None, errors: list[str], warnings: list[str]) -> list[str]:
    lines = [draft.ending] if draft.ending else []
    lines += [f"Left out: {each['at']}: {each['seen']}. {each['text']}" for each in draft.unknown]
    lines += [f"Warning: {each}" for each in warnings]
    if draft.parts:
        counts = f"Parts: {len(draft.parts)}. Guesses to check: {len(draft.guesses)}."
        lines.append(f"Wrote {out}. {counts}" if out else counts)
        if errors:
            lines.append("The draft follows the script's wiring, which does not pass `unit check`:")
    return lines + errors
