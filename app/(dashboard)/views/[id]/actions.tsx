import type { ReactNode } from "react";
import { RefreshButton } from "@/app/_parts/refresh-button";
import { RefreshNestedButton } from "@/app/_parts/refresh-many";
import { ReleaseButton } from "@/app/_parts/release/button";
import { PauseButton } from "@/app/_parts/schedule/buttons";
import { DialogButton } from "@/components/ui/dialog-host";
import { refusesFast } from "@/server/catalog/reads/verdict-sentences";
import type { ViewDetail } from "@/server/catalog/reads/view-detail";
import { VerifyDialog } from "./verify-dialog";

export function ViewActions({ view }: { view: ViewDetail }): ReactNode {
  const { name, kind, paused } = view;
  return (
    <>
      {view.logs.length > 0 && <ReleaseButton view={name} />}
      {kind !== "native" && (
        <DialogButton needs="operator" dialog={(close) => <VerifyDialog view={name} onClose={close} />}>
          Verify…
        </DialogButton>
      )}
      {(paused || view.targetSeconds !== null || view.cron !== null) && (
        <PauseButton view={name} paused={paused} />
      )}
      {(refusesFast(view) || (view.refreshMethod === "fast" && view.failure !== null)) && (
        <RefreshButton view={name} method="complete">
          Refresh completely
        </RefreshButton>
      )}
      {view.upstream.length > 0 && <RefreshNestedButton view={name} />}
      <RefreshButton view={name} variant="primary" />
    </>
  );
}
