import { execFileSync } from "node:child_process";

/** The tests run against the production build, which this makes if it is missing or stale. */
export default function build(): void {
  execFileSync(process.execPath, ["scripts/build.mjs"], { stdio: "inherit" });
}
