import { setTimeout as sleep } from "node:timers/promises";
import { TidemarkError } from "../errors";
import { connect } from "./connect";

interface Patience {
  /** How long work may run before, and between, checks that the database is there. */
  quietMs: number;
  /** How long a check waits. */
  answerMs: number;
}

const silence = (): TidemarkError =>
  new TidemarkError(
    "database_unreachable",
    "The database does not answer.",
    "Its host may be frozen or cut off. It is tried again for as long as somebody asks.",
  );

/**
 * Tells a slow database from one that hangs, which sends no error. A browser makes six requests to a server at
 * a time, so reads that waited for a hanging database would stall its tabs on all the others.
 */
export class Pulse {
  private isSilent = false;
  private checking?: Promise<void>;

  constructor(
    private readonly url: string | undefined,
    private readonly onSilence: () => void,
    private readonly patience: Patience = { quietMs: 2000, answerMs: 5000 },
  ) {}

  /** Gives up on the work if the database falls silent, and starts none until it answers again. */
  async whileAnswering<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.isSilent) {
      void this.check();
      throw silence();
    }
    const ended = new AbortController();
    try {
      return await Promise.race([work(), this.watch(ended.signal)]);
    } catch (error) {
      throw this.isSilent ? silence() : error;
    } finally {
      ended.abort();
    }
  }

  private async watch(signal: AbortSignal): Promise<never> {
    while (!this.isSilent) {
      await sleep(this.patience.quietMs, undefined, { signal });
      await this.check();
    }
    throw silence();
  }

  private check(): Promise<void> {
    this.checking ??= this.answers().then((answers) => {
      this.checking = undefined;
      this.isSilent = !answers;
      if (!answers) this.onSilence();
    });
    return this.checking;
  }

  /** On a new connection, as the pool's may all be busy. An error is an answer too. */
  private async answers(): Promise<boolean> {
    const { $client } = connect(this.url);
    const answered = (): boolean => true;
    const answers = await Promise.race([
      $client`SELECT 1`.then(answered, answered),
      sleep(this.patience.answerMs, false, { ref: false }),
    ]);
    void $client.end({ timeout: 0 });
    return answers;
  }
}
