"""Gathers the licences of everything that a frozen build carries."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Collection, Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_SYSTEM_LICENCES = Path("/usr/share/common-licenses")
_PREAMBLE = """\
BANDOLER is under the MIT licence. This build also carries the software below.

Qt and PySide6 are used under the GNU LGPL, version 3 (https://www.gnu.org/licenses/lgpl-3.0).
They are unmodified shared libraries, which you may replace. Their source is at
https://download.qt.io/official_releases/.
"""


def third_party_notices(bundled: Collection[Path]) -> str:
    """`bundled` holds the files that went into the build, where they came from."""
    sources = {path.resolve() for path in bundled}
    sections = [_python(), *_packages(sources), *_system_libraries(sources)]
    return _PREAMBLE + "".join(f"\n{'=' * 78}\n{title}\n\n{text}\n" for title, text in sections)


def _python() -> tuple[str, str]:
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    files = [file for place in places if (file := place / "LICENSE.txt").is_file()]
    text = _text(files[0]) if files else "Python Software Foundation License"
    return f"Python {sysconfig.get_python_version()}", text


def _packages(sources: set[Path]) -> Iterator[tuple[str, str]]:
    for package in sorted(distributions(), key=lambda each: each.name.casefold()):
        files = {file: Path(file.locate()).resolve() for file in package.files or ()}
        if package.name != "bandoler-gui" and not sources.isdisjoint(files.values()):
            texts = (
                _text(path)
                for file, path in files.items()
                if _LICENCE_FILE.match(file.name) and file.suffix not in (".py", ".pyc")
            )
            yield f"{package.name} {package.version}", "\n\n".join([_terms(package), *texts])


def _terms(package: Distribution) -> str:
    fields = ("License-Expression", "License", "Classifier")
    values = [(name, value) for name in fields for value in package.metadata.get_all(name) or ()]
    return "\n".join(v for name, v in values if name != "Classifier" or v.startswith("License"))


def _system_libraries(sources: set[Path]) -> Iterator[tuple[str, str]]:
    """Those of a Debian or Ubuntu builder. Windows and macOS builds use the user's own."""
    if not shutil.which("dpkg-query"):
        return
    patterns = [f"*/{path.name}" for path in sources if ".so" in path.name and _is_system(path)]
    found = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True)
    for name in sorted({line.partition(":")[0] for line in found.stdout.splitlines()}):
        if (file := Path("/usr/share/doc", name, "copyright")).is_file():
            yield name, _text(file)
    # The notices above refer to these, and Qt's wheels hold no copy of its licence.
    for file in sorted(_SYSTEM_LICENCES.glob("*")):
        if not file.is_symlink():
            yield file.name, _text(file)


def _is_system(path: Path) -> bool:
    return path.is_relative_to("/usr/lib") or path.is_relative_to("/lib")


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace").strip()
