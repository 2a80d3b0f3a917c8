"use client";

import type { ComponentProps, ReactNode } from "react";
import { RefreshButton } from "@/app/_parts/refresh-button";
import { useRead } from "@/components/data/use-read";
import { LongTable } from "@/components/table/paged-table";
import type { Column } from "@/components/table/table";
import type { Button } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog-host";
import { PageHeader } from "@/components/ui/page-header";
import { Loaded, Panel } from "@/components/ui/panel";
import { NameLink } from "@/components/ui/values";
import type { Finding } from "@/server/logs/doctor/diagnose";
import { findingHref, findingKey, isRepairable, type Repairable } from "./finding";
import { FixDialog } from "./fix-dialog";

/** A diagnosis examines every view and log. */
const POLL_MS = 10_000;

function FixButton({
  findings,
  ...rest
}: ComponentProps<typeof Button> & { findings: Repairable[] }): ReactNode {
  return (
    <DialogButton
      needs="admin"
      dialog={(close) => <FixDialog findings={findings} onClose={close} />}
      {...rest}
    />
  );
}

function Subject(finding: Finding): ReactNode {
  const href = findingHref(finding);
  return (
    <>
      {href ? (
        <NameLink href={href} name={finding.subject} />
      ) : (
        <p className="font-medium">{finding.subject}</p>
      )}
      <code className="text-muted text-xs">{finding.code}</code>
    </>
  );
}

function Remedy(finding: Finding): ReactNode {
  const { code, subject } = finding;
  if (code === "needs_complete") {
    return (
      <RefreshButton view={subject} method="complete">
        Refresh completely
      </RefreshButton>
    );
  }
  if (!isRepairable(finding)) return code === "no_position" && <RefreshButton view={subject} />;
  return (
    <FixButton findings={[finding]} aria-label={`Fix ${code} of ${subject}`}>
      Fix…
    </FixButton>
  );
}

const COLUMNS: Column<Finding>[] = [
  { title: "Subject", cell: Subject },
  { title: "Problem", kind: "prose", cell: ({ message }) => message },
  {
    title: "Fix",
    kind: "prose",
    cell: ({ hint, repair }) => <span className="text-muted">{hint ?? repair}</span>,
  },
  { title: "Actions", kind: "buttons", cell: Remedy },
];

export function Doctor(): ReactNode {
  const reading = useRead("problems", {}, POLL_MS);
  const repairable = reading.data?.filter(isRepairable) ?? [];
  return (
    <>
      <PageHeader
        title="Doctor"
        note="Orphans, broken triggers, lost positions, and whatever keeps a log large."
      />
      <Panel
        title="Problems"
        note="One without a Fix button is your decision."
        tools={repairable.length > 1 && <FixButton findings={repairable}>Fix all…</FixButton>}
      >
        <Loaded reading={reading}>
          {(findings) => (
            <LongTable
              label="Problems"
              rows={findings}
              columns={COLUMNS}
              keyOf={findingKey}
              empty="No problems. Views that are late or fail to refresh are on the Overview."
            />
          )}
        </Loaded>
      </Panel>
    </>
  );
}
