import type { ReactNode } from "react";
import { toast } from "sonner";
import { useAction } from "@/components/data/use-action";
import { useAnswer } from "@/components/data/use-answer";
import { DialogForm } from "@/components/ui/dialog-form";
import { DialogButton } from "@/components/ui/dialog-host";
import { ItemList } from "@/components/ui/item-list";
import { Modal } from "@/components/ui/modal";
import { Loaded } from "@/components/ui/panel";
import { Notice } from "@/components/ui/tone";
import { dependentLine } from "@/server/native/wording";
import { ejectAction, previewEjectionAction } from "../_actions/native";
import { useTypedName } from "./typed-name";

interface EjectProps {
  view: { id: number; name: string };
  onEjected?(): void;
}

function EjectDialog({ view, onEjected, onClose }: EjectProps & { onClose(): void }): ReactNode {
  const preview = useAnswer(previewEjectionAction, { view: view.name }, ["eject", view.id]);
  const { typedName, isConfirmed, field } = useTypedName(view.name);
  const eject = useAction(ejectAction, {
    onDone({ name }) {
      toast.success(`${name} is a native materialized view of its query.`);
      onClose();
      onEjected?.();
    },
  });
  return (
    <Modal
      title={`Eject ${view.name}`}
      description="It becomes a native materialized view of its query, built alongside and swapped in. It loses its refresh history."
      onClose={onClose}
    >
      <DialogForm
        verb="Eject"
        isHarmful
        isReady={isConfirmed && preview.data !== undefined}
        state={eject}
        onSubmit={() => eject.run({ viewId: view.id, typedName })}
        onClose={onClose}
      >
        <Loaded reading={preview}>
          {({ needsRefreshing, dependents, notKept }) => (
            <div className="flex flex-col gap-4">
              <Notice
                tone={needsRefreshing ? "warn" : "neutral"}
                title={
                  needsRefreshing
                    ? "It then changes only with REFRESH MATERIALIZED VIEW."
                    : "Each REFRESH then runs the whole query again."
                }
              />
              <ItemList title="Dependents" items={dependents.map(dependentLine)} />
              <ItemList title="Cannot be kept" items={notKept} />
            </div>
          )}
        </Loaded>
        {field}
      </DialogForm>
    </Modal>
  );
}

export function EjectButton(props: EjectProps): ReactNode {
  return (
    <DialogButton
      needs="admin"
      aria-label={`Eject ${props.view.name}`}
      dialog={(close) => <EjectDialog {...props} onClose={close} />}
    >
      Eject…
    </DialogButton>
  );
}
