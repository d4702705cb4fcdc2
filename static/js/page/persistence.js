// Asks the browser not to erase the projects when it is short of space. Only a page may ask.
import { activity, engine } from "./engine.js";

async function askOnceInAProject() {
  if (!location.hash.startsWith("#/project/")) return;
  activity.removeEventListener("success", askOnceInAProject);
  if (!navigator.storage?.persist || (await navigator.storage.persisted())) return;
  if (await navigator.storage.persist()) await engine.call("backup.reconsider");
}

activity.addEventListener("success", askOnceInAProject);
