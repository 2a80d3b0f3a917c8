import type { ReactNode } from "react";
import type { Selection } from "@/components/table/use-selection";
import { Button } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog-host";
import { formatCount } from "@/server/catalog/reads/format";
import { BulkDialog } from "./bulk-dialog";

interface BulkButtonsProps {
  selection: Selection<number>;
  search: string;
  /** How many views the filter matches. */
  total: number;
}

/** Edits the ticked views or, with none ticked, all that the filter matches. */
export function BulkButtons({ selection: { selected, clear }, search, total }: BulkButtonsProps): ReactNode {
  const isTicked = selected.length > 0;
  const count = isTicked ? selected.length : total;
  const selection = isTicked ? { ids: selected } : { search };
  return (
    <>
      {isTicked && <Button onClick={clear}>Deselect</Button>}
      <DialogButton
        needs="operator"
        variant={isTicked ? "primary" : undefined}
        disabled={count === 0}
        dialog={(close) => <BulkDialog selection={selection} count={count} onSaved={clear} onClose={close} />}
      >
        {isTicked ? `Edit ${formatCount(count)} selected…` : `Edit all ${formatCount(count)}…`}
      </DialogButton>
    </>
  );
}
