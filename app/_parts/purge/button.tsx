import { createContext, type ReactNode, use, useState } from "react";
import { Button } from "@/components/ui/button";
import { PurgeDialog, type PurgeSubject } from "./dialog";

const OpenPurge = createContext<(log: PurgeSubject) => void>(() => undefined);

/** The dialog lives above the lists, so it stays open when the row that opened it goes. */
export function PurgeDialogHost({ children }: { children: ReactNode }): ReactNode {
  const [log, setLog] = useState<PurgeSubject>();
  return (
    <OpenPurge value={setLog}>
      {children}
      {log && <PurgeDialog log={log} onClose={() => setLog(undefined)} />}
    </OpenPurge>
  );
}

export function PurgeButton({ log }: { log: PurgeSubject }): ReactNode {
  const open = use(OpenPurge);
  return (
    <Button aria-label={`Purge the log of ${log.table}`} onClick={() => open(log)}>
      Purge…
    </Button>
  );
}
