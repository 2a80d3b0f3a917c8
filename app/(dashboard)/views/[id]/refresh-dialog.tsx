import type { ReactNode } from "react";
import { useRead } from "@/components/data/use-read";
import { type Column, Table } from "@/components/table/table";
import { Button } from "@/components/ui/button";
import { Fact, Facts } from "@/components/ui/facts";
import { Modal } from "@/components/ui/modal";
import { Loaded } from "@/components/ui/panel";
import { Notice } from "@/components/ui/tone";
import { exactTime, Value } from "@/components/ui/values";
import { counted, formatCount, formatMs } from "@/server/catalog/reads/format";
import type { RefreshRecord } from "@/server/catalog/reads/refresh-history";
import type { RefreshDetails, RefreshStatement, TableChanges } from "@/server/views/statistics/details";

const CHANGE_COLUMNS: Column<TableChanges>[] = [
  { title: "Table", kind: "prose", cell: ({ table }) => <span className="font-medium">{table}</span> },
  { title: "Inserts", kind: "number", cell: ({ inserts }) => formatCount(inserts) },
  { title: "Updates", kind: "number", cell: ({ updates }) => formatCount(updates) },
  { title: "Deletes", kind: "number", cell: ({ deletes }) => formatCount(deletes) },
  { title: "Log rows", kind: "number", cell: ({ logRows }) => formatCount(logRows) },
  { title: "Condensed", kind: "number", cell: ({ condensedRows }) => <Value of={condensedRows} /> },
];

function Statement({ statement, durationMs, rows, plan }: RefreshStatement): ReactNode {
  return (
    <li className="px-4 py-2">
      <p className="flex flex-wrap justify-between gap-x-4">
        <span className="wrap-anywhere font-medium">{statement}</span>
        <span className="text-muted tabular-nums">
          {formatMs(durationMs)}
          {rows !== null && `, ${counted(rows, "row")}`}
        </span>
      </p>
      {plan && (
        <details>
          <summary className="link w-fit cursor-pointer text-xs">Plan</summary>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a wrapped plan loses its tree, so the keyboard must scroll it */}
          <pre tabIndex={0} className="mt-2 overflow-x-auto rounded-md bg-raised p-3 text-xs leading-relaxed">
            {plan}
          </pre>
        </details>
      )}
    </li>
  );
}

function Details({ changes, statements }: RefreshDetails): ReactNode {
  return (
    <div className="flex flex-col gap-4">
      {changes.length > 0 && (
        <div className="rounded-md border border-line">
          <Table label="Changes" rows={changes} columns={CHANGE_COLUMNS} keyOf={({ table }) => table} />
        </div>
      )}
      {statements.length > 0 ? (
        <ol aria-label="Statements" className="divide-y divide-line rounded-md border border-line">
          {statements.map((statement, step) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a record never changes, and statements may repeat
            <Statement key={step} {...statement} />
          ))}
        </ol>
      ) : (
        <p className="text-muted">
          No statement is on record. Only the advanced collection level keeps them.
        </p>
      )}
    </div>
  );
}

export function RefreshDialog({ record, onClose }: { record: RefreshRecord; onClose(): void }): ReactNode {
  const {
    id,
    startedAt,
    method,
    success,
    reason,
    durationMs,
    previousScn,
    refreshScn,
    rowsAdded,
    rowsRemoved,
  } = record;
  const reading = useRead("refresh", { id });
  const kind = method === "fast" ? "Fast" : "Complete";
  return (
    <Modal
      wide
      title={`${success ? kind : "Failed"} refresh`}
      description={`Started ${exactTime(startedAt)}.`}
      onClose={onClose}
    >
      {reason && (
        <Notice tone={success ? "neutral" : "bad"} title={success ? "Why it was complete" : "Why it failed"}>
          {reason}
        </Notice>
      )}
      {success && (
        <>
          <div className="rounded-md border border-line">
            <Facts>
              <Fact label="Took">
                <Value of={durationMs} format={formatMs} />
              </Fact>
              <Fact label="SCN" note={previousScn !== null && `From ${previousScn}`}>
                <Value of={refreshScn} format={String} />
              </Fact>
              <Fact label="Rows added">
                <Value of={rowsAdded} />
              </Fact>
              <Fact label="Rows removed">
                <Value of={rowsRemoved} />
              </Fact>
            </Facts>
          </div>
          <Loaded reading={reading}>{Details}</Loaded>
        </>
      )}
      <Button onClick={onClose} className="self-end">
        Close
      </Button>
    </Modal>
  );
}
