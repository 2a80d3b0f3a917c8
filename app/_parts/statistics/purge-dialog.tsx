import { type ReactNode, type SyntheticEvent, useState } from "react";
import { toast } from "sonner";
import { previewHistoryPurgeAction, purgeHistoryAction } from "@/app/_actions/statistics";
import { useAction } from "@/components/data/use-action";
import { LongTable } from "@/components/table/paged-table";
import type { Column } from "@/components/table/table";
import { Button } from "@/components/ui/button";
import { Field, VERBATIM } from "@/components/ui/field";
import { Modal } from "@/components/ui/modal";
import { ProblemNotice } from "@/components/ui/tone";
import { exactTime } from "@/components/ui/values";
import { counted, formatCount } from "@/server/catalog/reads/format";
import type { HistoryPurge } from "@/server/views/statistics/purge";

const COLUMNS: Column<HistoryPurge["views"][number]>[] = [
  { title: "View", kind: "prose", cell: ({ name }) => <span className="font-medium">{name}</span> },
  { title: "Will go", kind: "number", cell: ({ toGo }) => formatCount(toGo) },
  { title: "Will stay", kind: "number", cell: ({ toStay }) => formatCount(toStay) },
];

export function HistoryPurgeDialog({ view, onClose }: { view?: string; onClose(): void }): ReactNode {
  const [olderThan, setOlderThan] = useState("");
  const preview = useAction(previewHistoryPurgeAction);
  const purge = useAction(purgeHistoryAction, {
    onDone(records) {
      toast.success(`Deleted ${counted(records, "refresh record")}.`);
      onClose();
    },
  });
  const shown = preview.data;

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    preview.run({ view, olderThan });
  }

  function retype(text: string): void {
    setOlderThan(text);
    preview.reset();
    purge.reset();
  }

  return (
    <Modal
      title={`Purge the statistics of ${view ?? "every view"}`}
      description="Only refresh records are deleted. Views and logs are not touched."
      onClose={onClose}
    >
      <form onSubmit={submit}>
        <Field label="Older than" help="Such as 7 days or 12h. A bare number is days, and 0 is every record.">
          {(field) => (
            <div className="flex gap-2">
              <input
                {...field}
                {...VERBATIM}
                aria-invalid={preview.problem !== undefined}
                readOnly={purge.isPending}
                value={olderThan}
                onChange={(event) => retype(event.target.value)}
                className="input w-0 flex-1"
              />
              <Button type="submit" busy={preview.isPending}>
                Preview
              </Button>
            </div>
          )}
        </Field>
      </form>
      {shown && (
        <div className="rounded-md border border-line">
          <p role="status" className="border-line border-b px-4 py-2 text-muted text-xs">
            Records from before {exactTime(shown.cutoff)}
          </p>
          <LongTable
            label="Records"
            rows={shown.views}
            columns={COLUMNS}
            keyOf={({ id }) => id}
            empty="No refresh record is that old."
          />
        </div>
      )}
      <ProblemNotice problem={preview.problem ?? purge.problem} />
      <div className="flex flex-wrap justify-end gap-2">
        <Button onClick={onClose}>{purge.isPending ? "Close" : "Keep the records"}</Button>
        {shown && shown.toGo > 0 && (
          <Button variant="danger" busy={purge.isPending} onClick={() => purge.run(shown)}>
            Delete {counted(shown.toGo, "refresh record")}
          </Button>
        )}
      </div>
    </Modal>
  );
}
