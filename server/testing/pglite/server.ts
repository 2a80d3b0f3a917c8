import type { PGlite } from "@electric-sql/pglite";
import { PGLiteSocketServer } from "@electric-sql/pglite-socket";
import getPort from "get-port";

export interface PGliteServer {
  engine: PGlite;
  /** Every connection shares the one session, so a pool must have a single connection and nothing may overlap. */
  url: string;
  stop(): Promise<void>;
}

/** The first bytes of Parse, Bind, Describe and Execute, and a whole ReadyForQuery less its status. */
const EXTENDED_QUERY = Buffer.from("PBDE");
const READY = Buffer.from([0x5a, 0, 0, 0, 5]);

/** After an error the PGlite of PostgreSQL 17 says that it is ready without waiting for Sync, and the driver hangs up. */
function readyOnlyAtSync(engine: PGlite): void {
  const execute = engine.execProtocolRawStream.bind(engine);
  engine.execProtocolRawStream = (message, options) =>
    execute(message, {
      ...options,
      onRawData(data): void {
        const isEarly = EXTENDED_QUERY.includes(message[0] ?? 0) && READY.equals(data.subarray(-6, -1));
        options.onRawData(isEarly ? data.subarray(0, -6) : data);
      },
    });
}

/** Runs the PGlite in package `name`, on new data or a dump's, as a `dba` who owns the database and is no superuser. */
export async function startPGlite(name: string, loadDataDir?: Blob): Promise<PGliteServer> {
  const module: typeof import("@electric-sql/pglite") = await import(name);
  const engine = await module.PGlite.create({ loadDataDir });
  if (!loadDataDir) await engine.exec("CREATE ROLE dba; ALTER DATABASE postgres OWNER TO dba");
  await engine.exec(`SET SESSION AUTHORIZATION dba; SET search_path = "$user", public; SET TimeZone = UTC`);
  readyOnlyAtSync(engine);
  const port = await getPort({ host: "127.0.0.1" });
  const server = new PGLiteSocketServer({ db: engine, host: "127.0.0.1", port, maxConnections: 10 });
  await server.start();
  return {
    engine,
    url: `postgres://dba@127.0.0.1:${port}/postgres?sslmode=disable&max=1`,
    stop: () => server.stop().then(() => engine.close()),
  };
}
