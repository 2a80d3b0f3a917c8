// biome-ignore-all lint/style/noRestrictedImports: this is the one place that adds the database
"use client";

import NextLink from "next/link";
import { useRouter } from "next/navigation";
import type { ComponentProps, ReactNode } from "react";
import { pathIn } from "@/server/configuration/page-path";
import { useAccess } from "../data/access";

/** Makes a path such as /views/7 lead to this tab's database. */
function useHref(): (path: string) => string {
  const { database, databases } = useAccess();
  return (path) => (database && databases.length > 1 ? pathIn(database, path) : path);
}

export function useNavigate(): (path: string) => void {
  const router = useRouter();
  const href = useHref();
  return (path) => router.push(href(path));
}

export function Link({ href, ...rest }: ComponentProps<typeof NextLink> & { href: string }): ReactNode {
  return <NextLink href={useHref()(href)} prefetch={false} {...rest} />;
}
