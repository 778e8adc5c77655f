"""Makes a search's time pass by its steps, so that it ends in the same way on every machine.

The tests import this. A Python that they start finds it by its name, on PYTHONPATH.
"""

from itertools import count
from types import SimpleNamespace

from gboh.search import clock

SECONDS_A_STEP = 1e-5

assert clock.time.monotonic, "Searches tell the time in another way."
clock.time = SimpleNamespace(monotonic=count(step=SECONDS_A_STEP).__next__)
