"use client";

import type { ReactNode } from "react";
import { useRead } from "@/components/data/use-read";
import { PagedTable } from "@/components/table/paged-table";
import type { Column } from "@/components/table/table";
import { useChoice, useListing } from "@/components/table/use-listing";
import { DialogButton } from "@/components/ui/dialog-host";
import { PageHeader } from "@/components/ui/page-header";
import { Panel } from "@/components/ui/panel";
import { Badge, Notice } from "@/components/ui/tone";
import { exactTime, Moment } from "@/components/ui/values";
import { ALERT_TITLES } from "@/server/monitoring/alerts/kinds";
import type { AlertRow } from "@/server/monitoring/alerts/read";
import { Mutes, Webhooks } from "./delivery";
import { MuteDialog } from "./mute-dialog";
import { Verifications } from "./verifications";

const STATES = {
  pending: <Badge tone="warn">Pending</Badge>,
  firing: <Badge tone="bad">Firing</Badge>,
  clearing: <Badge tone="warn">Clearing</Badge>,
  resolved: <Badge tone="neutral">Resolved</Badge>,
};

function Ending({ kind, subject, resolvedAt, mutedUntil }: AlertRow): ReactNode {
  if (resolvedAt)
    return (
      <>
        until <Moment at={resolvedAt} />
      </>
    );
  if (mutedUntil)
    return (
      <span title={`Until ${exactTime(mutedUntil)}`}>
        <Badge tone="neutral">Muted</Badge>
      </span>
    );
  return (
    <DialogButton
      needs="operator"
      aria-label={`Mute ${ALERT_TITLES[kind]} ${subject}`.trim()}
      dialog={(close) => <MuteDialog kind={kind} subject={subject} onClose={close} />}
    >
      Mute
    </DialogButton>
  );
}

const COLUMNS: Column<AlertRow>[] = [
  { title: "Alert", cell: ({ kind }) => <span className="font-medium">{ALERT_TITLES[kind]}</span> },
  { title: "State", cell: ({ state }) => STATES[state] },
  { title: "Subject", kind: "prose", cell: ({ subject }) => subject || "The database" },
  { title: "Cause", kind: "prose", cell: ({ message }) => message },
  { title: "Since", cell: ({ since }) => <Moment at={since} /> },
  { title: "Actions", kind: "buttons", cell: Ending },
];

export function Alerts(): ReactNode {
  const { input, tools, setPage } = useListing({ gravest: "Gravest", newest: "Newest" });
  const [show, showChoice] = useChoice("show", "Show", { open: "Open", resolved: "Resolved" }, () =>
    setPage(1),
  );
  const alerting = useRead("alerting", {});
  const noneOpen = alerting.data?.isWatched ? "No alert is open." : "No open alert is on record.";
  return (
    <>
      <PageHeader title="Alerts" note="Webhooks are told when an alert fires and when it is resolved.">
        <DialogButton needs="operator" dialog={(close) => <MuteDialog onClose={close} />}>
          Mute alerts
        </DialogButton>
      </PageHeader>
      {alerting.data?.isWatched === false && (
        <Notice
          tone="warn"
          title="No server has checked for alerts lately, so what follows may be out of date."
        >
          The output of <code>tidemark serve</code> gives the cause.
        </Notice>
      )}
      <Panel
        title="Alerts"
        tools={
          <>
            {showChoice}
            {tools}
          </>
        }
      >
        <PagedTable
          label="Alerts"
          reading={useRead("alerts", { ...input, show })}
          columns={COLUMNS}
          keyOf={({ id }) => id}
          onPage={setPage}
          empty={
            input.search ? "No alert matches." : show === "open" ? noneOpen : "No alert has been resolved."
          }
        />
      </Panel>
      <Mutes reading={alerting} />
      <Webhooks reading={alerting} />
      <Verifications />
    </>
  );
}
