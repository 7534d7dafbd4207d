"""Installs by wheel, by git URL and by Debian package, each into a clean place, and searches with each.

The wheel and the package go into fresh debootstrap roots, which needs root. The last commit is built.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from harness import ROOT, Figures, output_of

Runner = Callable[..., str]
FROM_ARRAYS = """
import motesmith, numpy
X = numpy.random.default_rng(0).normal(size=(60, 32, 3))
X[::2] *= 3
print(motesmith.search(X, numpy.arange(60) % 2, board="nucleo-f446re", trials=2).best["cost_source"])
"""


def quietly(*command: object) -> str:
    return output_of("env", "DEBIAN_FRONTEND=noninteractive", "LC_ALL=C.UTF-8", *command)


def inside(root: Path, wheels: Path | None = None) -> Runner:
    """With nothing of this machine's environment, and /proc for as long as each command runs."""
    if wheels:
        shutil.copytree(wheels, root / "wheels")
    enter = ["unshare", "--mount", "--pid", "--fork", f"--root={root}", "--wd=/root", "--mount-proc"]
    clean = [
        "env",
        "-i",
        "PATH=/usr/sbin:/usr/bin:/sbin:/bin",
        "HOME=/root",
        "DEBIAN_FRONTEND=noninteractive",
    ]
    proxies = [f"{name}={value}" for name, value in os.environ.items() if name.lower().endswith("_proxy")]
    return lambda *command: output_of(*enter, *clean, *proxies, *command)


def searches(run: Runner, program: object, task: object, out: object) -> bool:
    best = json.loads(run(program, "search", task, "--out", out, "--trials", 3, "--json"))["best"]
    header = run("cat", f"{out}/export/model.h")
    return bool(best["cost_source"] == "emulated" and best["device_matches_host"] and "model_run" in header)


def by_wheel(root: Path, wheels: Path) -> bool:
    run = inside(root, wheels)
    run("apt-get", "install", "-qqy", "--no-install-recommends", "python3-venv")
    run("python3", "-m", "venv", "venv")
    run("venv/bin/pip", "install", "-q", "--no-index", "--find-links", "/wheels", "motesmith")
    # The cross-compiler comes by the very command that `doctor` names.
    advice = run("sh", "-c", "venv/bin/motesmith doctor || true")
    command = next(line for line in advice.splitlines() if "apt install" in line and "arm-none-eabi" in line)
    run(
        "apt-get",
        "install",
        "-qqy",
        "--no-install-recommends",
        *command.partition("apt install")[2].rstrip(".").split(),
    )
    from_python = run("venv/bin/python", "-W", "ignore", "-c", FROM_ARRAYS)
    return searches(run, "venv/bin/motesmith", "exercises/task.toml", "run") and from_python == "emulated\n"


def by_package(root: Path, package: Path) -> bool:
    run = inside(root)
    shutil.copy(package, root / "root")
    run("apt-get", "install", "-qqy", f"./{package.name}")
    return searches(run, "motesmith", "/usr/share/doc/motesmith/examples/exercises/task.toml", "run")


def by_git(folder: Path) -> bool:
    quietly(sys.executable, "-m", "venv", folder)
    quietly(folder / "bin/pip", "install", "-q", f"git+file://{ROOT}")
    task = shutil.copytree(ROOT / "examples/exercises", folder / "exercises") / "task.toml"
    from_python = quietly(folder / "bin/python", "-I", "-W", "ignore", "-c", FROM_ARRAYS)
    return searches(quietly, folder / "bin/motesmith", task, folder / "run") and from_python == "emulated\n"


def works(route: Callable[[], bool]) -> bool:
    try:
        return route()
    except subprocess.CalledProcessError as error:
        print(error, error.output, file=sys.stderr)
        return False


def measure(full: bool) -> Figures:
    quietly(ROOT / "tools/install", "package")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        quietly("git", "clone", "-q", ROOT, folder / "source")
        quietly("make", "-C", folder / "source", "wheel", "deb")
        (wheel,), (package,) = (list((folder / "source/dist").glob(kind)) for kind in ("*.whl", "*.deb"))
        quietly(folder / "source/build/packaging/bin/pip", "download", "-q", "-d", folder / "wheels", wheel)
        # Nothing that is installed may lean on the checkout.
        wheel, package = folder / "wheels" / wheel.name, Path(shutil.move(package, folder))
        shutil.rmtree(folder / "source")

        quietly("debootstrap", "--variant=minbase", "bookworm", folder / "a")
        quietly("cp", "-a", folder / "a", folder / "b")
        shutil.copytree(ROOT / "examples/exercises", folder / "a/root/exercises")
        routes = {
            "wheel_works": works(lambda: by_wheel(folder / "a", folder / "wheels")),
            "deb_works": works(lambda: by_package(folder / "b", package)),
            "git_works": works(lambda: by_git(folder / "git")),
        }
        names = zipfile.ZipFile(wheel).namelist()
        bundled = [Path(name).name for name in names if "/lib/lib" in name and "libmotesmith" not in name]
        return {
            "routes_working": sum(routes.values()),
            **routes,
            "bundled_libraries": len(bundled),
            "libraries_without_licence": sum(
                f"motesmith/licenses/{name}.txt" not in names for name in bundled
            ),
            "wheel_mb": wheel.stat().st_size / 1e6,
            "deb_mb": package.stat().st_size / 1e6,
        }
