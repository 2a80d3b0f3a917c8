import { setTimeout as sleep } from "node:timers/promises";
import { SEVERITIES } from "../catalog/reads/verdict-sentences";
import { describeError } from "../errors";
import type { Summary } from "./summary";

export interface FleetRow extends Summary {
  name: string;
}

interface Look {
  summary: Summary;
  endedAt: number;
  tookMs: number;
}

/** How long the overview waits before it answers without the slower databases. */
const WAIT_MS = 700;
/** However many tabs are open, a database is left alone for this many times as long as its summary took. */
const REST_FACTOR = 4;
/** An older summary is not shown, since it could be green for a database that no longer is. */
const TRUSTED_MS = 60_000;

const UNREACHABLE = "Unreachable";
const PENDING: Summary = { severity: "neutral", state: "Checking", headline: "It has not answered yet." };

function failure(error: unknown): Summary {
  const { code, message } = describeError(error);
  return {
    severity: "bad",
    state: code === "database_unreachable" ? UNREACHABLE : "Unreadable",
    headline: message,
  };
}

/** Keeps each database's latest summary, so that the overview never waits for the slowest. */
export class Fleet {
  private readonly latest = new Map<string, Look>();
  private readonly looking = new Map<string, Promise<void>>();

  constructor(private readonly summarise: (name: string) => Promise<Summary>) {}

  /** Worst first, and otherwise in the given order. */
  async read(names: string[]): Promise<FleetRow[]> {
    await Promise.race([Promise.all(names.map((name) => this.renew(name))), sleep(WAIT_MS)]);
    const rank = ({ severity }: Summary): number => SEVERITIES.indexOf(severity);
    return names.map((name) => ({ name, ...this.known(name) })).sort((a, b) => rank(a) - rank(b));
  }

  private known(name: string): Summary {
    const look = this.latest.get(name);
    return look && Date.now() - look.endedAt < TRUSTED_MS ? look.summary : PENDING;
  }

  private renew(name: string): Promise<void> | undefined {
    const last = this.latest.get(name);
    const isResting = last && Date.now() - last.endedAt < Math.min(last.tookMs * REST_FACTOR, TRUSTED_MS / 4);
    if (!isResting && !this.looking.has(name)) this.looking.set(name, this.look(name));
    return this.looking.get(name);
  }

  private async look(name: string): Promise<void> {
    const startedAt = Date.now();
    const summary = await this.summarise(name).catch(failure);
    // Waiting in vain cost the database nothing, and its return should show at once.
    const tookMs = summary.state === UNREACHABLE ? 0 : Date.now() - startedAt;
    this.latest.set(name, { summary, endedAt: Date.now(), tookMs });
    this.looking.delete(name);
  }
}
