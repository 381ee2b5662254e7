import pytest

from tests.engine.readers.files import Files


@pytest.fixture
def files(tmp_path):
    return Files(tmp_path)


@pytest.fixture
def save(files):
    """Saves bytes as a new file."""

    def save(*pieces):
        source = files.new()
        source.path.write_bytes(b"".join(pieces))
        return source

    return save
