import os

import pytest
from hypothesis import settings

from summ_env.corpora import read_corpus

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """No test reads or writes the user's own corpora and caches."""
    os.environ["POBRL_DATA"] = str(tmp_path_factory.mktemp("data"))
    os.environ["POBRL_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def clusters():
    return list(read_corpus("sample", "test"))


def pytest_runtest_setup(item):
    if item.get_closest_marker("ray") and os.environ.get("POBRL_ISOLATED") != "1":
        pytest.skip("Ray runs only with loopback alone: use .ci/isolated")
