"""Uploads a unit's records to the line's database, or else writes them to a USB stick."""

import os
from contextlib import closing
from pathlib import Path

from tablewire.drivers.core.qa.messages import tr
from tablewire.errors import TablewireError
from tablewire.firmware_bridge.factory.provisioning import state_files
from tablewire.firmware_bridge.factory.provisioning.root import Root
from tablewire.firmware_bridge.factory.records.file_transfer import write_unsent
from tablewire.firmware_bridge.factory.records.forwarding import send_unsent
from tablewire.firmware_bridge.factory.records.local import FILE_NAME, LocalRecords
from tablewire.firmware_bridge.tools.install.files import line_files, shred

STICK = "media/records"
_MOUNT = """\
# From `tablewire image prepare`. Raspberry Pi OS Lite mounts no stick by itself.
[Unit]
Description=USB stick for tablewire's factory records
ConditionPathExists=/var/lib/tablewire/untested

[Mount]
What=/dev/disk/by-label/RECORDS
Where=/media/records
Options=uid=tablewire,nosuid,nodev,noexec
"""


def local_records(root: Root, data_dir: Path | None = None) -> closing[LocalRecords]:
    folder = (data_dir or root.data_dir).relative_to(root.top)
    return closing(LocalRecords(root.path(f"{folder.as_posix()}/{FILE_NAME}").parent))


def require_uploaded(root: Root, data_dir: Path | None = None) -> None:
    with local_records(root, data_dir) as local:
        if unsent := local.count_unsent():
            raise TablewireError(
                f"Factory records not uploaded: {unsent}. Run `tablewire qa send --data-dir "
                f"{local.path.parent}` with TABLEWIRE_DATABASE set, or with `--to FOLDER`."
            )


def upload_records(root: Root, database: str | None = None) -> None:
    with local_records(root) as local:
        if not local.count_unsent():
            return
        if database := database or state_files.read_line(root).database:
            # psycopg is optional.
            from tablewire.firmware_bridge.factory.records.shared import SharedRecords  # noqa: PLC0415

            for _ in send_unsent(local, SharedRecords(database)):
                pass
        else:
            write_unsent(local, _stick(root))


def set_line(root: Root, line: state_files.LineOptions) -> None:
    """Mark the unit as untested first, or a power cut could leave it playing with credentials."""
    erase_line(root)
    state_files.write(root, line)
    if not line.database:
        root.path(STICK).mkdir(parents=True, exist_ok=True)
        root.add_unit("media-records.mount", _MOUNT, r"dev-disk-by\x2dlabel-RECORDS.device")


def erase_line(root: Root) -> None:
    for path in line_files(root.data_dir):
        shred(path)


def _stick(root: Root) -> Path:
    if not root.rehearsal and not os.path.ismount(root.path(STICK)):
        raise TablewireError(tr("Plug in the USB stick named RECORDS."))
    return root.path(STICK)
