// The page works without this. It fetches the next page in place, to keep the scroll position and the focus.
(() => {
  let queue = Promise.resolve(); // A quick second click waits, so that it acts on the result of the first.
  const sameButton = (value) => [...document.querySelectorAll("button")].find((button) => button.value === value);

  async function load(address, pressed) {
    document.body.setAttribute("aria-busy", "true");
    try {
      const response = await fetch(address);
      if (!response.ok) throw new Error(response.statusText);
      const next = new DOMParser().parseFromString(await response.text(), "text/html");
      const top = sameButton(pressed)?.getBoundingClientRect().top;
      const goal = document.querySelector("[name=goal]")?.value;
      document.querySelector("main").replaceWith(next.querySelector("main"));
      document.title = next.title;
      if (goal) document.querySelector("[name=goal]").value = goal;
      const now = document.getElementById("army").dataset.address;
      if (pressed && now !== location.pathname + location.search) history.pushState(null, "", now);
      const button = sameButton(pressed);
      if (button) {
        scrollBy(0, button.getBoundingClientRect().top - top);
        (button.disabled ? button.parentElement.lastElementChild : button).focus({ preventScroll: true });
      }
      document.getElementById("spoken").textContent = document.getElementById("verdict").textContent;
    } catch {
      location.assign(address);
    } finally {
      document.body.removeAttribute("aria-busy");
    }
  }

  function press(value) {
    queue = queue.then(() => {
      const query = new URLSearchParams(new FormData(document.getElementById("army")));
      for (const input of document.querySelectorAll("#names input:not([type=hidden])")) query.set(input.name, input.value);
      query.set("do", value);
      return load(`/army?${query}`, value);
    });
  }

  document.addEventListener("submit", (event) => {
    if (event.submitter?.name !== "do") return;
    event.preventDefault();
    press(event.submitter.value);
  });
  addEventListener("popstate", () => {
    if (document.getElementById("army")?.dataset.address === location.pathname + location.search) return;
    queue = queue.then(() => load(location.href));
  });
})();
