import contextlib
import functools
import gc
import os
import shlex
import shutil
from pathlib import Path

import pytest
import steady_clock.sitecustomize  # noqa: F401
import typer
from browsing import built, hosted
from contexts import Engine, new_context
from helpers import CASES, EXAMPLES, TESTS, Printed, need, server, write_army
from hypothesis import HealthCheck, settings
from openpyxl.worksheet.merge import MergedCellRange

from gboh import cli
from gboh.documents import catalog
from gboh.engine.build import why_no_army
from gboh.event import records
from gboh.sheets.render.pdf import find_browser

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=EXAMPLES,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
gc.set_threshold(100_000)  # as the program has it
# Each command reads its lists afresh, and the tests run thousands of commands on the same few texts.
catalog.parse_nation = functools.lru_cache(maxsize=512)(catalog.parse_nation)
# Typer would read the same commands' options again for each of them.
cli.application, typer.main.get_command = map(functools.cache, (cli.application, typer.main.get_command))
# A third of openpyxl's time in reading a roster goes on copying borders within merged cells, which nothing looks at.
MergedCellRange.format = lambda _: None
# Each new event builds an army of every nation, to see that it can. A refusal names a file, so it is made anew.
can_field = functools.lru_cache(maxsize=256)(lambda nation, rules: why_no_army(nation, rules) is None)
records.why_no_army = lambda nation, rules: None if can_field(nation, rules) else why_no_army(nation, rules)

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# A test is over before the optimising compiler of WebAssembly pays, and it would take a third of the time.
QUICK_TO_COMPILE = "--js-flags=--no-wasm-tier-up --no-wasm-dynamic-tiering"
# Chromium heeds only the last such list, so this one repeats what matters of Playwright's.
FEATURES_OFF = [
    *("AimEnabled", "NetworkTimeServiceQuerying", "OptimizationHints", "PreconnectToSearch", "MediaRouter"),
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "HttpsUpgrades", "PaintHolding"),
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess"),  # costly, in each new context
]


def pytest_xdist_auto_num_workers():
    """One process more than there are cores, since a test in a browser spends much of its time waiting."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return cores + 1


def pytest_collection_finish():
    gc.freeze()  # What is loaded by now stays, so the collector need never look at it.


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    """Every test runs in a folder of its own, and never sees the lists of whoever runs it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GBOH_LISTS", str(tmp_path / "my-lists"))
    monkeypatch.setenv("COLUMNS", "1000")  # so that no sentence is broken
    monkeypatch.setenv("PYTHONPATH", str(TESTS / "support" / "steady_clock"), prepend=os.pathsep)


@pytest.fixture
def run(capsys):
    """Runs a command line in this process. It must exit with `code`, and never with a traceback."""

    def run(line, *more, code=0):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            cli.main([*shlex.split(line), *map(str, more)])
        result = Printed(*capsys.readouterr())
        assert (stop.value.code or 0) == code, result
        return result

    return run


@pytest.fixture
def drill():
    """drill.toml, a list small enough to work out by hand, and army.toml, a legal army of it."""
    shutil.copy(CASES / "drill.toml", "drill.toml")
    write_army()


@pytest.fixture
def drill_in_my_lists(drill):
    Path("my-lists").mkdir()
    os.utime(shutil.copy("drill.toml", "my-lists"), (10**9, 10**9))  # An edit shows, however soon it comes.


@pytest.fixture
def client():
    return server().test_client()


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    # The shell is the same Chromium without its windows, which are costly to make for each test.
    program = need(shutil.which("chromium-headless-shell") or find_browser(), "Chromium")
    with sync_playwright() as playwright:
        arguments = [*QUIET, QUICK_TO_COMPILE, f"--disable-features={','.join(FEATURES_OFF)}"]
        yield playwright.chromium.launch(executable_path=program, args=arguments)


@pytest.fixture(scope="session")
def engine(browser):
    return Engine(browser)


@pytest.fixture
def new_browser(request, browser):
    """Gives the first tab of a browser that has nothing stored. The nearest `engine` mark says whose engine it uses."""
    mark = request.node.get_closest_marker("engine")

    def first_tab():
        context = contexts.enter_context(new_context(browser))
        if mark and mark.args == ("shared",):
            request.getfixturevalue("engine").serve(context, **mark.kwargs)
        return context.new_page()

    with contextlib.ExitStack() as contexts:
        yield first_tab


@pytest.fixture
def page(new_browser):
    page, errors = new_browser(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("dialog", lambda dialog: dialog.accept())
    yield page
    page.context.close()
    assert not errors


@pytest.fixture
def site():
    with hosted(built() / "site") as (address, _):
        yield address
