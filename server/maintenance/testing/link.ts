import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { pipeline } from "node:stream";
import { onTestFinished } from "vitest";

export interface Link {
  url: string;
  /** Drops every connection, and resets new ones until `mend`. */
  cut(): void;
  mend(): void;
}

/** A TCP relay to the test server, so that one test can lose the database without stopping it for all. */
export async function startLink(databaseUrl: string): Promise<Link> {
  const target = new URL(databaseUrl);
  const clients = new Set<Socket>();
  let isCut = false;
  const relay = createServer((client) => {
    if (isCut) return void client.resetAndDestroy();
    clients.add(client);
    const server = connect({ host: target.hostname, port: Number(target.port), noDelay: true });
    pipeline(client.setNoDelay(), server, client, () => clients.delete(client));
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void relay.close());
  return {
    url: Object.assign(new URL(target), { port: (relay.address() as AddressInfo).port }).href,
    cut() {
      isCut = true;
      for (const client of clients) client.destroy();
    },
    mend() {
      isCut = false;
    },
  };
}
