// The page's side of the service worker, offline.js. It says when there is a new release, and when none could be kept.

import { byId } from "./screen.js";

/** @param {boolean} worksOffline */
const tell = (worksOffline) => (byId("online-only").hidden = worksOffline);

/** A new release waits until the player takes it, or until all tabs of the old one are closed. @param {() => void} kept */
async function register(kept) {
  const { serviceWorker } = navigator; // There is none without https.
  serviceWorker.onmessage = ({ data }) => {
    tell(data.worksOffline);
    if (data.worksOffline) kept();
  };
  const registration = await serviceWorker.register("offline.js");

  function look() {
    const { installing, waiting, active } = registration;
    byId("update").hidden = !(waiting && serviceWorker.controller);
    const newest = waiting ?? active;
    if (installing && installing.state !== "redundant") installing.addEventListener("statechange", look);
    else if (newest) newest.postMessage("keep the release");
    else tell(false);
  }

  registration.addEventListener("updatefound", look);
  look();
  byId("update").querySelector("button")?.addEventListener("click", () => {
    if (!registration.waiting) return location.reload();
    serviceWorker.addEventListener("controllerchange", () => location.reload());
    registration.waiting.postMessage("take over");
  });
  document.addEventListener("visibilitychange", () => document.hidden || registration.update().then(look, look));
}

/** It resolves once the browser has kept a release, which may be never. @returns {Promise<void>} */
export const workOffline = () => new Promise((kept) => register(kept).catch(() => tell(false)));
