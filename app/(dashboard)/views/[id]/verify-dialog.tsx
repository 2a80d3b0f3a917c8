import type { ReactNode } from "react";
import { verifyAction } from "@/app/_actions/views";
import { RefreshButton } from "@/app/_parts/refresh-button";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { Modal } from "@/components/ui/modal";
import { Notice, ProblemNotice } from "@/components/ui/tone";
import { Code } from "@/components/ui/values";
import type { Verification } from "@/server/views/verify";

function Sample({ label, rows }: { label: string; rows: string[] }): ReactNode {
  if (rows.length === 0) return null;
  return (
    <div>
      <p className="mb-1 font-medium">{label}</p>
      <Code label={label}>{rows.join("\n")}</Code>
    </div>
  );
}

function Result({ equal, outOfDateBecause, missing, extra }: Verification): ReactNode {
  if (equal) return <Notice tone="good" title="The view equals its query." />;
  return (
    <>
      {outOfDateBecause ? (
        <Notice tone="warn" title={`The view is out of date, because ${outOfDateBecause}.`}>
          That it differs from its query is therefore no sign of a fault. Refresh it completely, then verify
          it again. These rows are a sample.
        </Notice>
      ) : (
        <Notice tone="bad" title="The view differs from its query.">
          A complete refresh mends it. These rows are a sample.
        </Notice>
      )}
      <Sample label="Missing from the view" rows={missing} />
      <Sample label="Only in the view" rows={extra} />
    </>
  );
}

export function VerifyDialog({ view, onClose }: { view: string; onClose(): void }): ReactNode {
  const verify = useAction(verifyAction);
  return (
    <Modal
      title={`Verify ${view}`}
      description="This runs the whole query and compares every row, at one snapshot. It changes nothing, and blocks no reader or writer."
      onClose={onClose}
    >
      {verify.data && <Result {...verify.data} />}
      <ProblemNotice problem={verify.problem} />
      <div className="flex flex-wrap justify-end gap-2">
        <Button onClick={onClose}>Close</Button>
        {verify.data?.equal === false && (
          <RefreshButton view={view} method="complete" onRefreshed={verify.reset}>
            Refresh completely
          </RefreshButton>
        )}
        <Button variant="primary" busy={verify.isPending} onClick={() => verify.run({ view })}>
          Verify
        </Button>
      </div>
    </Modal>
  );
}
