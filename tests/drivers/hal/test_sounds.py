"""WAV files, as editors and recorders export them."""

import struct

import pytest

from tablewire.drivers.hal.sounds import length_us

PCM, FLOAT, EXTENSIBLE = 1, 3, 0xFFFE


def chunk(name, data, size=None):
    return name + struct.pack("<I", size or len(data)) + data + bytes(len(data) % 2)


@pytest.mark.parametrize(
    ("tag", "frame_bytes", "extra", "declared"),
    [
        (PCM, 2, b"", None),
        (FLOAT, 4, chunk(b"fact", bytes(4)), None),
        (EXTENSIBLE, 3, chunk(b"LIST", b"odd"), None),
        (PCM, 2, b"", 0xFFFFFFFF),
    ],
    ids=["16-bit", "float", "24-bit with tags", "written to a pipe"],
)
def test_half_a_second_lasts_half_a_second(tmp_path, tag, frame_bytes, extra, declared):
    form = struct.pack("<HHIIHH", tag, 1, 8000, 8000 * frame_bytes, frame_bytes, 8 * frame_bytes)
    form += bytes(24 * (tag == EXTENSIBLE))
    samples = chunk(b"data", bytes(4000 * frame_bytes), declared)
    path = tmp_path / "oops.wav"
    path.write_bytes(chunk(b"RIFF", b"WAVE" + chunk(b"fmt ", form) + extra + samples))
    assert length_us(path) == 500_000


def test_a_file_without_a_header_is_taken_for_cd_quality(tmp_path):
    (tmp_path / "raw.wav").write_bytes(bytes(17_640))
    assert length_us(tmp_path / "raw.wav") == 100_000
