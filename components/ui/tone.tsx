import clsx from "clsx";
import type { ReactNode } from "react";
import type { Problem } from "@/server/errors";

export type Tone = "good" | "warn" | "bad" | "neutral";

export const TONE_TEXT: Record<Tone, string> = {
  good: "text-good",
  warn: "text-warn",
  bad: "text-bad",
  neutral: "text-muted",
};

export function Badge({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return (
    <span
      className={clsx(
        "inline-flex items-center gap-1.5 whitespace-nowrap rounded-full bg-current/8 px-2 py-0.5 font-medium text-xs",
        TONE_TEXT[tone],
      )}
    >
      <span aria-hidden className="size-1.5 rounded-full bg-current" />
      {children}
    </span>
  );
}

export function Notice({
  tone,
  title,
  action,
  children,
}: {
  tone: Tone;
  title: string;
  /** The button that deals with it. */
  action?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <div
      role={tone === "bad" ? "alert" : "status"}
      className={clsx(
        "wrap-anywhere flex flex-wrap items-center justify-between gap-x-4 gap-y-2 rounded-md border border-current/30 bg-current/5 px-3 py-2",
        TONE_TEXT[tone],
      )}
    >
      <div className="min-w-0 flex-1 basis-48">
        {" "}
        <p className={clsx("whitespace-pre-line font-medium", tone === "neutral" && "text-ink")}>{title}</p>
        {children && <div className="mt-0.5 whitespace-pre-line text-ink">{children}</div>}
      </div>
      {action && <div className="flex flex-wrap gap-2 text-ink">{action}</div>}
    </div>
  );
}

export function ProblemNotice({ problem }: { problem?: Problem }): ReactNode {
  return (
    problem && (
      <Notice tone="bad" title={problem.message}>
        {problem.hint}
      </Notice>
    )
  );
}
