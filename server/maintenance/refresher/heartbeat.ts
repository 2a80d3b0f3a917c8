import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { sql } from "drizzle-orm";
import type { Database } from "../../database/connect";
import { exclusively } from "../exclusively";
import type { Load } from "./load";

const BEAT_MS = 10_000;

/** Tells the catalog that this server's scheduler is alive. */
export class Heartbeat {
  readonly id = randomUUID();
  private beatAt?: number;

  constructor(private readonly db: Database) {}

  async beatIfDue(now: number, load: Load): Promise<void> {
    if (this.beatAt !== undefined && Math.abs(now - this.beatAt) < BEAT_MS) return;
    await exclusively(this.db, `heartbeat ${this.id}`, (tx) =>
      tx.execute(sql`
        WITH forgotten AS (DELETE FROM tidemark.heartbeats WHERE id <> ${this.id}::uuid AND seen_at < now() - interval '1 day')
        INSERT INTO tidemark.heartbeats (id, host, pid, load) VALUES (${this.id}::uuid, ${hostname()}, ${process.pid}, ${load})
        ON CONFLICT (id) DO UPDATE SET seen_at = now(), load = excluded.load`),
    );
    this.beatAt = now;
  }

  async stop(): Promise<void> {
    if (this.beatAt === undefined) return;
    await this.db.execute(sql`UPDATE tidemark.heartbeats SET stopped_at = now() WHERE id = ${this.id}::uuid`);
  }
}
