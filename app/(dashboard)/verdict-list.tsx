import clsx from "clsx";
import type { ReactNode } from "react";
import { useSteadyRows } from "@/components/table/use-steady-rows";
import { Link } from "@/components/ui/link";
import { Badge } from "@/components/ui/tone";
import { exactTime } from "@/components/ui/values";
import type { Verdict } from "@/server/catalog/reads/verdict-sentences";
import { ResumeCaptureButton } from "../_parts/capture";
import { PurgeButton } from "../_parts/purge/button";
import { RefreshButton } from "../_parts/refresh-button";
import { RefreshNestedButton } from "../_parts/refresh-many";
import { ReleaseButton } from "../_parts/release/button";
import { ApproveButton, PauseButton, PauseSchedulerButton } from "../_parts/schedule/buttons";

const LABELS: Record<Verdict["severity"], string> = {
  bad: "Problem",
  warn: "Warning",
  neutral: "Note",
  good: "OK",
};

function VerdictItem({ verdict, gone }: { verdict: Verdict; gone: boolean }): ReactNode {
  const { severity, headline, detail, href, refresh, release, purge, at, approve, resume, resumeCapture } =
    verdict;
  const { isComplete } = verdict;
  const isNested = verdict.isNested && !isComplete;
  return (
    <li className="flex min-h-16 flex-wrap items-center gap-x-3 gap-y-2 px-4 py-2.5">
      <span className="w-22 shrink-0">
        <Badge tone={gone ? "neutral" : severity}>{gone ? "Past" : LABELS[severity]}</Badge>
      </span>
      <div className={clsx("wrap-anywhere min-w-0 flex-1 basis-72", gone && "text-muted")}>
        <p className="font-medium">{headline}</p>
        <p className="text-muted" title={at && exactTime(at)}>
          {detail}
        </p>
      </div>
      <div className="flex min-w-0 flex-wrap items-center gap-2">
        {refresh && isNested && <RefreshNestedButton view={refresh} />}
        {refresh && !isNested && (
          <RefreshButton
            key={refresh}
            view={refresh}
            method={isComplete ? "complete" : undefined}
            variant={severity === "neutral" ? undefined : "primary"}
          >
            <span className="max-w-60 truncate">
              Refresh {purge && refresh} {isComplete && "completely"}
            </span>
          </RefreshButton>
        )}
        {approve && <ApproveButton view={approve} />}
        {resume && <PauseButton view={resume} paused />}
        {resumeCapture && <ResumeCaptureButton table={resumeCapture} />}
        {verdict.resumeScheduler && <PauseSchedulerButton paused />}
        {release && <ReleaseButton view={release} />}
        {purge && <PurgeButton log={purge} />}
        <Link href={href} prefetch={false} aria-label={`Details: ${headline}`} className="button">
          Details
        </Link>
      </div>
    </li>
  );
}

export function VerdictList({ verdicts }: { verdicts: Verdict[] }): ReactNode {
  const [list, shown] = useSteadyRows<Verdict, HTMLUListElement>(verdicts, ({ key }) => key);
  return (
    <ul ref={list} className="divide-y divide-line">
      {shown.map(({ key, row, gone }) => (
        <VerdictItem key={key} verdict={row} gone={gone} />
      ))}
    </ul>
  );
}
