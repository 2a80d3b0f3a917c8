// `npm run bench [suite…]`: measures Tidemark beside its alternatives on a private PostgreSQL.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { Argument, Command } from "commander";
import { startCluster } from "../server/local-postgres/cluster";
import { adopted } from "./adopted";
import { commands } from "./commands";
import { force } from "./force";
import { growth } from "./growth";
import { type Line, runSuite, type Suite } from "./harness";
import { logs } from "./logs";
import { monitoring } from "./monitoring";
import { pages } from "./pages";
import { realTime } from "./real-time";
import { refresh } from "./refresh";
import { scheduler } from "./scheduler";
import { shapes } from "./shapes";
import { tpch } from "./tpch";
import { wideJoin } from "./wide-join";
import { writers } from "./writers";

const SUITES: Record<string, Suite> = {
  "real-time": realTime,
  writers,
  refresh,
  shapes,
  force,
  growth,
  adopted,
  "wide-join": wideJoin,
  tpch,
  logs,
  scheduler,
  pages,
  monitoring,
  commands,
};

/** Commits do not wait for the disk, which would hide the cost of capture. */
const SETTINGS = { shared_buffers: "1GB", max_wal_size: "8GB", synchronous_commit: "off", work_mem: "64MB" };

function printLine({ what, unit, tidemark, against, reference }: Line): void {
  const shown = (value: number): string => value.toLocaleString("en", { maximumSignificantDigits: 3 });
  const speed = ["ms", "% of a core", "MB"].includes(unit) ? reference / tidemark : tidemark / reference;
  console.log(
    `| ${what} | ${shown(tidemark)} ${unit} | ${against} | ${shown(reference)} ${unit} | ${shown(speed)}x |`,
  );
}

const { args } = new Command("bench")
  .addArgument(new Argument("[suite...]").choices(Object.keys(SUITES)))
  .parse();
const folder = mkdtempSync(path.join(tmpdir(), "tidemark-bench-"));
const cluster = await startCluster(folder, SETTINGS);
try {
  console.log("| What | Tidemark | Against | Which took | Relative speed |\n|---|--:|---|--:|--:|");
  for (const [name, suite] of Object.entries(SUITES).filter(
    ([name]) => args.length === 0 || args.includes(name),
  )) {
    for await (const line of runSuite(cluster, name, suite)) printLine(line);
  }
} finally {
  await cluster.stop();
  rmSync(folder, { recursive: true });
}
