// PyScript needs eval and a blob: worker to start, and the page needs neither after that. A second
// policy can only narrow the first, and the worker keeps the copy that it started with.
const STARTED = "script-src 'self'; worker-src 'self'";

/** Call before anything of a project is shown. */
export function narrowPolicy() {
  const policy = { httpEquiv: "Content-Security-Policy", content: STARTED };
  document.head.append(Object.assign(document.createElement("meta"), policy));
}
