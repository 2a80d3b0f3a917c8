"use client";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { NuqsAdapter } from "nuqs/adapters/next/app";
import { type ReactNode, useMemo, useState } from "react";
import { Toaster } from "sonner";
import { type Access, AccessContext } from "./access";

// A server on loopback answers while the browser is offline, and an old answer must not pass for a new one.
const defaultOptions = {
  queries: { networkMode: "always", retry: false, gcTime: 10_000 },
  mutations: { networkMode: "always" },
} as const;

function Queries({ children }: { children: ReactNode }): ReactNode {
  const [client] = useState(() => new QueryClient({ defaultOptions }));
  return <QueryClientProvider client={client}>{children}</QueryClientProvider>;
}

export function Providers({
  person,
  databases,
  children,
}: Omit<Access, "database"> & { children: ReactNode }): ReactNode {
  const named = useSearchParams().get("db");
  const database = databases.find((name) => (named ? name === named : databases.length === 1));
  const access = useMemo(() => ({ person, databases, database }), [person, databases, database]);
  return (
    <AccessContext value={access}>
      <NuqsAdapter>
        {/* The key drops one database's answers, dialogs and edits before another's page is shown. */}
        <Queries key={database}>{children}</Queries>
      </NuqsAdapter>
      <Toaster theme="system" className="wrap-anywhere font-sans!" />
    </AccessContext>
  );
}
