"""Checks that docs/task.md lists exactly the keys that Motesmith reads from a task file.

The page gives each key's dotted name in the first column of a table. Motesmith lists the keys of a table
when it refuses one that resembles none of them, so every command here stops at an error, before any trial.
"""

import re
import wave

import numpy as np
import pytest
from commands.journeys import write_journeys
from harness import ROOT
from rendered_video import render
from support import run, write_recordings

PAGE = ROOT / "docs/task.md"
# It is too far from every real key to get "Did you mean" in place of the whole list.
UNKNOWN = "9" * 100
# The user chooses the names in these tables, so no error can list them.
USER_NAMED_TABLES = ["functions.NAME", "objective.aims.NAME"]
# These two sections' tables list the values of `kind` and the keys of a range.
KINDS, RANGES = "Kinds of task", "Searched values"
# Some settings exist only where the rules have a layer, or where a network replaces them.
RULES = """
[rules]
reasoner = "distilled"
text = '''
layer scaled(x) {
  weight gains[size(x)] = 1 spread 0.1
  return gains * x
}
output alarm = shake for 1s
'''
"""


def names_by_section(text):
    """Maps each heading to the names in the first columns of its tables."""
    sections = {}
    for section in re.split(r"^#+ ", text, flags=re.M)[1:]:
        cells = " ".join(re.findall(r"^\|(.*?)\|", section, re.M))
        sections[section.splitlines()[0]] = [name.strip('[]"') for name in re.findall(r"`(.+?)`", cells)]
    return sections


def documented_keys(text):
    sections = names_by_section(text)
    return [key for heading, keys in sections.items() if heading not in (KINDS, RANGES) for key in keys]


def with_parents(keys):
    return {key.rsplit(".", cuts)[0] for key in keys for cuts in range(key.count(".") + 1)}


def differences(text, known):
    documented, known = with_parents(documented_keys(text)), with_parents(known)
    return {"undocumented": sorted(known - documented), "unknown": sorted(documented - known)}


def refusal(folder, text, command="inspect", *flags):
    (folder / "task.toml").write_text(text)
    return run(command, folder / "task.toml", *flags, status=2).stderr


def listed_in(error):
    found = re.search(r"Use one of: (.*)\.$", error, re.M)
    assert found, error
    return found[1].split(", ")


def keys_under(folder, table):
    """The dotted names of all the keys below `table`, or none if it is not a table with fixed keys."""
    prefix = f"{table}." if table else ""
    line = f"{prefix}{UNKNOWN} = 1\n"
    error = refusal(folder, line)
    if own_kind := re.search(r'only for (kind = "\w+")', error):
        error = refusal(folder, f"{own_kind[1]}\n{line}")
    if f"{UNKNOWN}: unknown key" not in error:
        return set()
    keys = {prefix + key for key in listed_in(error)}
    return keys.union(*(keys_under(folder, key) for key in keys))


def constraint_keys(folder):
    """Each type of constraint has keys of its own."""
    types = re.search(r"this constraint has no (.*)", refusal(folder, "[[constraint]]\n"))[1]
    return {
        f"constraint.{key}"
        for name in re.split(", | or ", types)
        for key in listed_in(refusal(folder, f"[[constraint]]\n{name} = 1\n{UNKNOWN} = 1\n"))
    }


def write_clips(folder):
    random = np.random.default_rng(0)
    for label in ("yes", "no"):
        (folder / label).mkdir(parents=True)
        for take in range(6):
            with wave.open(str(folder / label / f"{take}.wav"), "wb") as clip:
                clip.setparams((1, 2, 8000, 0, "NONE", ""))
                clip.writeframes(random.integers(-999, 999, 4000, np.int16).tobytes())


def write_images(folder):
    folder.mkdir()
    np.save(folder / "data.npy", np.random.default_rng(0).integers(0, 256, (40, 16, 16, 3), np.uint8))
    np.save(folder / "labels.npy", np.arange(40) % 2)


def write_sequences(folder):
    for seed in range(2):
        boxes = np.array([[frame, 1, 10 + frame + seed, 10, 12, 30] for frame in range(1, 41)], float)
        render(boxes, 25, folder / f"s{seed}", np.random.default_rng(seed))


# Together, these have every searched setting. Each is a kind, a writer of its data, and more TOML.
TASKS = [
    ("classify", write_recordings, RULES),
    ("classify", write_clips, ""),
    ("classify", write_images, ""),
    ("anomaly", lambda folder: write_recordings(folder, ("normal", "worn")), ""),
    ("odometry", lambda folder: write_journeys(folder, has_fixes=True), ""),
    ("track", write_sequences, ""),
]


def searched_settings(folder, kind, write_data, more):
    """The settings of [features], [model] and [training] depend on the data, so only `search` knows them."""
    write_data(folder / "data")
    # The freeform backbone's settings are listed only for an unknown key in its own table.
    task = f'kind = "{kind}"\ndata.path = "data"\nmodel.freeform.{UNKNOWN} = 1\n{more}'
    flags = ["--board", "nucleo-f746zg", "--trials", 1, "--out", folder / "run"]
    names = listed_in(refusal(folder, task, "search", *flags))
    return {re.sub(r"layer\d+", "layerM", re.sub(r"(block|dense)\d+", r"\1N", name)) for name in names}


@pytest.fixture(scope="module")
def known_keys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    keys = constraint_keys(folder)
    for table in ["", *USER_NAMED_TABLES]:
        keys |= keys_under(folder, table)
    for task in TASKS:
        keys |= searched_settings(tmp_path_factory.mktemp("settings"), *task)
    return keys


def test_the_page_has_exactly_the_known_keys(known_keys):
    assert differences(PAGE.read_text(), known_keys) == {"undocumented": [], "unknown": []}


def test_a_misspelt_key_is_found_in_both_directions(known_keys):
    text = PAGE.read_text().replace("`data.stride`", "`data.hop`").replace("`model.units`", "`model.width`")
    found = differences(text, known_keys)
    assert {"data.stride", "model.units"} <= set(found["undocumented"])
    assert {"data.hop", "model.width"} <= set(found["unknown"])


def test_the_page_has_exactly_the_known_kinds(tmp_path):
    known = listed_in(refusal(tmp_path, f'kind = "{UNKNOWN}"\n'))
    assert sorted(names_by_section(PAGE.read_text())[KINDS]) == sorted(known)


def test_the_page_has_exactly_the_keys_of_a_range(tmp_path):
    known = listed_in(refusal(tmp_path, f"model.units = {{ low = 1, {UNKNOWN} = 1 }}\n"))
    assert sorted(names_by_section(PAGE.read_text())[RANGES]) == sorted(known)
