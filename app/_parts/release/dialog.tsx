import { type ReactNode, type SyntheticEvent, useState } from "react";
import { toast } from "sonner";
import { previewReleaseAction, releaseAction } from "@/app/_actions/release";
import { useAction } from "@/components/data/use-action";
import { useAnswer } from "@/components/data/use-answer";
import { Button } from "@/components/ui/button";
import { Field, VERBATIM } from "@/components/ui/field";
import { Modal } from "@/components/ui/modal";
import { Loaded } from "@/components/ui/panel";
import { Notice, ProblemNotice } from "@/components/ui/tone";
import { ReleaseEffect } from "./effect";

export interface ReleaseProps {
  view: string;
  onReleased?(): void;
}

export function ReleaseDialog({ view, onReleased, onClose }: ReleaseProps & { onClose(): void }): ReactNode {
  const preview = useAnswer(previewReleaseAction, { view }, ["release", view]);
  const [typedName, setTypedName] = useState("");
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
  const isConfirmed = typedName.trim() === held?.name;

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    if (held && isConfirmed) release.run({ viewId: held.viewId, typedName });
  }

  return (
    <Modal
      wide
      title={`Release ${view}`}
      description="The view gives up its hold on its logs. It keeps its rows and stays readable, and other views stay fast."
      onClose={onClose}
    >
      <form onSubmit={submit} className="flex flex-col gap-4">
        <Loaded reading={preview}>
          {() =>
            held ? (
              <div className="flex flex-col gap-4">
                <ReleaseEffect of={held} />
                <Field
                  label="Type the view's name to confirm"
                  help={<code className="wrap-anywhere whitespace-pre-wrap">{held.name}</code>}
                >
                  {(field) => (
                    <input
                      {...field}
                      {...VERBATIM}
                      value={typedName}
                      onChange={(event) => setTypedName(event.target.value)}
                    />
                  )}
                </Field>
              </div>
            ) : (
              <Notice tone="neutral" title={`${view} holds no log, so there is nothing to release.`} />
            )
          }
        </Loaded>
        <ProblemNotice problem={release.problem} />
        <div className="flex justify-end gap-2">
          <Button onClick={onClose}>Cancel</Button>
          {held && (
            <Button type="submit" variant="danger" disabled={!isConfirmed} busy={release.isPending}>
              Release
            </Button>
          )}
        </div>
      </form>
    </Modal>
  );
}
