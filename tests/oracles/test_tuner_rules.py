"""The tuner's probabilities against ProbLog's, on the same text."""

import json
import random
import subprocess

import pytest
from harness import BIN, ROOT
from problog import get_evaluatable
from problog.program import PrologString

BUILT_IN = """
above(S, N) :- symptom(S, V), V > N.
below(S, N) :- symptom(S, V), V < N.
exceeds(L) :- usage(L, V), V > 1.
exceeds(any) :- usage(_, V), V > 1.
usage(none, 0).
"""


def observation(draw):
    fall = draw.uniform(0.3, 1.1)
    losses = [fall**epoch + draw.gauss(0, draw.choice([0, 0.1])) for epoch in range(10)]
    curves = {
        "training_loss": losses,
        "validation_loss": [losses[-1] + draw.uniform(0, 0.4)],
        "training_score": draw.uniform(0.9, 1),
        "validation_score": draw.uniform(0.6, 1),
    }
    usage = {name: draw.uniform(0, 1.2) for name in ("ram", "flash", "latency", "energy", "price")}
    return {"number": draw.randrange(15), "curves": curves, "usage": usage}


def compare(rules, observations, is_asked):
    """The probabilities that were compared."""
    request = json.dumps({"rules": rules, "observations": observations})
    answers = json.loads(subprocess.check_output(BIN / "logic_probe", input=request, text=True))
    seen = []
    for given, ours in zip(observations, answers, strict=True):
        chances = {atom: chance for atom, chance in ours["chances"].items() if is_asked(atom)}
        facts = [
            f"symptom({name}, {value:.12f})." for name, value in ours["symptoms"].items() if value is not None
        ]
        facts += [f"usage({name}, {value})." for name, value in given["usage"].items()]
        facts += [f"query({atom})." for atom in chances]
        theirs = get_evaluatable().create_from(PrologString(rules + BUILT_IN + "\n".join(facts))).evaluate()
        assert {atom.replace(" ", ""): chance for atom, chance in chances.items()} == pytest.approx(
            {str(atom): chance for atom, chance in theirs.items()}, abs=1e-9
        )
        seen += chances.items()
    return seen


def test_the_usual_rules():
    draw = random.Random(0)
    rules = (ROOT / "src/search/strategies/tuner.pl").read_text()
    seen = compare(rules, [observation(draw) for _ in range(40)], lambda atom: atom.startswith("action"))
    assert len({atom for atom, chance in seen if chance > 0}) >= 18


@pytest.mark.parametrize("seed", range(8))
def test_rules_that_share_uncertain_causes(seed):
    draw = random.Random(seed)
    atoms, clauses = ["above(error, 0.2)", "exceeds(any)"], []
    for index in range(6):
        for _ in range(2):
            body = [draw.choice(["", "", "\\+ "]) + atom for atom in draw.sample(atoms, draw.randint(1, 2))]
            clauses.append(f"{draw.choice([1, 0.3, 0.55, 0.9])}::a{index} :- {', '.join(body)}.")
        atoms.append(f"a{index}")
    seen = compare("0.4::a0.\n" + "\n".join(clauses[1:]), [observation(draw) for _ in range(3)], bool)
    assert any(0 < chance < 1 for _, chance in seen)
