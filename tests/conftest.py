from types import SimpleNamespace

import pytest
from support import answer, write_task


@pytest.fixture(scope="session", autouse=True)
def own_kernel_cache(tmp_path_factory):
    """The tests neither depend on the user's cache nor fill it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def searched(tmp_path_factory):
    """A finished search, which tests must not change."""
    folder = tmp_path_factory.mktemp("searched")
    task = write_task(folder)
    result = answer("search", task, "--out", folder / "run", "--trials", 6)
    return SimpleNamespace(task=task, data=folder / "data", run=folder / "run", result=result)
