"use client";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { NuqsAdapter } from "nuqs/adapters/next/app";
import { type ReactNode, useState } from "react";
import { Toaster } from "sonner";

// A server on loopback answers while the browser is offline, and an old answer must not pass for a new one.
const defaultOptions = {
  queries: { networkMode: "always", retry: false, gcTime: 10_000 },
  mutations: { networkMode: "always" },
} as const;

export function Providers({ children }: { children: ReactNode }): ReactNode {
  const [client] = useState(() => new QueryClient({ defaultOptions }));
  return (
    <QueryClientProvider client={client}>
      <NuqsAdapter>{children}</NuqsAdapter>
      <Toaster theme="system" className="wrap-anywhere font-sans!" />
    </QueryClientProvider>
  );
}
