"""A browser of its own for each test, on which neither the date nor the machine's speed has a bearing."""

import time

TODAY = 1_798_192_800_000  # in milliseconds; the day of the files in saved/, some of which expire
# Time goes on from that day, in step in all of a context's tabs. In the engine's worker it stands still.
CLOCKS = """(shift) => {
  const [{ now }, { createObjectURL }] = [Date, URL];
  Date.now = () => now() + shift;
  URL.createObjectURL = (blob) =>
    createObjectURL(blob.type === "text/javascript" ? new Blob([blob, "\\nperformance.now = () => 0"], blob) : blob);
}"""


def new_context(browser):
    context = browser.new_context()
    context.add_init_script(f"({CLOCKS})({TODAY - time.time_ns() // 10**6})")
    return context
