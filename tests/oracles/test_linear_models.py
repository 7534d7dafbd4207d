"""The closed-form linear models against scikit-learn, and against their definitions."""

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from support import probe

POWERS = np.arange(-6, 4)


def fitted(x, y, groups, **options):
    rows = {"rows": x.ravel().tolist(), "targets": y.ravel().tolist(), "groups": groups.tolist()}
    model = probe(point={}, shape=[x.shape[1]], **rows, **({"has_classes": False} | options))
    return np.reshape(model["weights"], (x.shape[1], -1)), np.array(model["biases"])


def best_penalty(x, y, groups):
    """By fitting again without each group."""
    penalties = 3.16**POWERS * x.var(0).sum()
    left_out = (
        cross_val_predict(Ridge(alpha), x, y, groups=groups, cv=LeaveOneGroupOut()) for alpha in penalties
    )
    return penalties[np.argmin([np.mean((predicted - y) ** 2) for predicted in left_out])]


def classes(width, seed=0, rows=120):
    random = np.random.default_rng(seed)
    labels, groups = np.arange(rows) % 4, np.arange(rows) // 12
    x = random.normal(size=(4, width))[labels] * 2 / width**0.5 + random.normal(1, 1, (rows, width))
    return x + 0.5 * random.normal(size=(rows, width))[groups], labels, groups


@pytest.mark.parametrize("width", [5, 60, 300])
@pytest.mark.parametrize("group_rows", [1, 9])
@pytest.mark.parametrize("noise", [0.5, 4])
def test_a_ridge_has_the_penalty_that_is_best_without_each_group(width, group_rows, noise):
    random = np.random.default_rng(width)
    x, groups = random.normal(2, 1, (90, width)), np.arange(90) // group_rows
    y = 3 * x @ random.normal(size=(width, 2)) / width**0.5 + random.normal(7, noise, (90, 2))
    expected = Ridge(best_penalty(x, y, groups)).fit(x, y)
    weights, biases = fitted(x, y, groups)
    assert weights == pytest.approx(expected.coef_.T, abs=2e-3)
    assert biases == pytest.approx(expected.intercept_, abs=0.03)


@pytest.mark.parametrize("width", [6, 200])
def test_a_discriminant_inverts_the_shrunk_scatter_within_the_classes(width):
    x, labels, groups = classes(width)
    one_hot = np.eye(4)[labels]
    means = np.array([x[labels == label].mean(0) for label in range(4)])
    scatter = (x - means[labels]).T @ (x - means[labels]) + best_penalty(x, one_hot, groups) * np.eye(width)
    directions = np.linalg.solve(scatter, means.T)
    expected = x @ directions - np.sum(means.T * directions, 0) / 2
    weights, biases = fitted(x, one_hot, groups, has_classes=True, is_discriminant=True)
    found, expected = (z - z.mean(1, keepdims=True) for z in (x @ weights + biases, expected))
    assert found / found.std() == pytest.approx(expected / expected.std(), abs=0.01)


@pytest.mark.parametrize("is_discriminant", [False, True])
def test_probabilities_are_calibrated_on_new_groups(is_discriminant):
    x, labels, groups = classes(100, rows=3600)
    options = {"has_classes": True, "is_discriminant": is_discriminant}
    weights, biases = fitted(x[:360], np.eye(4)[labels[:360]], groups[:360], **options)
    powers = np.exp(x[360:] @ weights + biases)
    accuracy = np.mean(powers.argmax(1) == labels[360:])
    assert 0.5 < accuracy < 0.9 and np.mean(powers.max(1) / powers.sum(1)) == pytest.approx(
        accuracy, abs=0.07
    )


def test_pruning_keeps_the_inputs_that_matter():
    x = np.random.default_rng(0).normal(size=(150, 64))
    weights, _ = fitted(x, x[:, [3, 20, 41]] @ [[1], [-2], [1.5]], np.arange(150), kept=3)
    assert np.flatnonzero(weights).tolist() == [3, 20, 41]
    assert weights[[3, 20, 41], 0] == pytest.approx([1, -2, 1.5], abs=0.01)
