import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import getPort from "get-port";
import { onTestFinished, vi } from "vitest";
import { findPgBouncer } from "../../scripts/system-packages.mjs";
import { newFolder } from "./cluster";
import { runOnce } from "./database";

/**
 * The URL through a PgBouncer in transaction mode, which lasts until the test ends. It hands out its
 * connections in turn and resets each after use, so nothing can get by on a session's state.
 */
export async function throughPgBouncer(direct: string): Promise<string> {
  const url = new URL(direct);
  const folder = newFolder();
  const port = await getPort({ host: "127.0.0.1" });
  chmodSync(folder, 0o755);
  writeFileSync(path.join(folder, "users"), `"${url.username}" "${url.password}"\n`);
  writeFileSync(
    path.join(folder, "pgbouncer.ini"),
    `[databases]
* = host=${url.hostname} port=${url.port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = ${folder}/users
pool_mode = transaction
default_pool_size = 4
server_round_robin = 1
server_reset_query_always = 1
`,
  );
  const asUser = process.getuid?.() === 0 ? ["--user=nobody"] : [];
  const pooler = spawn(findPgBouncer() ?? "pgbouncer", [...asUser, "pgbouncer.ini"], {
    cwd: folder,
    stdio: "ignore",
  });
  const exited = once(pooler, "exit");
  onTestFinished(async () => {
    pooler.kill("SIGKILL");
    await exited;
    rmSync(folder, { recursive: true });
  });
  url.port = String(port);
  await vi.waitFor(() => runOnce(url.href, "SELECT"), { timeout: 30_000 });
  return url.href;
}
