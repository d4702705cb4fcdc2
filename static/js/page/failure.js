// The details of an unforeseen error, for a bug report. They name places in the code, never a value.
import { element } from "./dom.js";
import { engine } from "./engine.js";

let latest = { text: "", details: "" };

engine.on("failure", (failure) => {
  latest = failure;
});

/** None unless the message is about such an error. @param {string} message */
export function detailsOf(message) {
  if (!latest.text || !message.includes(latest.text)) return [];
  const report = element("pre", "", `${latest.details}\n${navigator.userAgent}`);
  const copy = Object.assign(element("button", "button small", "Copy details"), { type: "button" });
  copy.onclick = async () => {
    getSelection()?.selectAllChildren(report); // For a browser that refuses the clipboard.
    copy.textContent = await navigator.clipboard.writeText(report.textContent ?? "").then(
      () => "Copied",
      () => "Selected: copy it now",
    );
  };
  return [element("details", "failure", element("summary", "", "Details"), report, copy)];
}
