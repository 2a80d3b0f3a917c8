import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { Providers } from "@/components/data/providers";
import { credential } from "@/server/auth/session";
import { Shell } from "../_parts/shell";

/** Pages hold no data of their own: it all comes from handlers and actions, which check again. */
export default async function DashboardLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  if (!(await credential())) redirect("/sign-in");
  return (
    <Providers>
      <Shell>{children}</Shell>
    </Providers>
  );
}
