import os
import re
import shutil
import subprocess
import tomllib
import wave
from pathlib import Path

import pytest

from support.images import Image
from support.package import ROOT
from support.spi_kind import SPI_PART
from tablewire.firmware_bridge.cli import tablewire
from tablewire.firmware_bridge.config import settings
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.factory.provisioning.root import Root
from tablewire.firmware_bridge.play.loading.game_loader import binding_of, load_game
from tablewire.firmware_bridge.tools.install.devices import needs_of
from tablewire.firmware_bridge.tools.install.machine import Machine
from tablewire.firmware_bridge.tools.install.plan import services
from tablewire.firmware_bridge.tools.install.program_check import find_program

TUTORIAL = ROOT / "examples/tutorial"
CONFIG = b"dtparam=audio=on\n[pi5]\ndtoverlay=nospi10\n"
STEPS = "--unit", "watch-your-step", "--game", "watch-your-step"
SYSTEM = "etc/systemd/system"


@pytest.fixture
def root(tmp_path):
    (tmp_path / "root/boot/firmware").mkdir(parents=True)
    (tmp_path / "root/boot/firmware/config.txt").write_bytes(CONFIG)
    return tmp_path / "root"


@pytest.fixture
def run(mocker):
    """In the place of the system's programs, all of which succeed."""
    return mocker.patch.object(Machine, "run", return_value="")


@pytest.fixture
def install(cli, root):
    def install(*words, status=0):
        result = cli("install", "--root", root, *words)
        assert result.exit_code == status, result.output
        return result.output

    return install


@pytest.fixture
def live(mocker, root, run):
    (root / "opt").mkdir()
    (root / "opt/tablewire").symlink_to("/opt/tablewire.venv-1")
    machine = Machine(root)
    machine.is_live = True
    mocker.patch("tablewire.firmware_bridge.cli.install.Machine", return_value=machine)


def tree(root):
    return {
        str(path.relative_to(root)): path.readlink() if path.is_symlink() else path.read_bytes()
        for path in root.rglob("*")
        if path.is_symlink() or path.is_file()
    }


def chosen(root):
    return tomllib.loads((root / "etc/tablewire/toy.toml").read_text())


def enabled(root):
    return sorted(path.name for path in (root / SYSTEM / "multi-user.target.wants").iterdir())


def test_the_plan_changes_nothing_and_is_what_is_then_done(cli, root, run):
    *planned, _ = cli.json("install", "--root", root, *STEPS, "--plan")
    assert tree(root) == {"boot/firmware/config.txt": CONFIG} and not run.called
    *done, result = cli.json("install", "--root", root, *STEPS)
    assert (
        done == planned
        and "Reboot to apply the changes to /boot/firmware/config.txt." in result["notes"]
    )
    assert chosen(root) == {"format": 1, "unit": "watch-your-step", "game": "watch-your-step"}
    assert enabled(root) == [name for name in services() if "bench" not in name]


def test_with_no_flags_everything_is_kept_and_undo_leaves_only_the_data(install, root, run):
    install(*STEPS, "--bench", "network")
    assert enabled(root) == services()
    before = tree(root)
    assert "Reboot" not in install()
    assert tree(root) == before
    (root / "var/lib/tablewire").mkdir(parents=True)
    (root / "var/lib/tablewire/matches").write_bytes(b"moves")
    assert f"{root}/var/lib/tablewire" in install("--undo")
    assert tree(root) == {"boot/firmware/config.txt": CONFIG, "var/lib/tablewire/matches": b"moves"}
    assert not (root / "etc/tablewire").exists()


@pytest.mark.parametrize(
    ("words", "hint"),
    [
        ([], "Add --game"),
        (["--unit", "consle", "--game", "switch"], "Did you mean 'console'"),
        (["--game", "swich"], "Did you mean 'switch'"),
        (["--undo", "--game", "switch"], "Leave out"),
    ],
)
def test_bad_input_changes_nothing(install, root, run, words, hint):
    assert hint in install(*words, status=2)
    assert list(tree(root)) == ["boot/firmware/config.txt"]


def test_a_cards_boot_partition_is_not_taken_for_its_root(cli, root, run):
    result = cli("install", "--root", root / "boot/firmware", *STEPS)
    assert result.exit_code == 2 and "boot partition" in result.output
    assert list(tree(root)) == ["boot/firmware/config.txt"]


def test_the_last_words_say_what_an_image_will_do_at_boot(install, root, run):
    assert "is not installed in" in install("--undo")
    assert "nothing can start" in install(*STEPS)
    (root / "opt").mkdir()
    (root / "opt/tablewire").symlink_to("/opt/tablewire.venv-1")
    assert "starts at the next boot" in install()
    (root / "var/lib/tablewire").mkdir(parents=True)
    (root / "var/lib/tablewire/untested").touch()
    assert "runs the factory test" in install()


def test_own_files_work_from_their_copies_however_they_were_named(install, root, run, tmp_path):
    home = Path(shutil.copytree(TUTORIAL, tmp_path / "home/toy"))
    with wave.open(str(home.parent / "roar.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(800))
    (home / "base.toml").write_text('include = "dragon"\n[outcomes.bad]\nwav = "../roar.wav"\n')
    (home / "my toy.toml").write_text(f'include = ["{home}/base.toml"]\r\n', encoding="utf-16")
    install("--unit", home / "my toy.toml", "--game", home / "dragon.py")
    shutil.rmtree(home.parent)
    install()

    unit, game = (f"{root}{chosen(root)[key]}" for key in ("unit", "game"))
    assert load_unit(unit).name == "my toy" and "steal" in load_unit(unit).parts
    assert Path(load_unit(unit).outcomes["bad"].wav).is_relative_to(root)
    assert binding_of(load_game(game)).__name__ == "Buttons"
    assert "char-alsa" in (root / SYSTEM / "tablewire.service.d/devices.conf").read_text()
    install(*STEPS)
    assert not (root / "etc/tablewire/own").exists()


def test_an_own_kind_of_part_is_copied_with_its_unit(install, root, run):
    install("--unit", TUTORIAL / "touchless.toml", "--game", TUTORIAL / "dragon.py")
    copied = Path(f"{root}{chosen(root)['unit']}")
    kinds = {part.kind for part in load_unit(str(copied)).parts.values()}
    assert str(copied.with_name("proximity.py")) in kinds


def test_a_unit_gets_only_the_devices_that_it_needs(tmp_path):
    def names(unit):
        return {device.name for device in needs_of(load_unit(str(unit))).devices}

    (tmp_path / "button.toml").write_text('[parts.go]\nkind = "switch"\npin = "GPIO5"\n')
    assert names(tmp_path / "button.toml") == {"gpiochip"}
    assert names("console") == {"gpiochip", "i2c"}
    assert names("trace") == {"gpiochip", "i2c", "ttyACM"}


def test_a_running_toy_that_does_not_come_back_gets_its_old_files(install, root, run, live):
    install("--game", TUTORIAL / "dragon.py")
    before = tree(root)
    restart = "systemctl", "restart", "tablewire.service"
    run.side_effect = lambda *words: "Job failed." if words == restart else ""
    said = install(*STEPS, "--bench", "local", status=1)
    assert "as it was before" in said and "`sudo systemctl stop tablewire`" in said
    assert tree(root) == before
    assert run.call_args.args == ("systemctl", "--no-block", "restart", "tablewire.service")


def test_a_pi_gets_no_services_that_have_no_program_to_start(install, root, run, live):
    (root / "opt/tablewire").unlink()
    install(*STEPS, "--plan")
    assert "sudo systemd/install" in install(*STEPS, status=1)
    assert list(tree(root)) == ["boot/firmware/config.txt"]


def test_undo_leaves_a_clone_and_a_command_that_are_not_the_installers(install, root):
    for name in "opt/tablewire/dragon.py", "usr/local/bin/tablewire":
        (root / name).parent.mkdir(parents=True)
        (root / name).write_text("mine")
    (root / "opt/tablewire.venv-1").mkdir()
    before = tree(root)
    install("--undo")
    assert tree(root) == before and not (root / "opt/tablewire.venv-1").exists()


def test_a_boot_partition_that_is_not_mounted_is_named(install, root, run):
    (root / "boot/firmware/config.txt").unlink()
    (note := root / "boot/config.txt").write_text("DO NOT EDIT THIS FILE")
    assert "Mount the boot partition" in install(*STEPS)
    assert note.read_text() == "DO NOT EDIT THIS FILE"
    (root / "boot/firmware").rmdir()
    assert "write /boot/config.txt" in install()


def test_a_game_given_alone_says_that_the_unit_beside_it_is_not_taken_again(install, run):
    flag = f"--unit {TUTORIAL / 'dragon.toml'}"
    assert flag not in install("--game", TUTORIAL / "dragon.py")
    assert flag in install("--game", TUTORIAL / "dragon.py")


def test_broken_settings_name_a_command_that_does_not_need_them(install, root, run):
    install(*STEPS)
    (root / "etc/tablewire/toy.toml").write_text('unit = "trace"\n')
    assert "install --unit UNIT --game GAME`" in install(status=2)
    install(*STEPS)


def test_a_toy_that_has_no_wires_yet_stays_installed(install, root, run, live):
    run.side_effect = lambda *words: "No." if words[-1] == "tablewire.service" else ""
    assert "not running yet" in install(*STEPS)
    assert "tablewire.service" in enabled(root)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_a_config_txt_in_utf16_is_named_and_left_alone(install, root, run, encoding):
    (root / "boot/firmware/config.txt").write_bytes(saved := CONFIG.decode().encode(encoding))
    for said in install(*STEPS, status=2), install("--undo"):
        assert re.search(r"config\.txt is saved as UTF-16.* Save it as UTF-8", said)
    assert tree(root) == {"boot/firmware/config.txt": saved}


@pytest.mark.parametrize(("key", "other"), [("unit", "game"), ("game", "unit")])
def test_an_unknown_name_in_the_settings_is_traced_to_that_file(cli, install, root, key, other):
    (path := root / "etc/tablewire/toy.toml").parent.mkdir(parents=True)
    path.write_text(f'{key} = "trcae"\n{other} = "trace"\n')
    for said in install("--plan", status=2), cli("boot", "--settings", path, "--sim").stderr:
        assert f"{path}: There is no {key}" in said and "Did you mean 'trace'" in said
    assert str(path) not in install("--plan", "--unit", "trcae", "--game", "trcae", status=2)


def test_undo_erases_the_lines_password_but_not_in_a_plan(tmp_path, run):
    image = Image(tmp_path)
    image.prepare("postgresql://line:s3cret@db.invalid/qa")
    shutil.copy(image.data / "line.json", image.data / ".line.json.7.tablewire.tmp")
    assert "erase /var/lib/tablewire/line.json" in image("install", "--undo", "--plan").stdout
    assert image.holds("s3cret")
    assert image("install", "--undo").exit_code == 0
    assert not image.holds("s3cret")


def test_undo_erases_nothing_outside_an_image(install, root, run, tmp_path):
    (tmp_path / "line.json").write_text("precious")
    (root / "var/lib").mkdir(parents=True)
    (root / "var/lib/tablewire").symlink_to(tmp_path)
    install("--undo")
    assert (tmp_path / "line.json").read_text() == "precious"


def test_with_sudo_commands_use_the_toys_data_and_hand_it_back(mocker, tmp_path):
    data = tmp_path / "toy"
    data.mkdir()
    mocker.patch.multiple(settings, SETTINGS_FILE=Path(__file__), DATA_DIR=data)
    mocker.patch("os.geteuid", return_value=0)
    chown = mocker.spy(os, "lchown")
    words = "play watch-your-step --sim --auto --set tiles=1 --json"
    tablewire(words.split(), standalone_mode=False)
    owner = data.stat().st_uid, data.stat().st_gid
    assert list(data.iterdir())
    assert {call.args for call in chown.mock_calls} >= {(path, *owner) for path in data.rglob("*")}


@pytest.mark.slow
@pytest.mark.parametrize("is_program", [False, True], ids=["game", "program"])
def test_systemd_accepts_every_service_as_installed_and_finds_it_well_confined(
    install, root, is_program
):
    (root / "etc").mkdir()
    (root.parent / "chip.py").write_text(SPI_PART)
    (unit := root.parent / "toy.toml").write_text('include = "trace"\nparts.chip.kind = "chip.py"')
    (root.parent / "mine").mkdir()
    (script := root.parent / "mine/script.py").write_text("print()")
    starts = ("--program", script) if is_program else ("--game", "trace")
    install("--unit", unit, *starts, "--bench", "network")
    for group in "gpio", "spi":
        assert re.search(rf"(?m)^{group}:.*:tablewire$", (root / "etc/group").read_text())
    for devices in (root / SYSTEM).glob("*/devices.conf"):
        text = devices.read_text()
        assert "char-spi" in text and "/sys/class/pwm" in text
        # A unit gets sound or hardware PWM. This rates both at once.
        devices.write_text(text + "DeviceAllow=char-alsa rw\n")
    shutil.copytree("/lib/systemd/system", root / "lib/systemd/system", symlinks=True)
    for program in "opt/tablewire/bin/tablewire", "bin/sh", "bin/chown", "sbin/modprobe":
        (root / program).parent.mkdir(parents=True, exist_ok=True)
        (root / program).touch(0o755)

    def analyze(*words):
        command = ["systemd-analyze", f"--root={root}", "--man=no", *words]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    for name in services():
        verified = analyze("verify", name)
        assert (verified.returncode, verified.stderr) == (0, "")
        rated = analyze("security", "--offline=true", name).stdout
        assert float(re.search(r"exposure level for \S+: ([\d.]+)", rated)[1]) <= 3.0


@pytest.mark.parametrize(
    ("code", "status", "off"),
    [("exited", settings.POWER_OFF, True), ("exited", 0, False), ("killed", "TERM", False)],
)
def test_only_the_toys_own_off_powers_the_pi_off(install, root, run, tmp_path, code, status, off):
    install(*STEPS)
    service = (root / SYSTEM / "tablewire.service").read_text()
    script = re.search(r"ExecStopPost=\+/bin/sh -c '(.*)'", service)[1].replace("$$", "$")
    ended = {"EXIT_CODE": code, "EXIT_STATUS": str(status), "PATH": os.devnull}
    said = subprocess.check_output(
        ["/bin/sh", "-c", f'systemctl() {{ echo "$@"; }}; {script}'], env=ended, text=True
    )
    assert ("poweroff" in said) == off
    assert f"RestartPreventExitStatus={settings.POWER_OFF}\n" in service


@pytest.mark.parametrize(("speech", "installs"), [("true", True), ("false", False)])
def test_espeak_is_installed_for_a_unit_that_speaks(install, live, tmp_path, speech, installs):
    text = f'include = "watch-your-step"\n[parts.voice]\nkind = "speaker"\nspeech = {speech}\n'
    (unit := tmp_path / "toy.toml").write_text(text)
    plan = install("--unit", unit, "--game", "watch-your-step", "--plan")

    assert ("apt-get install --yes --no-install-recommends espeak-ng" in plan) == installs


@pytest.fixture
def script(tmp_path):
    """A program in a folder of its own, with things that belong to it and things that do not."""
    files = {
        "moles.py": "import json, rules",
        "rules.py": "",
        "toy.toml": 'parts.go = { kind = "switch", pin = "GPIO5" }',
        "sounds/hit.wav": "RIFF",
        ".git/config": "",
        "env/pyvenv.cfg": "",
        "__pycache__/rules.pyc": "",
    }
    for name, text in files.items():
        (path := tmp_path / "moles" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    (tmp_path / "moles/saves").mkdir()
    return tmp_path / "moles/moles.py"


def installed(root, path):
    return root / path.lstrip("/")


@pytest.mark.slow
def test_a_program_comes_with_its_folder_and_goes_for_a_game(install, root, run, script):
    drop_in = root / SYSTEM / "tablewire.service.d/program.conf"
    assert "needs" not in install("--program", script)
    assert (chosen(root)["format"], chosen(root)["game"]) == (2, "")
    copied = tree(installed(root, chosen(root)["program"]).parent)
    assert set(copied) == {"moles.py", "rules.py", "toy.toml", "sounds/hit.wav", "saves/.keep"}
    assert "WatchdogSec=0" in drop_in.read_text()
    assert list(Root(root).load_unit().parts) == ["go"]  # as the factory station finds it

    before = tree(root)
    shutil.rmtree(script.parent)
    install()  # as an upgrade does
    assert tree(root) == before

    install(*STEPS)
    assert chosen(root)["format"] == 1 and not drop_in.exists()
    assert not (root / "etc/tablewire/own").exists()


def test_a_program_is_a_python_file_or_the_only_one_in_a_folder(install, root, run, script):
    folder = script.parent
    assert "not a Python program" in install("--program", folder / "toy.toml", status=2)
    (folder / "start").write_text("#!/usr/bin/env python3\n")
    assert "/start" in install("--program", folder / "start", "--plan")
    assert "Give --program the file" in install("--program", folder / "sounds", status=2)
    script.write_text("import gpiozero")
    assert find_program(folder) == script
    (folder / "rules.py").write_text("import RPi.GPIO")
    assert "several programs: moles.py, rules.py" in install("--program", folder, status=2)


def test_the_plan_shows_the_games_options(install, root, run):
    assert re.search(r"The options of .*tiles=6", install(*STEPS, "--set", "tiles=6", "--plan"))


def test_undo_removes_a_program(install, root, run, script):
    install("--program", script)
    install("--undo")
    assert tree(root) == {"boot/firmware/config.txt": CONFIG}


def test_of_a_home_folder_only_what_the_program_uses_is_copied(
    install, root, run, script, monkeypatch
):
    monkeypatch.setenv("HOME", str(script.parent))
    (script.parent / "rules.py").write_text("SOUNDS = 'sounds'; UP = '..'; HERE = '.'")
    (script.parent / "diary.txt").touch()
    assert "only the files that the program imports or names" in install("--program", script)
    copied = tree(installed(root, chosen(root)["program"]).parent)
    assert set(copied) == {"moles.py", "rules.py", "sounds/hit.wav"}


def test_what_would_stop_a_program_is_told(install, root, run, script, mocker):
    script.write_text("import no_such_library\nopen('/home/pi/scores')")
    told = install("--program", script, "--plan")
    assert "needs no_such_library" in told and "line 2: the service cannot see /home/pi" in told
    assert "are for a game" in install("--program", script, "--players", 2, status=2)
    assert "Leave out --game or" in install("--program", script, *STEPS, status=2)
    assert "with --game" in install("--program", TUTORIAL / "dragon.py", status=2)
    mocker.patch("tablewire.firmware_bridge.tools.install.user_files.MAX_PROGRAM_FILES", 3)
    assert "more than 3 files" in install("--program", script, status=2)
    (script.parent / "toy.toml").unlink()
    assert "--program needs --unit" in install("--program", script, status=2)
    script.write_text("print(")
    assert "not valid Python" in install("--program", script, status=2)
    assert tree(root) == {"boot/firmware/config.txt": CONFIG}


@pytest.mark.slow
def test_a_games_options_are_kept_until_a_game_is_named(install, root, run):
    install(*STEPS, "--set", "tiles=6", "--seats", "human,memory")
    install()
    assert (chosen(root)["options"], chosen(root)["seats"]) == ({"tiles": "6"}, ["human", "memory"])
    install("--players", 2)
    assert (chosen(root)["options"], chosen(root)["seats"]) == ({"tiles": "6"}, ["human"] * 2)
    install(*STEPS)
    assert set(chosen(root)) == {"format", "unit", "game"}


@pytest.mark.parametrize(
    ("flag", "value"),
    [("--set", "tiles=99"), ("--set", "tils=6"), ("--players", 0), ("--seats", "human,nobody")],
)
def test_a_wrong_option_is_refused_at_once(install, root, run, flag, value):
    install(*STEPS, flag, value, status=2)
    assert tree(root) == {"boot/firmware/config.txt": CONFIG}


@pytest.mark.slow
def test_a_file_that_an_option_names_is_copied(install, root, run, tmp_path):
    (words := tmp_path / "words.txt").write_text("cat\ndog\n")
    install("--game", "switch", "--set", f"words={words}")
    words.unlink()
    install()
    assert installed(root, chosen(root)["options"]["words"]).read_text() == "cat\ndog\n"
