/** Each role may do all that the ones before it may. */
export const ROLES = ["viewer", "operator", "admin"] as const;

export type Role = (typeof ROLES)[number];

export interface Person {
  /** A token's name, or the one that the identity provider gave. */
  name: string;
  role: Role;
}

export function hasRole({ role }: Person, needed: Role): boolean {
  return ROLES.indexOf(role) >= ROLES.indexOf(needed);
}
