import type { ReactNode } from "react";
import { toast } from "sonner";
import { useAction } from "@/components/data/use-action";
import { DialogForm } from "@/components/ui/dialog-form";
import { DialogButton } from "@/components/ui/dialog-host";
import { Modal } from "@/components/ui/modal";
import { Notice } from "@/components/ui/tone";
import { counted } from "@/server/catalog/reads/format";
import { resumeCaptureAction, stopCaptureAction } from "../_actions/capture";
import { ActionButton } from "./action-button";
import { useTypedName } from "./typed-name";

interface StopProps {
  table: string;
  readers: number;
}

function StopDialog({ table, readers, onClose }: StopProps & { onClose(): void }): ReactNode {
  const { isConfirmed, field } = useTypedName(table, "table");
  const stop = useAction(stopCaptureAction, {
    onDone() {
      toast.success(`Stopped capture of ${table}.`);
      onClose();
    },
  });
  return (
    <Modal
      title={`Stop capture of ${table}`}
      description="For an emergency. Writes to the table are no longer logged, at once and without a lock on it."
      onClose={onClose}
    >
      <DialogForm
        verb="Stop capture"
        isHarmful
        isReady={isConfirmed}
        state={stop}
        onSubmit={() => stop.run({ table })}
        onClose={onClose}
      >
        <Notice
          tone="warn"
          title={`${counted(readers, "view")} will need a complete refresh after you resume.`}
        >
          Real-time views run their query meanwhile.
        </Notice>
        {field}
      </DialogForm>
    </Modal>
  );
}

export function StopCaptureButton(props: StopProps): ReactNode {
  return (
    <DialogButton needs="admin" dialog={(close) => <StopDialog {...props} onClose={close} />}>
      Stop capture…
    </DialogButton>
  );
}

export function ResumeCaptureButton({ table }: { table: string }): ReactNode {
  return (
    <ActionButton
      needs="admin"
      variant="primary"
      aria-label={`Resume capture of ${table}`}
      action={resumeCaptureAction}
      input={{ table }}
      said={() => `Resumed capture of ${table}. The next refresh of its views is complete.`}
    >
      Resume capture
    </ActionButton>
  );
}
