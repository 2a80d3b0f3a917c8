import type { Metadata } from "next";
import { headers } from "next/headers";
import type { ReactNode } from "react";
import { PATH_HEADER } from "@/server/auth/origin";
import "./globals.css";

// A page that was rendered at build time would lack the nonce that lets its scripts run.
export const dynamic = "force-dynamic";

/** Tabs on different databases must not look alike. */
export async function generateMetadata(): Promise<Metadata> {
  const database = URL.parse((await headers()).get(PATH_HEADER) ?? "", "http://dashboard")?.searchParams.get(
    "db",
  );
  const site = database ? `${database} · Tidemark` : "Tidemark";
  return { title: { default: site, template: `%s · ${site}` } };
}

export default function RootLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en">
      <body>{children}</body>
    </html>
  );
}
