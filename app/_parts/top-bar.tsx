import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import type { Reading } from "@/components/data/use-read";
import { Link } from "@/components/ui/link";
import { Logo } from "@/components/ui/logo";
import { Badge } from "@/components/ui/tone";
import type { DatabaseStatus } from "@/server/catalog/reads/health";
import { Account } from "./account";
import { DatabaseSwitcher } from "./fleet/switcher";

const PAGES = {
  "/": "Overview",
  "/logs": "Logs",
  "/views": "Views",
  "/native": "Native",
  "/graph": "Graph",
  "/retention": "Retention",
  "/scheduler": "Scheduler",
  "/rounds": "Rounds",
  "/doctor": "Doctor",
  "/alerts": "Alerts",
  "/audit": "Audit",
};

function Connection({ data, problem }: Reading<DatabaseStatus>): ReactNode {
  if (problem) return <Badge tone="bad">Disconnected</Badge>;
  if (!data) return <Badge tone="neutral">Connecting</Badge>;
  return (
    <Badge tone="good">
      <span className="max-w-20 truncate sm:max-w-64" title={`Connected to ${data.database} as ${data.role}`}>
        {data.database}
      </span>
    </Badge>
  );
}

export function TopBar({ status }: { status: Reading<DatabaseStatus> }): ReactNode {
  const section = `/${usePathname().split("/")[1]}`;
  return (
    <header className="border-line border-b bg-surface">
      <div className="mx-auto flex max-w-7xl flex-wrap items-center gap-x-2 px-3 pt-3 sm:px-6">
        <Logo />
        <nav
          aria-label="Pages"
          className="-mx-1.5 order-last -mb-px flex w-[calc(100%+0.75rem)] flex-wrap sm:-mx-2 lg:gap-2"
        >
          {Object.entries(PAGES).map(([href, title]) => (
            <Link
              key={href}
              href={href}
              prefetch={false}
              aria-current={href === section ? "page" : undefined}
              className="border-transparent border-b-2 px-1.5 py-1.5 font-medium text-muted -outline-offset-2 hover:text-ink aria-[current]:border-accent aria-[current]:text-ink sm:px-2 sm:py-2.5"
            >
              {title}
            </Link>
          ))}
        </nav>
        <div className="ml-auto flex flex-wrap items-center justify-end gap-x-3 gap-y-1">
          <DatabaseSwitcher section={section} />
          <Connection {...status} />
          <Account />
        </div>
      </div>
    </header>
  );
}
