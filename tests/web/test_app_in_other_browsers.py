"""A shorter pass through the app in Firefox and WebKit: build, share, play, come back offline, and run an event."""

import pytest
from browsing import built, hosted
from other_browsers import HELPERS, firefox, webkit

BUILD_AND_PLAY = """
await click("a[href*='nation=early-macedonian']");
await click("[value='buy macedon-ph']");
await click("button[value=finish]");
await click("[formaction='/share']");
const code = (await find("#code")).value;
await click("nav a[href$='/play']");
(await find("[name=b1_code]")).value = code;
await click("button[value=start]");
await click("[data-box='0/0/macedon-ph/0']");
if (location.protocol === "http:") await navigator.serviceWorker.ready;
return code;
"""
COME_BACK = """
const losses = (await find("output")).textContent;
await click("nav a[href$='/armies']");
await click("#cards a");
await click("#print");
return [losses, (await find("#page-two")).textContent];
"""
RUN_AN_EVENT = """
const type = async (selector, text) => {
  const box = await find(selector);
  box.value = text;
  box.dispatchEvent(new Event("input", { bubbles: true }));
};
await click("nav a[href$='/club']");
await click("a[href$='/rules']");
await type("[name=name]", "Ours");
await click("nav a[href$='/club']");
await click("a[href$='/events']");
await type("#new [name=name]", "Cup");
await click("button[value=new]");
for (const name of ["Ann", "Ben"]) {
  await type("#receive textarea", CODE);
  await click("button[value=receive]");
  await type("#inbox [name=player]", name);
  await click("#inbox [value^=enter]");
}
await click("button[value=pair]");
await type("[name=ending]", "no-show");
await click("button[value=result]");
return (await find("#round summary b")).textContent + (await find(".event > .quiet")).textContent;
"""


@pytest.mark.parametrize("form", ["site", "file"])
@pytest.mark.parametrize("launch", [firefox, webkit])
def test_build_save_share_and_play(run, launch, form):
    with hosted(built() / "site") as (site, stop), launch(optimising=form == "site") as browser:
        address = site if form == "site" else (built() / "gboh.html").as_uri()
        browser.open(address)
        code = browser.run(HELPERS + BUILD_AND_PLAY)
        assert code.startswith("gboh1-"), code
        verdict = run("check --json", code).json
        stop()
        browser.open(f"{address}#/play")
        losses, roster = browser.run(HELPERS + COME_BACK)
        event = browser.run(f"const CODE = '{code}';{HELPERS}{RUN_AN_EVENT}")
    assert event.startswith("✓ neither came"), event
    assert losses == f"14 of {verdict['rout']['routs_at']}"
    assert verdict["fingerprint"] in roster
