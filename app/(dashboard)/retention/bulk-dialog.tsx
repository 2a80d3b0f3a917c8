import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { previewBulkRetentionAction, setBulkRetentionAction } from "@/app/_actions/retention";
import { useAction } from "@/components/data/use-action";
import { DialogForm } from "@/components/ui/dialog-form";
import { Field, VERBATIM } from "@/components/ui/field";
import { Modal } from "@/components/ui/modal";
import { Notice } from "@/components/ui/tone";
import { counted, formatCount, formatRetention } from "@/server/catalog/reads/format";
import type { BulkPreview, ViewSelection } from "@/server/views/retention/bulk";

interface BulkDialogProps {
  selection: ViewSelection;
  count: number;
  onSaved(): void;
  onClose(): void;
}

const PERIODS_NAMED = 6;

function Effect({ views, records }: BulkPreview): ReactNode {
  const periods = [...new Set(views.map(({ seen }) => seen))].map((period) => {
    const count = formatCount(views.filter(({ seen }) => seen === period).length);
    return `${period === null ? "the default" : formatRetention(period).toLowerCase()} (${count})`;
  });
  return (
    <Notice
      tone={records > 0 ? "warn" : "neutral"}
      title={
        records > 0
          ? `${counted(records, "refresh record")} will go at the next statistics round.`
          : "No refresh record will go now."
      }
    >
      {views.length > 0 &&
        `This replaces ${periods.slice(0, PERIODS_NAMED).join(", ")}${periods.length > PERIODS_NAMED ? " and others" : ""}.`}
    </Notice>
  );
}

/** Always asks, since the views may be on pages that the DBA has not seen. */
export function BulkDialog({ selection, count, onSaved, onClose }: BulkDialogProps): ReactNode {
  const [period, setPeriod] = useState("");
  const preview = useAction(previewBulkRetentionAction);
  const save = useAction(setBulkRetentionAction, {
    onDone(saved) {
      toast.success(`Saved the retention period of ${counted(saved, "view")}.`);
      onSaved();
      onClose();
    },
    onProblem: preview.reset,
  });
  const shown = preview.data;

  function submit(): void {
    save.reset();
    if (shown) save.run({ views: shown.views, period });
    else preview.run({ selection, period });
  }

  function retype(text: string): void {
    setPeriod(text);
    preview.reset();
  }

  return (
    <Modal
      title={`Edit the retention period of ${counted(count, "view")}`}
      description="Retention governs refresh history, not log size."
      onClose={onClose}
    >
      <DialogForm
        verb={shown ? `Save for ${counted(shown.views.length, "view")}` : "Review"}
        isHarmful={!!shown?.records}
        state={{ isPending: preview.isPending || save.isPending, problem: preview.problem ?? save.problem }}
        onSubmit={submit}
        onClose={onClose}
      >
        <Field
          label="New period"
          help="Days of refresh history, “never” to keep it all, or “default” to inherit."
        >
          {(field) => (
            <input {...field} {...VERBATIM} value={period} onChange={(event) => retype(event.target.value)} />
          )}
        </Field>
        {shown && <Effect {...shown} />}
      </DialogForm>
    </Modal>
  );
}
