import type { ReactNode } from "react";
import { DialogButton } from "@/components/ui/dialog-host";
import { ReleaseDialog, type ReleaseProps } from "./dialog";

export function ReleaseButton(props: ReleaseProps): ReactNode {
  return (
    <DialogButton
      needs="admin"
      aria-label={`Release ${props.view}`}
      dialog={(close) => <ReleaseDialog {...props} onClose={close} />}
    >
      Release…
    </DialogButton>
  );
}
