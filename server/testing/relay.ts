import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

export interface Relay {
  url: string;
  /** Open connections fall silent for good, and new ones are accepted and never answered. */
  freeze(): void;
  /** Drops every connection, and resets new ones. */
  cut(): void;
  /** New connections work again. */
  mend(): void;
  close(): void;
}

/** A TCP relay to a test database, so that one test can lose it without stopping it for all. */
export async function startRelay(databaseUrl: string): Promise<Relay> {
  const { hostname: host, port } = new URL(databaseUrl);
  const sockets = new Set<Socket>();
  const keep = (socket: Socket): Socket => {
    sockets.add(socket);
    return socket.setNoDelay().on("error", () => {});
  };
  let state: "working" | "frozen" | "cut" = "working";
  const server = createServer((client) => {
    keep(client);
    if (state === "cut") client.resetAndDestroy();
    if (state === "working") client.pipe(keep(connect({ host, port: Number(port) }))).pipe(client);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const cut = (): void => {
    state = "cut";
    for (const socket of sockets) socket.destroy();
  };
  return {
    url: Object.assign(new URL(databaseUrl), { port: (server.address() as AddressInfo).port }).href,
    freeze(): void {
      state = "frozen";
      for (const socket of sockets) socket.unpipe();
    },
    cut,
    mend(): void {
      state = "working";
    },
    close(): void {
      server.close();
      cut();
    },
  };
}
