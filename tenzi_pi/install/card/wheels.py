"""Gathers the wheels that a Pi needs, on any laptop: tenzi-pi's own, its libraries' and pip's."""

import subprocess
import sys
import tomllib
from base64 import urlsafe_b64encode
from collections.abc import Callable, Iterable, Iterator
from email import message_from_bytes
from hashlib import sha256
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import tenzi_pi
from tenzi_pi.errors import BoxError
from tenzi_pi.text import printable

# What Raspberry Pi OS trixie has.
MACHINE, PYTHON, GLIBC_MINOR = "aarch64", "3.13", 41
PACKAGE = Path(tenzi_pi.__file__).parent
# A wheel has the installer inside the package, and a clone has it beside that.
INSTALLER = (PACKAGE if (PACKAGE / "systemd").is_dir() else PACKAGE.parent) / "systemd"

_COMMAND = "[console_scripts]\ntenzi-pi = tenzi_pi.cli:main\n"
_WHEEL = "Wheel-Version: 1.0\nGenerator: tenzi-pi\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def gather_wheels(folder: Path, tell: Callable[[str], None]) -> None:
    folder.mkdir(parents=True)
    _pack_ourselves(folder)
    asked: set[str] = set()
    # pip judges a requirement's marker by the laptop, so it may leave out what only a Pi needs.
    while missing := {"pip", *_lacking(folder)} - asked:
        asked |= missing
        for wheel in folder.glob("*.whl"):
            if not wheel.name.startswith("tenzi_pi-"):
                wheel.unlink()
        _download(sorted(asked), folder, tell)


def _pack_ourselves(folder: Path) -> None:
    """Make a wheel of the running code. The same code gives the same bytes."""
    version, needs = _described()
    name = f"tenzi_pi-{version}"
    files = {
        path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes()
        for path in PACKAGE.rglob("*")
        if path.is_file() and path.suffix != ".pyc" and not path.name.startswith(".")
    }
    lines = ["Metadata-Version: 2.1", "Name: tenzi-pi", f"Version: {version}"]
    metadata = "\n".join([*lines, *(f"Requires-Dist: {need}" for need in needs), ""])
    for part, text in {"METADATA": metadata, "WHEEL": _WHEEL, "entry_points.txt": _COMMAND}.items():
        files[f"{name}.dist-info/{part}"] = text.encode()
    record = f"{name}.dist-info/RECORD"
    rows = (f"{path},sha256={_digest(data)},{len(data)}\n" for path, data in sorted(files.items()))
    files[record] = "".join([*rows, f"{record},,\n"]).encode()
    with ZipFile(folder / f"{name}-py3-none-any.whl", "w") as wheel:
        for path, data in sorted(files.items()):
            wheel.writestr(ZipInfo(path), data, ZIP_DEFLATED)


def _described() -> tuple[str, list[str]]:
    """Return our version and requirements. A clone's may be newer than those that pip noted."""
    if INSTALLER.parent == PACKAGE:
        installed = distribution("tenzi-pi")
        return installed.version, installed.requires or []
    project = tomllib.loads(INSTALLER.with_name("pyproject.toml").read_text("utf-8"))["project"]
    return project["version"], project["dependencies"]


def _digest(data: bytes) -> str:
    return urlsafe_b64encode(sha256(data).digest()).decode().rstrip("=")


def _lacking(folder: Path) -> Iterator[str]:
    """Yield what the folder's wheels require on a Pi, and it does not hold."""
    pi = {
        "sys_platform": "linux", "platform_system": "Linux", "os_name": "posix",
        "platform_machine": MACHINE, "python_version": PYTHON, "python_full_version": f"{PYTHON}.5",
        "implementation_name": "cpython", "platform_python_implementation": "CPython", "extra": "",
    }  # fmt: skip
    wheels = {canonicalize_name(path.name.split("-")[0]): path for path in folder.glob("*.whl")}
    for path in wheels.values():
        with ZipFile(path) as wheel:
            name = "-".join(path.name.split("-")[:2]).lower() + ".dist-info/metadata"
            listed = next(one for one in wheel.namelist() if one.lower() == name)
            metadata = message_from_bytes(wheel.read(listed))
        for needed in map(Requirement, metadata.get_all("Requires-Dist", [])):
            applies = not needed.marker or needed.marker.evaluate(pi)
            if applies and canonicalize_name(needed.name) not in wheels:
                yield f"{needed.name}{needed.specifier}"


def _download(requirements: Iterable[str], folder: Path, tell: Callable[[str], None]) -> None:
    systems = ["manylinux2014", *(f"manylinux_2_{n}" for n in range(GLIBC_MINOR, 16, -1))]
    command = [
        *(sys.executable, "-m", "pip", "download", "--dest", str(folder), "--only-binary=:all:"),
        *("--disable-pip-version-check", "--no-input", "--progress-bar=off", "--retries=2"),
        *(f"--python-version={PYTHON}", "--implementation=cp"),
        *(f"--platform={system}_{MACHINE}" for system in systems),
        *requirements,
    ]
    said = []
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as pip:
        for line in pip.stdout or ():
            said.append(line.decode(errors="replace").strip())
            if said[-1].startswith("Collecting "):
                tell(f"  {Requirement(said[-1].split()[1]).name}")
    if pip.returncode:
        why = printable(said[-1]) if said else ""
        raise BoxError(
            f"pip could not fetch the libraries ({why}); this step needs the internet and pip. "
            "Nothing was changed"
        )
