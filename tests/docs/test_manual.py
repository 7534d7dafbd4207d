"""Follows the README and the tutorial from their own Markdown, and checks the links of every page.

A page is followed from top to bottom in one folder, which has `examples/` and `build/bin/`:

- Indented blocks and `sh` or `bash` ones are commands, and `python` ones are programs. Each must succeed.
- A fenced block after a line that ends in "as `NAME`:" is saved under that name. Any other is only read.
"""

import os
import re
import shutil
import subprocess
import sys
from urllib.parse import unquote

import pytest
from harness import BIN, ROOT
from support import STRICT_C

# The one change made to what a page says: a search's time, as a flag or a keyword, becomes two trials.
SEARCH_TIME = re.compile(r'--time \w+|\btime="\w+"')
SHORT_SEARCH = {"--": "--trials 2 --jobs 1", "ti": "trials=2, jobs=1"}
# The only commands left out: those that fetch, build or install Motesmith itself.
INSTALLS = re.compile(
    r"(sudo )?(make|apt|apt-get|pipx? install|python3? -m pip install|git clone|cd motesmith)\b"
)
# What the README leaves to its reader to bring.
READERS_OWN = {
    "recordings": "examples/exercises/recordings",
    "model.tflite": "tests/tflite/keras/tcn_int8.tflite",
}

FENCE = r"^```(?P<language>\w*)\n(?P<fenced>(?s:.*?))^```$"
BLOCK = re.compile(rf"(?:as `(?P<file>[^`\n]+)`:\n\n)?{FENCE}|(?<=\n\n)(?P<indented>(?: {{4}}.*\n)+)", re.M)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def shortened(text):
    return SEARCH_TIME.sub(lambda time: SHORT_SEARCH[time[0][:2]], text)


def follow(page, folder):
    """Gives each command or program that ran, with its output."""
    shutil.copytree(ROOT / "examples", folder / "examples")
    (folder / "build").mkdir()
    (folder / "build/bin").symlink_to(BIN)
    env = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}", "PYTHONPATH": str(BIN.parent / "python")}
    outputs = {}

    def succeed(*command):
        ended = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
        assert ended.returncode == 0, f"{page.name}: {command[-1]}\n{ended.stdout}{ended.stderr}"
        outputs[command[-1]] = ended.stdout

    for block in BLOCK.finditer(page.read_text()):
        text = block["indented"] or block["fenced"]
        if block["file"]:
            (folder / block["file"]).parent.mkdir(parents=True, exist_ok=True)
            (folder / block["file"]).write_text(text)
        elif block["language"] == "python":
            succeed(sys.executable, "-c", shortened(text))
        elif block["indented"] or block["language"] in ("sh", "bash"):
            for line in map(str.strip, shortened(text).replace("\\\n", "").splitlines()):
                assert "motesmith search" not in line or "--trials" in line, f"give this a --time: {line}"
                if line and not INSTALLS.match(line):
                    succeed("bash", "-eo", "pipefail", "-c", line)
    return outputs


@pytest.mark.slow
def test_the_readme_can_be_followed(tmp_path):
    for name, stand_in in READERS_OWN.items():
        (tmp_path / name).symlink_to(ROOT / stand_in)
    assert any("motesmith search" in command for command in follow(ROOT / "README.md", tmp_path))
    assert list(tmp_path.glob("*/report.html"))


@pytest.mark.slow
def test_the_tutorial_can_be_followed(tmp_path):
    outputs = follow(ROOT / "docs/tutorial.md", tmp_path)
    assert "by group" in outputs["motesmith inspect exercises.toml"]
    [answers] = [text for command, text in outputs.items() if "uniq -c" in command]
    assert max((int(count), label) for count, label in map(str.split, answers.splitlines()))[1] == "pendulum"
    subprocess.run(
        ["cc", *STRICT_C, "-fsyntax-only", "-Icoach", "main.c"], cwd=tmp_path / "firmware", check=True
    )


def prose_of(page):
    return re.sub(FENCE, "", page.read_text(), flags=re.M)


def anchors_of(page):
    """As GitHub makes them, with a number for each repeat."""
    headings = re.findall(r"^#+ (.*)", re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", prose_of(page)), re.M)
    slugs = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
    return {
        f"{slug}-{slugs[:at].count(slug)}" if slug in slugs[:at] else slug for at, slug in enumerate(slugs)
    }


def broken_links(page):
    text = re.sub(r"`[^`\n]*`", "", prose_of(page))
    broken = []
    for link in map("".join, re.findall(r'\]\(([^)\s]+)[^)]*\)|(?:src|href)="([^"]+)"', text)):
        if re.match(r"\w+:", link):
            continue
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and target.suffix == ".md" and anchor not in anchors_of(target)):
            broken.append(link)
    return broken


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    assert broken_links(page) == []


def test_a_broken_link_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# `A` b\n\n[`x`](#a-b) [y](page.md#c) ![z](gone.png) [w](https://example.org)\n")
    assert broken_links(page) == ["page.md#c", "gone.png"]
