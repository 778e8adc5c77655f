import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("GBOH_EXAMPLES", 150)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    """Every test runs in a folder of its own, and never sees the lists of whoever runs it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GBOH_LISTS", str(tmp_path / "my-lists"))
    monkeypatch.setenv("COLUMNS", "80")
