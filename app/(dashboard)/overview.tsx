"use client";

import type { ReactNode } from "react";
import { Allowed } from "@/components/data/access";
import { useRead } from "@/components/data/use-read";
import { Link } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page-header";
import { Empty, Loaded, Panel } from "@/components/ui/panel";
import { GrowthChart, LagChart, useRange } from "../_parts/sample-charts";
import { VerdictList } from "./verdict-list";

const FIRST_STEPS = {
  "Write a query": "Explain tells you whether it can be refreshed from changes alone, and why.",
  "Create the view": "Each table that it reads gains a log of its changes, kept by triggers.",
  "Let it run": "The view is refreshed within its target lag, and what every view has read is purged.",
};

function FirstRun(): ReactNode {
  return (
    <section className="card flex flex-col items-start gap-5 p-6">
      <h2 className="font-semibold text-base">Tidemark is installed, and has no views yet</h2>
      <ol className="grid gap-5 md:grid-cols-3">
        {Object.entries(FIRST_STEPS).map(([title, text], index) => (
          <li key={title}>
            <p className="font-medium">
              {index + 1}. {title}
            </p>
            <p className="text-muted">{text}</p>
          </li>
        ))}
      </ol>
      <Allowed needs="admin">
        <Link href="/views/new" className="button button-primary">
          Create your first view
        </Link>
      </Allowed>
      <p className="text-muted">
        Already have materialized views?{" "}
        <Link href="/native" className="link underline">
          See which could be adopted
        </Link>
        .
      </p>
    </section>
  );
}

export function Overview(): ReactNode {
  const reading = useRead("verdicts", {});
  const [range, rangeChoice] = useRange();
  const isFirstRun = reading.data?.views === 0 && reading.data.verdicts.length === 0;
  return (
    <>
      <PageHeader title="Overview">{!isFirstRun && rangeChoice}</PageHeader>
      {isFirstRun ? (
        <FirstRun />
      ) : (
        <>
          <Panel title="Verdicts">
            <Loaded reading={reading}>
              {({ verdicts }) =>
                verdicts.length > 0 ? <VerdictList verdicts={verdicts} /> : <Empty>Nothing to report.</Empty>
              }
            </Loaded>
          </Panel>
          <div className="grid gap-4 lg:grid-cols-2">
            <GrowthChart range={range} />
            <LagChart range={range} />
          </div>
        </>
      )}
    </>
  );
}
