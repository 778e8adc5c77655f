"""`make bench`: speed and memory. docs/performance.md has the figures.

A ratio is gboh's figure divided by that of a yardstick:

- A commit: its site and its commands, which the first run builds in build/. Both versions read the same army files,
  but `build` may buy different armies for one seed.
- Bare Pyodide: its compressed size, as it comes.
- Plain page: a web page with one line of text, until it is on screen.
- Python loop: bare Pyodide adding up 200,000 squares, from the question to the answer.

The rows:

- A visit is in a browser that has just been started. It chooses the Persians and buys a counter as soon as each is on
  screen. On a first visit the browser has nothing, and on a return visit all that an earlier visit has left.
- The taps buy three whole Persian armies, from the largest list, in a random order and with every group unfolded.
  A tap passes through a module if any of its code runs. Each saved game opens in a new tab.
- The match sheet and `match` are for the two most varied armies in the shipped lists. The sheet and its edge are both
  timed from the press, in an app that has just started.
- My armies is timed from the press too. Its 300 armies are of every nation, and a third are unfinished.
- A command's modules are compiled beforehand. The best army is `build --maximize rout-level`, the workbook is the
  Persian list, and the pairing is of the first round.
"""
