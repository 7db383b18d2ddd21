from collections.abc import Iterator

import pytest
from engine import Engine


@pytest.fixture(scope="module")
def engine(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Engine]:
    """One runner executes source after source, as it does while they are typed."""
    shared = Engine(tmp_path_factory.mktemp("workspace"))
    yield shared
    assert shared.close() == 0


@pytest.fixture
def fresh(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Engine]:
    """For a test that changes the process."""
    own = Engine(tmp_path_factory.mktemp("workspace"))
    yield own
    own.close()
