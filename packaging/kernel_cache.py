"""Keeps a frozen build's kernels in one place for each user, wherever it is run from.

numba names its cache after the source's absolute path. A frozen source has a relative one, so each
working folder would compile the kernels again.
"""

from pathlib import Path

from numba.core.caching import UserWideCacheLocator

from bandoler_gui.support.resources import resource_path

# The builder's digest of the sources. The program's own file differs between its two launchers.
_BUILD = resource_path("build-id").read_text(encoding="ascii")


class FrozenLocator(UserWideCacheLocator):
    @classmethod
    def get_suitable_cache_subpath(cls, py_file: str) -> str:
        # Two levels, since folders in different places may share a name.
        return f"bandoler-{_BUILD}/{'-'.join(Path(py_file).parts[-3:-1])}"

    def get_source_stamp(self) -> str:
        return _BUILD
