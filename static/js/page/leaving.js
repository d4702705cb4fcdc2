// Has the browser ask before it leaves a tab in mid-run.
import { engine } from "./engine.js";

/** @param {BeforeUnloadEvent} event */
const ask = (event) => event.preventDefault();

engine.on("running", (isRunning) => {
  if (isRunning) addEventListener("beforeunload", ask);
  else removeEventListener("beforeunload", ask);
});
