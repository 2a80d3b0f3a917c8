import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { scheduleAction } from "@/app/_actions/scheduler";
import type { Action } from "@/components/data/job";
import { useAction } from "@/components/data/use-action";
import { DialogForm } from "@/components/ui/dialog-form";
import { Modal } from "@/components/ui/modal";
import type { Schedule } from "@/server/views/schedule/schedule";
import { draftOf, ScheduleFields, scheduleOf } from "./fields";

interface ScheduleDialogProps {
  view: string;
  current: Schedule;
  description: string;
  /** For a view that Tidemark may not know yet. */
  action?: Action<Schedule & { view: string; timeZone?: string }, unknown>;
  onClose(): void;
}

export function ScheduleDialog({
  view,
  current,
  description,
  action = scheduleAction,
  onClose,
}: ScheduleDialogProps): ReactNode {
  const [draft, setDraft] = useState(draftOf(current));
  const save = useAction(action, {
    onDone() {
      toast.success(`Saved the schedule of ${view}.`);
      onClose();
    },
  });
  return (
    <Modal title={`Schedule ${view}`} description={description} onClose={onClose}>
      <DialogForm
        verb="Save"
        state={save}
        onSubmit={() => save.run({ view, ...scheduleOf(draft) })}
        onClose={onClose}
      >
        <ScheduleFields draft={draft} onChange={setDraft} />
      </DialogForm>
    </Modal>
  );
}
