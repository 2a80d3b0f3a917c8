import { headers } from "next/headers";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { Providers } from "@/components/data/providers";
import { credential } from "@/server/auth/credential";
import { PATH_HEADER, signInPath } from "@/server/auth/origin";
import { configuration } from "@/server/configuration/shared";
import { Shell } from "../_parts/shell";

/** Pages hold no data of their own: it all comes from handlers and actions, which check again. */
export default async function DashboardLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const path = (await headers()).get(PATH_HEADER);
  const proof = await credential().catch(() => undefined);
  if (!proof) redirect(signInPath(path));
  return (
    <Providers person={proof.person} databases={configuration().databases.map(({ name }) => name)}>
      <Shell>{children}</Shell>
    </Providers>
  );
}
