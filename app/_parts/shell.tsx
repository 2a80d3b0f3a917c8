"use client";

import type { ReactNode } from "react";
import { useAccess } from "@/components/data/access";
import { useRead } from "@/components/data/use-read";
import { DialogHost } from "@/components/ui/dialog-host";
import { Notice, ProblemNotice } from "@/components/ui/tone";
import { formatSeconds } from "@/server/catalog/reads/format";
import { FleetOverview } from "./fleet/overview";
import { InstallOffer } from "./install-offer";
import { TopBar } from "./top-bar";

function SamplerNotice(): ReactNode {
  const { data, problem } = useRead("sampler", {});
  if (problem)
    return (
      <Notice tone="warn" title="Whether the sampler is running is unknown.">
        {problem.message}
      </Notice>
    );
  return (
    data?.isStopped && (
      <Notice
        tone="warn"
        title={`The sampler has stopped: no sample for ${formatSeconds(data.silentSeconds ?? 0)}.`}
      >
        The charts end there, and scheduled refreshes and purges may have stopped too. The output of{" "}
        <code>tidemark serve</code> gives the cause.
      </Notice>
    )
  );
}

function DatabaseShell({ children }: { children: ReactNode }): ReactNode {
  const status = useRead("status", {});
  const { data, problem } = status;
  return (
    <>
      <a href="#page" className="button not-focus:sr-only absolute top-2 left-2 z-30">
        Skip to the page
      </a>
      <TopBar status={status} />
      <main id="page" className="mx-auto flex max-w-7xl flex-col gap-4 px-3 py-5 sm:px-6">
        <ProblemNotice problem={problem} />
        {data?.catalog === "current" && !problem && <SamplerNotice />}
        {data?.catalog === "current" && <DialogHost>{children}</DialogHost>}
        {data && data.catalog !== "current" && <InstallOffer {...data} catalog={data.catalog} />}
      </main>
    </>
  );
}

export function Shell({ children }: { children: ReactNode }): ReactNode {
  return useAccess().database ? <DatabaseShell>{children}</DatabaseShell> : <FleetOverview />;
}
