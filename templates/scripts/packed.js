// The app when it brings its own copy of gboh, which runs in a worker.

import { start } from "./app.js";
import * as engine from "./engine.js";
import { isSite } from "./parts.js";
import { preview } from "./previews.js";
import { workOffline } from "./releases.js";
import { unreachable } from "./screen.js";

/** A shared link has only the code after its # sign. */
function address() {
  const hash = location.hash.slice(1);
  return hash.startsWith("/") ? hash : hash ? `/open?code=${hash}` : "/";
}

if (address() !== "/") document.querySelector("main")?.replaceChildren();

start({
  root: "#",
  home: isSite ? location.origin + location.pathname : "", // Not every host answers at the folder's address.
  address,
  isReady: engine.isReady,
  whenReady: () => engine.started,
  cancel: engine.restart,
  ask: engine.ask,
  preview,
});

Promise.all([engine.parts, engine.started]).catch(unreachable);
if (isSite) engine.parts.then(workOffline).then(engine.prepareNextStart, () => {}); // He has been told of a missing part.
