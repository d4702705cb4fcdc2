import "./features.js";
import { engine } from "./page/engine.js";
import "./page/actions.js";
import "./page/dialog.js";
import "./page/regions.js";
import "./page/toasts.js";
import { narrowPolicy } from "./page/policy.js";
import { startRouter } from "./page/router.js";
import { watchShell } from "./page/shell.js";

watchShell();
await engine.ready;
narrowPolicy();
await startRouter();
