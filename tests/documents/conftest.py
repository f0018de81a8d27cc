import pytest

from symbound.documents import check_file


@pytest.fixture
def checked(tmp_path):
    """Saves text as a file and checks it."""

    def run(text, where=(), integers=(), name="notes.tex"):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return check_file(path, where, integers)

    return run
