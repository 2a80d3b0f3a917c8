"use client";

import type { ReactNode } from "react";
import { scheduleNativeAction } from "@/app/_actions/native";
import { EjectButton } from "@/app/_parts/eject";
import { ScheduleDialog } from "@/app/_parts/schedule/dialog";
import { useRead } from "@/components/data/use-read";
import { PagedTable } from "@/components/table/paged-table";
import type { Column } from "@/components/table/table";
import { useListing } from "@/components/table/use-listing";
import { DialogButton } from "@/components/ui/dialog-host";
import { PageHeader } from "@/components/ui/page-header";
import { Panel } from "@/components/ui/panel";
import { Badge } from "@/components/ui/tone";
import { NameLink } from "@/components/ui/values";
import { counted, formatBytes, formatSeconds } from "@/server/catalog/reads/format";
import type { NativeView } from "@/server/catalog/reads/native-views";
import { AdoptDialog } from "./adopt-dialog";

/** Each poll plans the query of every view on the page. */
const POLL_MS = 10_000;

function Name({ name, viewId, owner, reads, readBy }: NativeView): ReactNode {
  return (
    <>
      {viewId === null ? (
        <span className="font-medium">{name}</span>
      ) : (
        <NameLink href={`/views/${viewId}`} name={name} />
      )}
      <span className="block text-muted text-xs">
        Owned by {owner}.{reads.length > 0 && ` Reads ${reads.join(", ")}.`}
        {readBy.length > 0 && ` Read by ${readBy.join(", ")}.`}
      </span>
    </>
  );
}

function Size({ estimatedBytes, estimatedRows, isPopulated }: NativeView): ReactNode {
  if (!isPopulated) return <span className="text-muted">Not populated</span>;
  return (
    <>
      {formatBytes(estimatedBytes)}
      {estimatedRows !== null && (
        <span className="block text-muted text-xs">about {counted(estimatedRows, "row")}</span>
      )}
    </>
  );
}

function Prospect({ isAdopted, fast, reason }: NativeView): ReactNode {
  if (isAdopted) return <Badge tone="good">Adopted</Badge>;
  return (
    <>
      <Badge tone={fast ? "good" : "neutral"}>
        {fast ? "Could refresh fast" : fast === null ? "Unknown" : "Complete only"}
      </Badge>
      <span className="block text-muted text-xs first-letter:uppercase">{reason}</span>
    </>
  );
}

function scheduleNote({ blocksReadersBecause }: NativeView): string {
  const readers = blocksReadersBecause
    ? `Its readers wait meanwhile, because ${blocksReadersBecause}.`
    : "It runs concurrently, so its readers do not wait.";
  return `Tidemark runs REFRESH MATERIALIZED VIEW and keeps a history. ${readers}`;
}

function Actions(view: NativeView): ReactNode {
  const { name, viewId, isAdopted, fast, schedule } = view;
  return (
    <span className="inline-flex gap-2">
      <DialogButton
        needs="operator"
        aria-label={`Schedule ${name}`}
        dialog={(close) => (
          <ScheduleDialog
            view={name}
            current={schedule ?? {}}
            action={scheduleNativeAction}
            description={scheduleNote(view)}
            onClose={close}
          />
        )}
      >
        Schedule…
      </DialogButton>
      {isAdopted && viewId !== null && <EjectButton view={{ id: viewId, name }} />}
      {!isAdopted && fast !== false && (
        <DialogButton
          needs="admin"
          variant="primary"
          aria-label={`Adopt ${name}`}
          dialog={(close) => <AdoptDialog view={name} onClose={close} />}
        >
          Adopt…
        </DialogButton>
      )}
    </span>
  );
}

const COLUMNS: Column<NativeView>[] = [
  { title: "View", kind: "prose", cell: Name },
  { title: "Size", kind: "number", cell: Size },
  { title: "With Tidemark", kind: "prose", cell: Prospect },
  {
    title: "Schedule",
    cell: ({ schedule }) =>
      schedule?.cron ??
      (schedule?.targetSeconds ? (
        `target ${formatSeconds(schedule.targetSeconds)}`
      ) : (
        <span className="text-muted">None</span>
      )),
  },
  { title: "Actions", kind: "buttons", cell: Actions },
];

export function NativeViews(): ReactNode {
  const { input, tools, setPage } = useListing({ largest: "Largest first", name: "By name" });
  return (
    <>
      <PageHeader
        title="Native views"
        note="PostgreSQL's own materialized views. Schedule one as it is, or adopt it so that it is refreshed from changes alone."
      />
      <Panel title="Materialized views" note="Listing them changes nothing." tools={tools}>
        <PagedTable
          label="Native materialized views"
          reading={useRead("native-views", input, POLL_MS)}
          columns={COLUMNS}
          keyOf={({ name }) => name}
          onPage={setPage}
          empty={input.search ? "None matches." : "This database has none."}
        />
      </Panel>
    </>
  );
}
