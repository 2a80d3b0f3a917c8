"use client";

import { createContext, type ReactNode, use } from "react";
import { hasRole, type Person, type Role } from "@/server/auth/roles";

export interface Access {
  person: Person;
  /** The names of all the server's databases. */
  databases: string[];
  /** The one that the URL names, or the only one. Absent on the fleet overview. */
  database?: string;
}

export const AccessContext = createContext<Access | undefined>(undefined);

export function useAccess(): Access {
  const access = use(AccessContext);
  if (!access) throw new Error("This component belongs inside Providers.");
  return access;
}

/** Only for showing the right controls: the server checks the role again. */
export function useHasRole(needed: Role): boolean {
  return hasRole(useAccess().person, needed);
}

/** Hides what the person may not use. A Button is disabled instead, by its own `needs`. */
export function Allowed({ needs, children }: { needs: Role; children: ReactNode }): ReactNode {
  return useHasRole(needs) && children;
}
