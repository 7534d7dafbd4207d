from collections.abc import Callable
from pathlib import Path

class InputError(ValueError): ...
class NothingFits(RuntimeError): ...

class Answer:
    json: str
    text: str
    warnings: list[str]

class Progress:
    share_done: float
    status: str
    trials: list[str]

class SearchOptions:
    source: Path
    out: Path
    board: str | None
    time: str | None
    trials: int | None
    strategy: str | None
    jobs: int | None
    seed: int | None
    ram: str | None
    flash: str | None
    latency: str | None
    energy: str | None
    load: str | None
    trusts: bool
    cluster: str | None
    python: str | None
    on_warning: Callable[[str], None]
    on_progress: Callable[[Progress], bool]

class Question:
    ticket: int
    params: str

class Tuner:
    def __init__(self, space: Path, out: Path, /) -> None: ...
    def ask(self) -> Question | None: ...
    def tell(self, ticket: int, result: str, /) -> None: ...

def version() -> str: ...
def search(options: SearchOptions, /) -> Answer: ...
def show(run: Path, /) -> Answer: ...
def report(run: Path, in_python: bool, trusts: bool, /) -> Answer: ...
def predict(
    run: Path, file: Path, on: str, trusts: bool, changes: list[str], normal: list[Path], /
) -> Answer: ...
def retune(source: Path, run: Path, out: Path, trusts: bool, /) -> Answer: ...
def export(
    run: Path, out: Path, trial: int | None, format: str, name: str, trusts: bool, changes: list[str]
) -> Answer: ...
