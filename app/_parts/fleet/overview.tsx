import { usePathname, useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { usePolling } from "@/components/data/use-read";
import { type Column, Table } from "@/components/table/table";
import { Logo } from "@/components/ui/logo";
import { PageHeader } from "@/components/ui/page-header";
import { Loaded, Panel } from "@/components/ui/panel";
import { Badge, Notice } from "@/components/ui/tone";
import { Value } from "@/components/ui/values";
import { formatBytes } from "@/server/catalog/reads/format";
import { pathIn } from "@/server/configuration/page-path";
import type { FleetRow } from "@/server/fleet/fleet";
import { Account } from "../account";

const COLUMNS: Column<FleetRow>[] = [
  {
    title: "Database",
    cell: ({ name }) => (
      <a href={pathIn(name, "/")} title={name} className="link block max-w-72 truncate">
        {name}
      </a>
    ),
  },
  { title: "State", cell: ({ severity, state }) => <Badge tone={severity}>{state}</Badge> },
  { title: "Verdict", kind: "prose", cell: ({ headline }) => headline },
  { title: "Concerns", kind: "number", cell: ({ concerns }) => <Value of={concerns} /> },
  { title: "Views", kind: "number", cell: ({ views }) => <Value of={views} /> },
  { title: "Log size", kind: "number", cell: ({ logBytes }) => <Value of={logBytes} format={formatBytes} /> },
];

/** Stands in for any page whose URL names none of the server's databases. */
export function FleetOverview(): ReactNode {
  const fleet = usePolling<FleetRow[]>("/api/fleet");
  const isUnknown = Boolean(useSearchParams().get("db"));
  const isUnnamed = usePathname() !== "/";
  return (
    <>
      <header className="border-line border-b bg-surface">
        <div className="mx-auto flex max-w-7xl flex-wrap items-center justify-between gap-3 px-3 py-2.5 sm:px-6">
          <Logo />
          <Account />
        </div>
      </header>
      <main className="mx-auto flex max-w-7xl flex-col gap-4 px-3 py-5 sm:px-6">
        <PageHeader title="Fleet" />
        {(isUnknown || isUnnamed) && (
          <Notice
            tone="warn"
            title={`That link names ${isUnknown ? "a database that this server does not have" : "no database"}.`}
          >
            Choose one below.
          </Notice>
        )}
        <Panel title="Databases" note="Worst first.">
          <Loaded reading={fleet}>
            {(rows) => <Table label="Databases" columns={COLUMNS} rows={rows} keyOf={({ name }) => name} />}
          </Loaded>
        </Panel>
      </main>
    </>
  );
}
