import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { adoptAction, previewAdoptionAction } from "@/app/_actions/native";
import { usePublicationConsent } from "@/app/_parts/publication-consent";
import { toastProblem, useAction } from "@/components/data/use-action";
import { Choice } from "@/components/ui/choice";
import { DialogForm } from "@/components/ui/dialog-form";
import { ItemList } from "@/components/ui/item-list";
import { Modal } from "@/components/ui/modal";
import { Notice } from "@/components/ui/tone";
import type { AdoptionPlan } from "@/server/native/adopt/plan";
import { callLine, dependentLine } from "@/server/native/wording";

const WAYS = { keep: "Keep REFRESH working", replace: "Replace it" };

const MEANINGS = {
  keep: "It stays a materialized view. REFRESH MATERIALIZED VIEW then copies a maintained result instead of running the query.",
  replace:
    "A Tidemark view takes its name, and REFRESH MATERIALIZED VIEW fails on it. Calls of that must change or go.",
};

function DryRun({ replace, explanation, indexes, dependents, calls, notSearched }: AdoptionPlan): ReactNode {
  return (
    <>
      <Notice tone="good" title="The dry run passed, and changed nothing.">
        Its indexes, grants, owner, comments and dependent views will be kept.
      </Notice>
      <ItemList title="Tables that are logged" items={explanation.tables} />
      <ItemList title="Indexes kept" items={indexes} />
      <ItemList title="Dependents" items={dependents.map(dependentLine)} />
      <ItemList title="Indexes that would make its refreshes faster" items={explanation.indexes} />
      {replace && (
        <Notice
          tone="warn"
          title={
            calls.length > 0
              ? "These calls must change to tidemark.refresh(), or go:"
              : "No call of REFRESH was found."
          }
        >
          {[
            ...calls.map(callLine),
            `Not searched: ${[...notSearched, "your application's code"].join(", ")}.`,
          ].join("\n")}
        </Notice>
      )}
    </>
  );
}

/** Adopts only in the way whose dry run is on show. */
export function AdoptDialog({ view, onClose }: { view: string; onClose(): void }): ReactNode {
  const [way, setWay] = useState<keyof typeof WAYS>("keep");
  const dryRun = useAction(previewAdoptionAction);
  const adopt = useAction(adoptAction, {
    onDone({ name, refreshProblem }) {
      toast.success(`Adopted ${name}.`);
      if (refreshProblem)
        toastProblem({
          ...refreshProblem,
          message: `${name} still needs a refresh. ${refreshProblem.message}`,
        });
      onClose();
    },
  });
  const [allowPublication, consent] = usePublicationConsent(dryRun.problem);
  const replace = way === "replace";
  const plan = dryRun.data?.replace === replace ? dryRun.data : undefined;
  return (
    <Modal
      title={`Adopt ${view}`}
      description="The new view is built alongside and swapped in. Eject gives it back."
      onClose={onClose}
    >
      <DialogForm
        verb={plan ? "Adopt" : "Dry run"}
        isHarmful={plan?.replace}
        state={{ isPending: dryRun.isPending || adopt.isPending, problem: dryRun.problem ?? adopt.problem }}
        onSubmit={() => (plan ? adopt : dryRun).run({ view, replace, allowPublication })}
        onClose={onClose}
      >
        <div>
          <Choice<typeof way> label="How" options={WAYS} value={way} onChange={setWay} />
          <p className="mt-2">{MEANINGS[way]}</p>
        </div>
        {plan && <DryRun {...plan} />}
        {consent}
      </DialogForm>
    </Modal>
  );
}
