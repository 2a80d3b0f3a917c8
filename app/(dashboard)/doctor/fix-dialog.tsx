import type { ReactNode } from "react";
import { toast } from "sonner";
import { repairAction } from "@/app/_actions/doctor";
import { toastProblem, useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { Modal } from "@/components/ui/modal";
import { ProblemNotice } from "@/components/ui/tone";
import { counted } from "@/server/catalog/reads/format";
import { findingKey, type Repairable } from "./finding";

export function FixDialog({ findings, onClose }: { findings: Repairable[]; onClose(): void }): ReactNode {
  const fix = useAction(repairAction, {
    // A repair may wait for a lock until after the dialog is closed, so its outcome is a toast.
    onDone({ fixed, failed }) {
      if (fixed.length > 0) toast.success(`Fixed ${counted(fixed.length, "problem")}.`);
      for (const { subject, error } of failed)
        toastProblem({ ...error, message: `${subject} was not fixed. ${error.message}` });
      onClose();
    },
  });
  const title = `Fix ${counted(findings.length, "problem")}`;
  return (
    <Modal
      title={title}
      description="A fix cannot be undone. Each is checked again first, and is recorded in tidemark.audit."
      onClose={onClose}
    >
      <ul className="divide-y divide-line rounded-md border border-line">
        {findings.map((finding) => (
          <li key={findingKey(finding)} className="wrap-anywhere px-3 py-2">
            <p className="text-muted">{finding.message}</p>
            <p className="font-medium">{finding.repair}</p>
          </li>
        ))}
      </ul>
      <ProblemNotice problem={fix.problem} />
      <div className="flex items-center justify-end gap-2">
        <p role="status" className="mr-auto text-muted">
          {fix.isPending && "Fixing. It goes on if you close this."}
        </p>
        <Button onClick={onClose}>{fix.isPending ? "Close" : "Cancel"}</Button>
        <Button variant="danger" busy={fix.isPending} onClick={() => fix.run(findings)}>
          {title}
        </Button>
      </div>
    </Modal>
  );
}
