import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useRead } from "@/components/data/use-read";
import { Notice } from "@/components/ui/tone";
import { formatSeconds } from "@/server/catalog/reads/format";
import { schedulerVerdict } from "@/server/catalog/reads/verdict-sentences";
import { PauseSchedulerButton } from "./schedule/buttons";

function SamplerNotice(): ReactNode {
  const { data, problem } = useRead("sampler", {});
  if (problem)
    return (
      <Notice tone="warn" title="Whether the sampler is running is unknown.">
        {problem.message}
      </Notice>
    );
  return (
    data?.isStopped && (
      <Notice
        tone="warn"
        title={`The sampler has stopped: no sample for ${formatSeconds(data.silentSeconds ?? 0)}.`}
      >
        The charts end there, and scheduled refreshes and purges may have stopped too. The output of{" "}
        <code>tidemark serve</code> gives the cause.
      </Notice>
    )
  );
}

function SchedulerNotice(): ReactNode {
  const { data, problem } = useRead("scheduler", {});
  if (problem)
    return (
      <Notice tone="warn" title="Whether the scheduler is running is unknown.">
        {problem.message}
      </Notice>
    );
  const verdict = data && schedulerVerdict(data);
  return (
    verdict && (
      <Notice
        tone="warn"
        title={verdict.headline}
        action={verdict.resumeScheduler && <PauseSchedulerButton paused />}
      >
        {verdict.detail}
      </Notice>
    )
  );
}

/** These say it themselves. */
const SHOW_THE_SCHEDULER = ["/", "/scheduler"];

export function HealthNotices(): ReactNode {
  const isSaid = SHOW_THE_SCHEDULER.includes(usePathname());
  return (
    <>
      <SamplerNotice />
      {!isSaid && <SchedulerNotice />}
    </>
  );
}
