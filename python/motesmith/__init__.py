"""From sensor recordings to C that fits a microcontroller."""

from motesmith._core import InputError, NothingFits, version
from motesmith._search import search
from motesmith._study import Study
from motesmith._tuning import Trial, Tuner, tune

__version__ = version()
__all__ = ["InputError", "NothingFits", "Study", "Trial", "Tuner", "search", "tune"]
