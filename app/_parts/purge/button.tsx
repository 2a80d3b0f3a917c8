import type { ReactNode } from "react";
import { DialogButton } from "@/components/ui/dialog-host";
import { PurgeDialog, type PurgeSubject } from "./dialog";

export function PurgeButton({ log }: { log: PurgeSubject }): ReactNode {
  return (
    <DialogButton
      needs="operator"
      aria-label={`Purge the log of ${log.table}`}
      dialog={(close) => <PurgeDialog log={log} onClose={close} />}
    >
      Purge…
    </DialogButton>
  );
}
