import { logKind } from "../../testing/logged-orders";

// The tests of commit-SCN logs, run again on timestamp logs.
logKind.current = "timestamp";

await import("../watermark/watermark.test");
await import("../watermark/analyse.test");
await import("../purge/step.test");
await import("../purge/run.test");
await import("../purge/races.test");
await import("../stones/rotation.test");
await import("../backlog/backlog.test");
await import("../policy/policy.test");
await import("../release/release.test");
await import("../cap/cap.test");
