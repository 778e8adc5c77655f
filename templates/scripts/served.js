// The app when a server runs gboh.

import { start } from "./app.js";

let underWay = new AbortController();

start({
  root: "",
  home: `${location.origin}/`,
  address: () => location.pathname + location.search,
  isReady: () => true,
  cancel: () => underWay.abort(),
  async ask(ask) {
    underWay = new AbortController();
    const headers = { "Content-Type": "application/json" };
    const response = await fetch("/ask", { method: "POST", headers, body: JSON.stringify(ask), signal: underWay.signal });
    if (!response.ok) throw new Error(response.statusText);
    return response.json();
  },
});
