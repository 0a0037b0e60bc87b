"""What a page takes for granted, as commands that run before its own."""

TOY = "tablewire unit show console > toy.toml"
INSTALLED = "sudo tablewire install --game watch-your-step"
WORKBOOK = (
    "import openpyxl; book = openpyxl.Workbook(); "
    "[book.active.append([word]) for word in ('cat', 'cot', 'dog')]; book.save('spelling.xlsx')"
)
PLAY_INTO_DAMAGED = (
    "tablewire play watch-your-step --sim --auto --data-dir /var/lib/tablewire/damaged/0001"
)

SET_UPS = {
    "docs/factory/production.md": [
        "mkdir -p /mnt/card/etc /mnt/card/opt/tablewire",
        f"{INSTALLED} --root /mnt/card",
    ],
    "docs/factory/records.md": [TOY, "mkdir -p /media/stick"],
    "docs/factory/testing.md": [TOY],
    "docs/games/words.md": [f'python -c "{WORKBOOK}"'],
    "docs/guides/calibration.md": ["tablewire qa run --unit trace --serial 0042"],
    "docs/guides/debugging.md": [INSTALLED, "tablewire play watch-your-step &"],
    "docs/guides/deployment.md": ["cp -r examples/tutorial toy"],
    "docs/guides/tutorial.md": ["cp examples/tutorial/proximity.py ."],
    "docs/reference/storage.md": [PLAY_INTO_DAMAGED] * 3,
}
