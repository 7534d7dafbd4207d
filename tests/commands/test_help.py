"""What gets a newcomer going: examples in the help, shell completion and `doctor`."""

import os
import re
import shlex
import shutil
import subprocess

import pytest
from harness import BIN
from support import answer, command, run

ON_PATH = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}", "TERM": "dumb"}
# Each is what was typed before a tab, and the line after it.
COMPLETIONS = {
    "motesmith cro": "motesmith cross-validate",
    "motesmith --json energy me": "motesmith --json energy measure",
    "motesmith energy predict --est": "motesmith energy predict --estimator",
    "motesmith predict run --ex": "motesmith predict run --explain",
    "motesmith search data --board nrf": "motesmith search data --board nrf52840",
    "motesmith search data --board=esp": "motesmith search data --board=esp32-c3",
    "motesmith search data --board ./my": "motesmith search data --board ./my.toml",
    "motesmith tune --strategy ev": "motesmith tune --strategy evolution",
    "motesmith export run --format ze": "motesmith export run --format zephyr",
    "motesmith export run --format tf": "motesmith export run --format tflite",
    "motesmith compile --format tf": "motesmith compile --format tf",
    "motesmith inspect my": "motesmith inspect my.toml",
    "motesmith search --ram my": "motesmith search --ram my",
    "motesmith completion fi": "motesmith completion fish",
}


def helps(words=()):
    """Of this command, and of all below it."""
    text = run(*words, "--help").stdout
    yield words, text
    listed = text.partition("Subcommands:\n")[2].partition("\n\n")[0]
    for name in re.findall(r"^  (\S+)", listed, re.M):
        yield from helps((*words, name))


def is_usage_error(words, folder):
    """In an empty folder, a command that parses ends at its first missing file."""
    ended = subprocess.run(command(*words), capture_output=True, text=True, cwd=folder)
    assert ended.returncode in (0, 2), ended.stderr
    return "--help`" in ended.stderr or ended.stderr.startswith("error: --")


def test_every_command_has_examples_that_parse(tmp_path):
    pages = dict(helps())
    assert ("energy", "measure") in pages and ("completion",) in pages
    assert is_usage_error(["show", "run", "--no-such-flag"], tmp_path)
    assert is_usage_error(["export", "run", "--out", "c", "--format", "pdf"], tmp_path)
    for words, text in pages.items():
        examples = [
            shlex.split(line.partition(" > ")[0]) for line in text.split("Examples:\n")[1].split("\n")
        ]
        examples = [example for example in examples if example]
        assert 1 <= len(examples) <= 2, words
        for example in examples:
            assert example[: len(words) + 1] == ["motesmith", *words]
            assert not is_usage_error(example[1:], tmp_path), example


def test_bash_completes_at_a_tab(tmp_path):
    (tmp_path / "my.toml").touch()
    keys = "source <(motesmith completion bash)\n" + "".join(f"{typed}\t\x01echo \n" for typed in COMPLETIONS)
    env = ON_PATH | {"HOME": str(tmp_path), "INPUTRC": os.devnull}
    options = {"capture_output": True, "text": True, "cwd": tmp_path, "start_new_session": True}
    ended = subprocess.run(["bash", "--norc", "-i"], input=keys, env=env, **options)
    assert ended.stdout.splitlines() == list(COMPLETIONS.values())


def test_zsh_completes_at_a_tab(tmp_path):
    (tmp_path / "my.toml").touch()
    (tmp_path / ".zshrc").write_text(
        "bindkey -e; autoload compinit; compinit -uD; source <(motesmith completion zsh)"
    )
    (tmp_path / ".keys").write_text(
        "".join(f"{typed}\t\x01echo >>.lines \n" for typed in COMPLETIONS) + "exit\n"
    )
    # Its line editor needs a terminal, and the keys must wait until it has the terminal in hand.
    typist = """zmodload zsh/zpty; zpty shell zsh -di
        while IFS= read -r line; do zpty -r shell seen $'*\\e\\\\[?2004h*'; zpty -w shell "$line"; done <.keys
        zpty -r shell >/dev/null"""
    env = ON_PATH | {"ZDOTDIR": str(tmp_path), "TERM": "xterm"}
    subprocess.run(["zsh", "-fc", typist], env=env, cwd=tmp_path, timeout=120)
    assert (tmp_path / ".lines").read_text().splitlines() == list(COMPLETIONS.values())


def test_fish_offers_the_same(tmp_path):
    (tmp_path / "my.toml").touch()
    script = "motesmith completion fish | source\n" + "".join(
        f"echo (complete -C '{typed}' | cut -f1)\n" for typed in COMPLETIONS
    )
    env = ON_PATH | {"HOME": str(tmp_path)}
    offers = subprocess.check_output(["fish", "--no-config", "-c", script], env=env, cwd=tmp_path, text=True)
    assert offers.splitlines() == [
        "" if line in COMPLETIONS else line.split()[-1] for line in COMPLETIONS.values()
    ]


def test_completion_knows_its_shells():
    assert answer("completion", "bash")["script"] == run("completion", "bash").stdout
    assert "bash, zsh or fish" in run("completion", "csh", status=2).stderr


@pytest.mark.parametrize("compiler", [None, "false"], ids=["missing", "broken"])
def test_doctor_names_the_command_that_installs_the_cross_compiler(tmp_path, compiler):
    if compiler:
        (tmp_path / "arm-none-eabi-gcc").symlink_to(shutil.which(compiler))
    text = run("doctor", env=os.environ | {"PATH": str(tmp_path)}, status=2).stdout
    remedy = re.search(r"FAILED +cross-compiler.*\n(.*)", text)[1]
    assert remedy.endswith(
        ": sudo apt install --no-install-recommends gcc-arm-none-eabi libnewlib-arm-none-eabi"
    )
