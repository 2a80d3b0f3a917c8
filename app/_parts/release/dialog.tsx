import type { ReactNode } from "react";
import { toast } from "sonner";
import { previewReleaseAction, releaseAction } from "@/app/_actions/release";
import { useAction } from "@/components/data/use-action";
import { useAnswer } from "@/components/data/use-answer";
import { DialogForm } from "@/components/ui/dialog-form";
import { Modal } from "@/components/ui/modal";
import { Loaded } from "@/components/ui/panel";
import { Notice } from "@/components/ui/tone";
import { useTypedName } from "../typed-name";
import { ReleaseEffect } from "./effect";

export interface ReleaseProps {
  view: string;
  onReleased?(): void;
}

export function ReleaseDialog({ view, onReleased, onClose }: ReleaseProps & { onClose(): void }): ReactNode {
  const preview = useAnswer(previewReleaseAction, { view }, ["release", view]);
  const release = useAction(releaseAction, {
    onDone(wasHolding) {
      if (wasHolding)
        toast.success(`Released ${view}.`, { description: "The space returns with the next purge." });
      else toast.info(`${view} no longer holds a log, so nothing was changed.`);
      onReleased?.();
      onClose();
    },
  });
  const held = preview.data?.logs.length ? preview.data : undefined;
  const { typedName, isConfirmed, field } = useTypedName(held?.name);
  return (
    <Modal
      wide
      title={`Release ${view}`}
      description="The view gives up its hold on its logs. It keeps its rows and stays readable, and other views stay fast."
      onClose={onClose}
    >
      <DialogForm
        verb={held && "Release"}
        isHarmful
        isReady={isConfirmed}
        state={release}
        onSubmit={() => held && release.run({ viewId: held.viewId, typedName })}
        onClose={onClose}
      >
        <Loaded reading={preview}>
          {() =>
            held ? (
              <div className="flex flex-col gap-4">
                <ReleaseEffect of={held} />
                {field}
              </div>
            ) : (
              <Notice tone="neutral" title={`${view} holds no log, so there is nothing to release.`} />
            )
          }
        </Loaded>
      </DialogForm>
    </Modal>
  );
}
