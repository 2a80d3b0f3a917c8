import type { ReactNode } from "react";
import { Fact, Facts } from "@/components/ui/facts";
import { formatBytes, formatGrowth, formatSeconds } from "@/server/catalog/reads/format";
import type { LogOutlook } from "@/server/logs/watermark/analysis";

function timeToCap({ bytes, cap, secondsToCap, bytesPerHour }: LogOutlook): [string, string] {
  if (cap === null) return ["Never", "It has no cap"];
  if (bytes > cap) return ["Past it", `By ${formatBytes(bytes - cap)}`];
  if (bytesPerHour === null) return ["Unknown", "Too little to go by yet"];
  if (secondsToCap === null) return ["Never", "While it does not grow"];
  return [formatSeconds(secondsToCap), `At ${formatGrowth(bytesPerHour)}`];
}

/** How far back a log reaches, and how far it is from its cap. */
export function Outlook({ of }: { of: LogOutlook }): ReactNode {
  const { bytes, cap, windowSeconds } = of;
  const [time, basis] = timeToCap(of);
  return (
    <Facts>
      <Fact label="Window" note="The age of its oldest row">
        {windowSeconds === null ? "Empty" : formatSeconds(windowSeconds)}
      </Fact>
      <Fact label="Cap" note={cap !== null && `${Math.round((100 * bytes) / cap)}% used`}>
        {cap === null ? "None" : formatBytes(cap)}
      </Fact>
      <Fact label="Time until the cap" note={basis}>
        {time}
      </Fact>
    </Facts>
  );
}
