import { type ReactNode, useState } from "react";
import { verifyEveryAction } from "@/app/_actions/alerts";
import { useAction } from "@/components/data/use-action";
import { useRead } from "@/components/data/use-read";
import { PagedTable } from "@/components/table/paged-table";
import type { Column } from "@/components/table/table";
import { usePage } from "@/components/table/use-listing";
import { DialogForm } from "@/components/ui/dialog-form";
import { DialogButton } from "@/components/ui/dialog-host";
import { Modal } from "@/components/ui/modal";
import { Panel } from "@/components/ui/panel";
import { Badge } from "@/components/ui/tone";
import { Moment, NameLink } from "@/components/ui/values";
import { formatSeconds } from "@/server/catalog/reads/format";
import type { VerificationRow } from "@/server/monitoring/verify/read";
import { TextField } from "./text-field";

function ScheduleDialog({ row, onClose }: { row?: VerificationRow; onClose(): void }): ReactNode {
  const [view, setView] = useState(row?.name ?? "");
  const [every, setEvery] = useState(row?.every ?? "1 day");
  const save = useAction(verifyEveryAction, { onDone: onClose });
  return (
    <Modal
      title="Verify on a schedule"
      description="Each verification runs the view's whole query."
      onClose={onClose}
    >
      <DialogForm verb="Save" state={save} onSubmit={() => save.run({ view, every })} onClose={onClose}>
        <TextField label="View" help="Spelled as in SQL." value={view} onChange={setView} />
        <TextField label="Every" help="Such as 6h or 7 days, or off." value={every} onChange={setEvery} />
      </DialogForm>
    </Modal>
  );
}

const OUTCOMES = {
  equal: <Badge tone="good">Equal</Badge>,
  different: <Badge tone="bad">Differs</Badge>,
  skipped: <Badge tone="warn">Skipped</Badge>,
  failed: <Badge tone="bad">Failed</Badge>,
  none: <Badge tone="neutral">Not yet</Badge>,
};

const COLUMNS: Column<VerificationRow>[] = [
  { title: "View", cell: ({ id, name }) => <NameLink href={`/views/${id}`} name={name} /> },
  { title: "Every", cell: ({ everySeconds }) => formatSeconds(everySeconds) },
  {
    title: "Outcome",
    cell: ({ outcome, differsSince }) => OUTCOMES[differsSince ? "different" : (outcome ?? "none")],
  },
  { title: "Last attempt", cell: ({ attemptedAt }) => attemptedAt && <Moment at={attemptedAt} /> },
  { title: "Detail", kind: "prose", cell: ({ detail }) => detail },
  {
    title: "Actions",
    kind: "buttons",
    cell: (row) => (
      <DialogButton
        needs="operator"
        aria-label={`Change how often ${row.name} is verified`}
        dialog={(close) => <ScheduleDialog row={row} onClose={close} />}
      >
        Change
      </DialogButton>
    ),
  },
];

export function Verifications(): ReactNode {
  const [page, setPage] = usePage("verify-page");
  return (
    <Panel
      title="Scheduled verification"
      note="These views are compared with their queries, one at a time. A difference is an alert."
      tools={
        <DialogButton needs="operator" dialog={(close) => <ScheduleDialog onClose={close} />}>
          Add a view
        </DialogButton>
      }
    >
      <PagedTable
        label="Verifications"
        reading={useRead("verifications", { page })}
        columns={COLUMNS}
        keyOf={({ id }) => id}
        onPage={setPage}
        empty="No view is verified on a schedule."
      />
    </Panel>
  );
}
