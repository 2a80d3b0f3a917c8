import type { ReactNode } from "react";
import { toast } from "sonner";
import { dropAction, previewDropAction } from "@/app/_actions/views";
import { useTypedName } from "@/app/_parts/typed-name";
import { useAction } from "@/components/data/use-action";
import { useAnswer } from "@/components/data/use-answer";
import { DialogForm } from "@/components/ui/dialog-form";
import { Modal } from "@/components/ui/modal";
import { Loaded } from "@/components/ui/panel";
import { Notice } from "@/components/ui/tone";
import type { ViewRow } from "@/server/catalog/reads/views";

interface DropProps {
  view: Pick<ViewRow, "id" | "name" | "kind">;
  onDropped(): void;
  onClose(): void;
}

export function DropDialog({ view, onDropped, onClose }: DropProps): ReactNode {
  const isNative = view.kind === "native";
  const verb = isNative ? "Stop managing" : "Drop";
  const preview = useAnswer(previewDropAction, { view: view.name }, ["drop", view.id]);
  const { typedName, isConfirmed, field } = useTypedName(view.name);
  const drop = useAction(dropAction, {
    onDone({ name }) {
      toast.success(isNative ? `Tidemark no longer manages ${name}.` : `Dropped ${name}.`);
      onClose();
      onDropped();
    },
  });
  return (
    <Modal
      title={`${verb} ${view.name}`}
      description={
        isNative
          ? "It loses its schedule and refresh history. The materialized view itself stays."
          : "Its rows, indexes, grants and refresh history go, and queries that read it will fail. Its tables keep their rows."
      }
      onClose={onClose}
    >
      <DialogForm
        verb={verb}
        isHarmful
        isReady={isConfirmed && preview.data !== undefined}
        state={drop}
        onSubmit={() => drop.run({ viewId: view.id, typedName })}
        onClose={onClose}
      >
        <Loaded reading={preview}>
          {({ droppedLogs }) =>
            droppedLogs.length > 0 ? (
              <Notice
                tone="warn"
                title="These tables lose their logs and triggers, which no other view reads:"
              >
                {droppedLogs.join("\n")}
              </Notice>
            ) : (
              <Notice tone="neutral" title="No log goes with it." />
            )
          }
        </Loaded>
        {field}
      </DialogForm>
    </Modal>
  );
}
