"""Users' names and paths, through generated C, the report, the terminal, the study and commands."""

import json
import os
import re
import shlex
import subprocess
import sys
from html.parser import HTMLParser
from types import SimpleNamespace

import numpy as np
import pytest
from support import STRICT_C, WITHOUT_TOOLS, answer, check_examples, run

LABELS = [
    '*/ "a" /*\\',
    "=1+1 ??/",
    "<script>x</script><b a='",
    "'); DROP TABLE trials; --",
    "int",
    "{0} %s ms_fill",
    "歩く é",
    "\x9b2J &amp;",
]
CHANNELS = ["*/ #error /*", "a??/", "b\\", "<i>ü</i>"]
# Words of C and C++, and names that the export uses itself.
OUTPUTS = ["static", "class", "NULL", "workspace", "_", "state_t"]
BOARD = '<u>b */ ??\' "q"\n\x1b[2J'
AWKWARD = "a b'c\"d$(x);,=é??!"
CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f]")
PRINT_LABELS = """#include <stdio.h>
#include "NAME.h"
int main(void) {
  for (size_t i = 0; i < sizeof NAME_labels / sizeof *NAME_labels; ++i) puts(NAME_labels[i]);
  return 0;
}
"""


def quoted(text):
    return '"' + text.replace('"', '""') + '"'


def shown(ended):
    """All that it wrote, in which a terminal must find nothing to obey."""
    text = ended.stdout + ended.stderr
    assert not CONTROL.search(text), ascii(text)
    return text


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    folder = tmp_path_factory.mktemp("text") / AWKWARD
    (folder / "@data").mkdir(parents=True)
    random = np.random.default_rng(0)
    for take in range(4):
        rows = [",".join(map(quoted, [*CHANNELS, "label"]))]
        for number, label in enumerate(LABELS):
            for values in random.normal(number, 0.1, (48, len(CHANNELS))):
                rows.append(",".join([*map("{:.3f}".format, values), quoted(label)]))
        (folder / "@data" / f"-{take} '.csv").write_text("\n".join(rows))
    (folder / f"{BOARD.replace('/', '')}.toml").write_text(
        f'base = "nucleo-f446re"\nchip = {json.dumps(BOARD)}\n'
        f"power = {{ milliwatts = 50, source = {json.dumps(BOARD)} }}\n"
    )
    rules = "# */ </pre><script> ??/\n" + "".join(
        f"output {name} = {json.dumps(label)} for 1s\n"
        for name, label in zip(OUTPUTS, LABELS[:3] * 2, strict=True)
    )
    (folder / "-task.toml").write_text(
        '[data]\npath = "@data"\nrate_hz = 10\nwindow = 8\nstride = 8\n'
        '[model]\nbackbone = "mlp"\n[training]\nepochs = 4\n'
        f"[target]\nboard = {json.dumps(BOARD.replace('/', '') + '.toml')}\n"
        f"[rules]\ntext = {json.dumps(rules)}\n"
    )
    (folder / "@tmp").mkdir()
    options = {"cwd": folder, "env": os.environ | {"TMPDIR": "@tmp"}}
    ended = run("search", "./-task.toml", "--out=-run", "--trials", 1, **options)
    return SimpleNamespace(folder=folder, run=folder / "-run", ended=ended)


@pytest.mark.parametrize("name", ["model", "class", "ms", "INT8"])
def test_the_export_compiles_and_prints_its_labels(awkward, tmp_path, name):
    run("export", awkward.run, "--out", tmp_path, "--name", name)
    (tmp_path / "main.c").write_text(PRINT_LABELS.replace("NAME", name))
    subprocess.run(["cc", *STRICT_C, "-trigraphs", *tmp_path.glob("*.c"), "-o", tmp_path / "a"], check=True)
    assert sorted(subprocess.check_output(tmp_path / "a", text=True).splitlines()) == sorted(LABELS)
    subprocess.run(["c++", "-fsyntax-only", "-Wall", "-Werror", "-xc++", tmp_path / "main.c"], check=True)
    header = (tmp_path / f"{name}.h").read_text(encoding="ascii")
    assert re.findall(r"#define \w+_RULE_(\w+)", header) == [output.upper() for output in OUTPUTS]


def test_the_readme_holds_names_only_in_literal_blocks_and_build_files_hold_none(awkward, searched, tmp_path):
    check_examples(awkward.run, tmp_path)
    readme = (tmp_path / "arduino/README.md").read_text()
    literal = re.findall(r"(?<=\n\n)(?: {4}.*\n)+", readme)
    prose = re.sub(r"(?<=\n\n)(?: {4}.*\n)+", "", readme)
    assert not CONTROL.search(readme)
    for name in [*LABELS[:4], *CHANNELS, "<u>b"]:
        assert name in "".join(literal) and name not in prose
    run("export", searched.run, "--format", "zephyr", "--out", tmp_path / "plain", env=WITHOUT_TOOLS)
    for file in ["zephyr/module.yml", "zephyr/Kconfig", "samples/model_demo/sample.yaml"]:
        assert (tmp_path / "zephyr" / file).read_text() == (tmp_path / "plain" / file).read_text()


def test_the_header_keeps_channels_apart_in_any_script(awkward):
    assert "<i>\\u00fc</i>" in (awkward.run / "export/model.h").read_text()


@pytest.mark.parametrize("name", ["a b", "1a", "a*/", "../a", "é", "stdint", "a" * 33])
def test_a_name_that_cannot_be_c_is_refused(awkward, tmp_path, name):
    assert "--name" in run("export", awkward.run, "--out", tmp_path, "--name", name, status=2).stderr
    assert not list(tmp_path.iterdir())


def test_rules_that_would_share_a_macro_are_refused(awkward):
    task = awkward.folder / "clash.toml"
    task.write_text(
        '[data]\npath = "@data"\nrate_hz = 10\nwindow = 8\n'
        '[rules]\ntext = "output up = int output UP = int"\n'
    )
    assert "UP is defined already" in run("inspect", task, status=2).stderr


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, text):
        self.texts.append(text)


def test_the_report_holds_them_as_text(awkward):
    page = Page((awkward.run / "report.html").read_text())
    assert page.tags.count("script") == 1 and not {"b", "u"} & set(page.tags)
    assert set(LABELS) <= set(page.texts)
    assert any("</pre><script>" in text for text in page.texts)
    assert any("<u>b" in text for text in page.texts)


def test_the_study_gives_them_back(awkward):
    assert sorted(answer("predict", awkward.run, awkward.folder / "@data/-0 '.csv")["labels"]) == sorted(
        LABELS
    )


def test_no_command_prints_a_control_character(awkward, tmp_path):
    assert "<u>b" in shown(awkward.ended)
    assert "<u>b" in shown(run("show", awkward.run))
    assert "2J &amp;" in shown(run("inspect", awkward.folder / "-task.toml"))
    assert "-0 '.csv" in shown(run("predict", awkward.run, awkward.folder / "@data/-0 '.csv"))
    assert "[2J" in shown(run("export", awkward.run, "--out", tmp_path / "\x1b[2J"))


def test_nor_does_an_error(tmp_path):
    (tmp_path / "task.toml").write_text('"\\u001b[2J\\u009b\\u007f" = 1\n')
    assert "[2J" in shown(run("inspect", tmp_path / "task.toml", status=2))
    assert len(shown(run("show", tmp_path / "a\nerror: \x1b", status=2)).splitlines()) == 2


def test_nor_does_a_warning(tmp_path):
    for name in ("\x9b2J.1.csv", "b.1.csv", "b.2.csv"):
        (tmp_path / name).write_text(
            "time_s,x,\x9b2J\n" + "".join(f"{i / 50},{i % 7},1\n" for i in range(200))
        )
    assert re.search("warning: .*2J", shown(run("inspect", tmp_path)))


def test_a_suggested_command_works_in_a_shell(awkward):
    suggested = re.search(r"motesmith (predict|show) .*", awkward.ended.stdout)[0]
    assert "Trial" in run("show", shlex.split(suggested)[2], cwd=awkward.folder).stdout


def test_init_writes_a_task_that_reads_the_same(awkward):
    run("init", "@data", "--board", "nucleo-f446re", "--out", "made.toml", cwd=awkward.folder)
    assert answer("inspect", awkward.folder / "made.toml")["channels"] == CHANNELS


def tune(folder, code, status=0):
    names = {"$(x) \x1b[2J": ["'; DROP TABLE trials; --"], '-a="b"': ["\x9b\n`x` é"]}
    lines = [f"{json.dumps(name)} = {json.dumps(choices)}" for name, choices in names.items()]
    (folder / "space.toml").write_text("\n".join(["[params]", *lines]))
    command = [sys.executable, "-ISc", code, AWKWARD]
    ended = run(
        "tune",
        "space.toml",
        "--out",
        "file:r?mode=memory",
        "--trials",
        1,
        "--",
        *command,
        cwd=folder,
        status=status,
    )
    return ended, {name: choices[0] for name, choices in names.items()}


def test_a_tuned_command_gets_its_words_and_parameters_as_they_are(tmp_path):
    ended, params = tune(tmp_path, "import sys; open(sys.argv[1], 'w').write(sys.stdin.read()); print(1)")
    assert "$(x)" in shown(ended)
    assert json.loads((tmp_path / AWKWARD).read_text()) == params
    assert answer("show", tmp_path / "file:r?mode=memory")["best"]["params"] == params


def test_what_a_failed_command_printed_is_not_obeyed(tmp_path):
    assert "[2J" in shown(tune(tmp_path, "print('\\x1b[2J')", status=3)[0])
