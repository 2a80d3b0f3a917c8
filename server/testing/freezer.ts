import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

export interface Freezer {
  url: string;
  /** Open connections fall silent for good, and new ones are accepted and never answered. */
  freeze(): void;
  thaw(): void;
  close(): void;
}

/** A TCP relay to a test database that can act as a host which hangs. */
export async function startFreezer(databaseUrl: string): Promise<Freezer> {
  const { hostname: host, port } = new URL(databaseUrl);
  const sockets = new Set<Socket>();
  const keep = (socket: Socket): Socket => {
    sockets.add(socket);
    return socket.setNoDelay().on("error", () => {});
  };
  let isFrozen = false;
  const relay = createServer((client) => {
    keep(client);
    if (!isFrozen) client.pipe(keep(connect({ host, port: Number(port) }))).pipe(client);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  return {
    url: Object.assign(new URL(databaseUrl), { port: (relay.address() as AddressInfo).port }).href,
    freeze() {
      isFrozen = true;
      for (const socket of sockets) socket.unpipe();
    },
    thaw() {
      isFrozen = false;
    },
    close() {
      relay.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
