import type { ReactNode } from "react";
import { Fact, Facts } from "@/components/ui/facts";
import { Meter } from "@/components/ui/meter";
import { counted, formatBytes } from "@/server/catalog/reads/format";
import type { LogAnalysis } from "@/server/logs/watermark/analysis";

export const rowsText = (rows: number, isEstimate: boolean): string =>
  `${isEstimate ? "about " : ""}${counted(rows, "row")}`;

/** The watermark, who sets it, and what lies on either side of it. */
export function PurgeEffect({ analysis }: { analysis: LogAnalysis }): ReactNode {
  const { watermark, heldBy, rowsToGo, rowsToStay, bytesToGo, bytesToStay, isEstimate } = analysis;
  return (
    <>
      <Facts>
        <Fact label="Watermark" note={heldBy ? `Set by ${heldBy}` : "No view counts, so it is the present"}>
          SCN {watermark}
        </Fact>
        <Fact label="Will go" note={formatBytes(bytesToGo)}>
          {rowsText(rowsToGo, isEstimate)}
        </Fact>
        <Fact label="Will stay" note={formatBytes(bytesToStay)}>
          {rowsText(rowsToStay, isEstimate)}
        </Fact>
      </Facts>
      <div className="px-4 pb-4">
        <Meter fraction={rowsToGo / (rowsToGo + rowsToStay)} className="text-accent" />
        {analysis.isRetained && (
          <p className="mt-2 text-muted text-xs">
            The log's minimum retention keeps a purge short of the watermark.
          </p>
        )}
        {rowsToGo > 0 && (
          <p className="mt-2 text-muted text-xs">
            A stone that goes whole returns its space at once. Other space waits for vacuum.
          </p>
        )}
      </div>
    </>
  );
}
