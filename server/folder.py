"""The store's folder, which any number of processes share without locks.

Everything is built under `incoming/` and then renamed into place, so it is there whole or not at all.
"""

import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from unbend.analysis.errors import UnbendError

# Far longer than a live upload can go without writing, so only a dead worker's files get this old.
ABANDONED_AFTER = 3600


class Folder:
    def __init__(self, path: Path, quota: int) -> None:
        self.path, self.quota = path, quota
        self.tables, self.incoming = path / "tables", path / "incoming"
        try:
            for folder in (path, self.tables, self.incoming):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise UnbendError(
                f"Uploads cannot be kept in {path} ({error.strerror}). Name another folder in UNBEND_STORE."
            ) from error
        self.sweep()

    @contextmanager
    def workspace(self) -> Iterator[Path]:
        """An empty folder, which is gone afterwards with whatever was not published."""
        with tempfile.TemporaryDirectory(dir=self.incoming, ignore_cleanup_errors=True) as path:
            yield Path(path)

    def publish(self, built: Path, target: Path) -> None:
        """Move a finished folder into place. If another process got there first, its copy stays."""
        for path, _ in _files(built):
            with open(path, "r+b") as file:
                os.fsync(file.fileno())
        try:
            built.rename(target)
        except OSError:
            if not target.is_dir():
                raise

    def remove(self, target: Path) -> None:
        with self.workspace() as bin, suppress(FileNotFoundError):
            target.rename(bin / "removed")

    def sweep(self) -> None:
        """Clear what killed workers left behind."""
        for workspace in self.incoming.iterdir():
            with suppress(FileNotFoundError):
                touched = max(stat.st_mtime for stat in [workspace.stat(), *(stat for _, stat in _files(workspace))])
                if time.time() - touched > ABANDONED_AFTER:
                    shutil.rmtree(workspace, ignore_errors=True)

    def check_room(self, more: int = 0) -> None:
        """Refuse if the folder, with `more` bytes, is over its quota."""
        # Work in progress counts, and is counted first: two uploads at once can then never miss each other.
        used = sum(stat.st_size for folder in (self.incoming, self.tables) for _, stat in _files(folder))
        if used + more > self.quota:
            raise UnbendError(
                f"The store has no room for this table: its quota is {self.quota / 2**20:,.0f} MB. "
                "Delete uploads that you no longer need, or ask whoever runs the server to raise the quota."
            )

    def secret(self) -> str:
        """The key that signs cookies, made on first use."""
        keys = self.path / "keys"
        if not keys.exists():
            with self.workspace() as work:
                (work / "keys").mkdir(mode=0o700)
                (work / "keys" / "secret").write_text(secrets.token_hex(32))
                self.publish(work / "keys", keys)
        return (keys / "secret").read_text()


def _files(folder: Path) -> Iterator[tuple[str, os.stat_result]]:
    """The files under a folder that other processes may be changing."""
    for parent, _, names in os.walk(folder):
        for name in names:
            path = os.path.join(parent, name)
            with suppress(FileNotFoundError):
                yield path, os.stat(path)
