"use client";

import type { ReactNode } from "react";
import { useAccess } from "@/components/data/access";
import { useRead } from "@/components/data/use-read";
import { DialogHost } from "@/components/ui/dialog-host";
import { ProblemNotice } from "@/components/ui/tone";
import { FleetOverview } from "./fleet/overview";
import { HealthNotices } from "./health-notices";
import { InstallOffer } from "./install-offer";
import { TopBar } from "./top-bar";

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
        {data?.catalog === "current" && !problem && <HealthNotices />}
        {data?.catalog === "current" && <DialogHost>{children}</DialogHost>}
        {data && data.catalog !== "current" && <InstallOffer {...data} catalog={data.catalog} />}
      </main>
    </>
  );
}

export function Shell({ children }: { children: ReactNode }): ReactNode {
  return useAccess().database ? <DatabaseShell>{children}</DatabaseShell> : <FleetOverview />;
}
