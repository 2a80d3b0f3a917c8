import { enforceCaps } from "../../logs/cap/enforce";
import type { Context } from "../context";
import { exclusively } from "../exclusively";
import type { ProblemLog } from "../problem-log";
import { type Job, restAfter } from "../repeat";

/** Checks the size caps, and logs each release, and each alert when it starts and ends. */
export function capJob({ db, clock }: Context, problems: ProblemLog, intervalMs: number): Job {
  let open = new Set<string>();
  return {
    name: "size caps",
    async run() {
      const checked = await exclusively(db, "size caps", async (tx) => {
        const startedAt = await clock.now(tx);
        return { notices: await enforceCaps(tx), costMs: (await clock.now(tx)) - startedAt };
      });
      if (!checked) return intervalMs;
      const standing = new Set<string>();
      for (const notice of checked.notices) {
        if (notice.code === "released") {
          problems.mention("The size cap released a view", notice);
          continue;
        }
        const headline = `Size cap alert for ${notice.subject}`;
        problems.report(headline, headline, notice);
        standing.add(headline);
      }
      for (const headline of open) if (!standing.has(headline)) problems.clear(headline);
      open = standing;
      return restAfter(checked.costMs, intervalMs);
    },
  };
}
