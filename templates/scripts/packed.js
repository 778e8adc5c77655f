// The app when it brings its own copy of gboh, which runs in a worker.

import { start } from "./app.js";
import * as engine from "./engine.js";
import { isSite, part, unpacked } from "./parts.js";
import { workOffline } from "./releases.js";
import { unreachable } from "./screen.js";

/**
 * The pages that gboh made when it was packed. They are there to read until its engine has started.
 * @type {Promise<Record<string, {title: string, html: string} | undefined>>}
 */
const previews = part("pages").then((packed) => unpacked(packed).json()).catch(() => ({}));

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
  preview: async (address) => (await previews)[address],
});

Promise.all([engine.parts, engine.started]).catch(unreachable);
if (isSite) engine.parts.then(workOffline).then(engine.prepareNextStart, () => {}); // He has been told of a missing part.
