// The loss tracker. It only adds up: every figure in it was worked out by gboh.
(() => {
  const byId = (id) => document.getElementById(id);
  const boxes = [...document.querySelectorAll("input[data-loss]")];
  const rows = [...document.querySelectorAll("tr[data-id]")];
  const routsAt = Number(document.body.dataset.routsAt) || null;
  const key = `gboh-losses-${document.body.dataset.key}`;
  let states = [[]]; // each lists the boxes that are ticked; the last is the present

  try {
    const stored = JSON.parse(localStorage.getItem(key));
    if (Array.isArray(stored) && stored.length && stored.every(Array.isArray)) states = stored;
  } catch {
    // Nothing usable was stored.
  }

  function show() {
    const lost = states[states.length - 1];
    boxes.forEach((box, n) => (box.checked = lost.includes(n)));
    rows.forEach((row) => row.classList.toggle("all-lost", !row.querySelector("input:not(:checked)")));
    const losses = boxes.reduce((sum, box) => sum + (box.checked ? Number(box.dataset.loss) : 0), 0);
    const routed = routsAt !== null && losses >= routsAt;
    byId("losses").textContent = routed
      ? `ROUTED: losses ${losses}`
      : `Losses ${losses}` + (routsAt === null ? "" : ` · ${routsAt - losses} to rout`);
    byId("tracker").classList.toggle("routed", routed);
    for (const cell of document.querySelectorAll(".track span")) {
      cell.classList.toggle("passed", Number(cell.textContent) <= losses);
    }
    byId("undo").disabled = states.length < 2;
    byId("reset").disabled = !lost.length;
  }

  function change(next) {
    states = next.slice(-300);
    show();
    try {
      localStorage.setItem(key, JSON.stringify(states));
    } catch {
      byId("hint").textContent = "This browser keeps nothing for this page: a reload clears the losses.";
    }
  }

  for (const row of rows) {
    row.addEventListener("click", (event) => {
      if (!event.target.matches("input")) {
        const next = row.querySelector("input:not(:checked)");
        if (!next) return;
        next.checked = true;
      }
      change([...states, boxes.flatMap((box, n) => (box.checked ? [n] : []))]);
    });
  }
  byId("undo").addEventListener("click", () => change(states.slice(0, -1)));
  byId("reset").addEventListener("click", () => change([...states, []]));

  document.body.classList.add("tracking");
  byId("tracker").hidden = false;
  show();
})();
