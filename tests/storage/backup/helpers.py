import io
import json
import warnings
import zipfile

from tenzi_pi.storage.archive import MANIFEST
from tenzi_pi.storage.backup import write_backup
from tests.storage.test_migrations import STORED

BACKUP = STORED / "backup-1.zip"


def members(archive):
    with zipfile.ZipFile(archive) as opened:
        return {name: opened.read(name) for name in opened.namelist() if name != MANIFEST}


def backed_up(state_dir, config=None):
    """The members of a new backup, and what it says that it left out."""
    notes = write_backup(target := io.BytesIO(), state_dir, config)
    return members(target), notes


def zipped(files, manifest=None, twice=(), method=zipfile.ZIP_DEFLATED):
    manifest = json.dumps({"format": 1, "files": [*files]} | (manifest or {}))
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for name, content in [(MANIFEST, manifest), *files.items(), *((n, "") for n in twice)]:
            archive.writestr(name, content)
    return data.getvalue()


def tree(folder):
    paths = folder.rglob("*")
    return {str(p.relative_to(folder)): p.is_file() and p.read_bytes() for p in paths}
