import type { ReactNode } from "react";
import { EjectButton } from "@/app/_parts/eject";
import { DialogButton } from "@/components/ui/dialog-host";
import { useNavigate } from "@/components/ui/link";
import type { ViewDetail } from "@/server/catalog/reads/view-detail";
import { DropDialog } from "./drop-dialog";

export function RemovalButtons({ view }: { view: ViewDetail }): ReactNode {
  const navigate = useNavigate();
  // A view that serves an adopted one goes only with it.
  if (view.serves) return null;
  return (
    <>
      {view.isIntact && view.kind !== "native" && (
        <EjectButton view={view} onEjected={() => navigate("/native")} />
      )}
      <DialogButton
        needs="admin"
        dialog={(close) => <DropDialog view={view} onDropped={() => navigate("/views")} onClose={close} />}
      >
        {view.kind === "native" ? "Stop managing…" : "Drop…"}
      </DialogButton>
    </>
  );
}
