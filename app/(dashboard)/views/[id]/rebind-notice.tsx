import type { ReactNode } from "react";
import { rebindAction } from "@/app/_actions/views";
import { usePublicationConsent } from "@/app/_parts/publication-consent";
import { useBuild } from "@/app/_parts/use-build";
import { Button } from "@/components/ui/button";
import { Notice, ProblemNotice } from "@/components/ui/tone";

export function RebindNotice({ view, reason }: { view: string; reason: string }): ReactNode {
  const rebind = useBuild(rebindAction, "Rebound");
  const [allowPublication, consent] = usePublicationConsent(rebind.problem);
  const button = (
    <Button
      needs="admin"
      variant="primary"
      busy={rebind.isPending}
      onClick={() => rebind.run({ view, allowPublication })}
    >
      Rebind
    </Button>
  );
  return (
    <>
      <Notice tone="warn" title={`It should be made again: ${reason}.`} action={button}>
        Rebind runs its saved query over the tables that have those names now. It keeps its settings, indexes,
        grants and history.
      </Notice>
      <ProblemNotice problem={rebind.problem} />
      {consent}
    </>
  );
}
