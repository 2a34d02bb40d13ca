"""Who may read a state folder. tests/kernel tries the installed box's, with real users."""

import os
from pathlib import Path

import pytest

from tenzi_pi.runtime import paths
from tenzi_pi.storage.history import FILE_NAME, History
from tenzi_pi.versioned import Versioned, write_versioned
from tenzi_pi.web.access.codes import Codes

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Windows has no modes")

WRITERS = {
    "history": lambda folder: History(folder).add([]),
    "choices": lambda folder: write_versioned(folder / "settings.json", Versioned(1)),
    "key": Codes,
}


def mode(folder):
    return folder.stat().st_mode & 0o777


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_a_new_folder_is_private_whichever_file_comes_first(tmp_path, write):
    write(tmp_path / "deep/state")
    assert mode(tmp_path / "deep/state") == 0o700


def test_a_folder_that_the_user_named_keeps_its_mode(tenzi_pi, tmp_path):
    (folder := tmp_path / "shared").mkdir()
    folder.chmod(0o755)
    for write in WRITERS.values():
        write(folder)
    assert tenzi_pi("history", "--json", "--state-dir", folder)[0] == 0
    assert mode(folder) == 0o755


def test_the_users_own_folder_is_closed_when_it_is_next_used(tenzi_pi, tmp_path):
    (folder := tmp_path / "state/tenzi-pi").mkdir(parents=True)
    folder.chmod(0o755)
    assert tenzi_pi("history", "--json")[0] == 0
    assert mode(folder) == 0o700


@pytest.mark.parametrize(("named", "fix"), [(False, str(paths.OWNERS)), (True, "whose folder")])
def test_a_user_who_may_not_read_the_history_is_told_why(tenzi_pi, tmp_path, mocker, named, fix):
    History(folder := tmp_path if named else paths.SYSTEM_STATE).add([])
    real_open = Path.open

    def refusing(path, *arguments, **options):  # root would get past a real mode
        if path.name == FILE_NAME:
            raise PermissionError
        return real_open(path, *arguments, **options)

    mocker.patch.object(Path, "open", refusing)
    status, output, errors = tenzi_pi("history", *["--state-dir", folder] * named)
    assert (status, output, str(folder) in errors, fix in errors) == (1, "", True, True)
