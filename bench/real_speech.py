"""Hours of real speech from Debian's packages, which are unpacked under build/ and not installed."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile
from harness import ROOT, output_of
from numpy.typing import NDArray
from scipy.signal import resample_poly

RATE = 16_000
FOLDER = ROOT / "build/speech"
GAME_LANGUAGES = ["cs", "nl"]
PROMPT_LANGUAGES = ["en", "es", "fr", "it", "ru"]

Sound = NDArray[np.float32]


def read_sound(file: Path) -> Sound:
    samples, rate = soundfile.read(file, dtype="float32", always_2d=True)
    return np.asarray(resample_poly(samples.mean(axis=1), RATE, rate), np.float32)


def unpacked(package: str) -> Path:
    folder = FOLDER / package
    if not folder.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        subprocess.run(["apt-get", "download", package], cwd=FOLDER, check=True, capture_output=True)
        (archive,) = FOLDER.glob(f"{package}_*.deb")
        output_of("dpkg-deb", "-x", archive, folder)
        archive.unlink()
    return folder


def lines_with(word: str, language: str) -> set[str]:
    """The names of the game's clips whose subtitles have the word, as many of the Dutch ones do."""
    scripts = unpacked("fillets-ng-data").rglob(f"*dialogs_{language}.lua")
    lines = re.compile(r'dialogId\("([^"]+)".*?dialogStr\((.*?)\)\s*$', re.DOTALL | re.MULTILINE)
    return {
        name for script in scripts for name, text in lines.findall(script.read_text()) if word in text.lower()
    }


def unseen_speech(word: str) -> Iterator[Sound]:
    """The acted dialogue of Fish Fillets and the telephone prompts of Asterisk, a language at a time."""
    for language in GAME_LANGUAGES:
        spoken = lines_with(word, language)
        clips = sorted(unpacked(f"fillets-ng-data-{language}").rglob("*.ogg"))
        yield np.concatenate([read_sound(clip) for clip in clips if clip.stem not in spoken])
    for language in PROMPT_LANGUAGES:
        prompts = sorted(unpacked(f"asterisk-core-sounds-{language}-g722").rglob("*.g722"))
        coded = b"".join(prompt.read_bytes() for prompt in prompts)
        command = ["ffmpeg", "-v", "error", "-f", "g722", "-i", "-", "-f", "f32le", "-"]
        samples = subprocess.run(command, input=coded, check=True, stdout=subprocess.PIPE).stdout
        yield np.frombuffer(samples, np.float32).copy()
