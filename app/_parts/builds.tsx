import type { ReactNode } from "react";
import { useRead } from "@/components/data/use-read";
import { Notice } from "@/components/ui/tone";
import { formatBytes, formatSeconds } from "@/server/catalog/reads/format";
import { CancelRefreshButton } from "./schedule/buttons";

/** Each build under way, whoever started it. Cancelling one removes what it has made. */
export function Builds(): ReactNode {
  return useRead("builds", {}).data?.map(({ id, name, workingName, seconds, progress }) => (
    <Notice
      key={id}
      tone="neutral"
      title={`Building ${name}: ${progress.stage}.`}
      action={<CancelRefreshButton view={workingName} />}
    >
      {formatSeconds(seconds)} so far
      {"storedBytes" in progress &&
        progress.storedBytes > 0 &&
        `, and ${formatBytes(progress.storedBytes)} stored`}
      . It goes on if you leave this page.
    </Notice>
  ));
}
