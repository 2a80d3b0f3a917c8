import type { Logger } from "pino";
import type { Problem } from "../errors";

/** Logs a problem when it starts and when it ends, however often and by however many jobs it is met. */
export class ProblemLog {
  private readonly open = new Map<string, { headline: string; sources: Set<string> }>();

  constructor(private readonly logger: Logger) {}

  /** Problems with the same headline and kind are one problem. */
  report(source: string, headline: string, problem: Problem, kind: string = problem.code): void {
    const key = JSON.stringify([headline, kind]);
    const known = this.open.get(key);
    if (known) {
      known.sources.add(source);
      return;
    }
    this.open.set(key, { headline, sources: new Set([source]) });
    this.mention(headline, problem);
  }

  /** Something that happened once, and has no end to wait for. */
  mention(headline: string, problem: Problem): void {
    this.logger.warn({ code: problem.code, hint: problem.hint }, "%s: %s", headline, problem.message);
  }

  /** The source has just worked. */
  clear(source: string): void {
    const ended = new Set<string>();
    for (const [key, { headline, sources }] of this.open) {
      if (!sources.delete(source) || sources.size > 0) continue;
      this.open.delete(key);
      ended.add(headline);
    }
    for (const headline of ended) this.logger.info("Recovered: %s", headline);
  }
}
