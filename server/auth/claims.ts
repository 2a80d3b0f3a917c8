import type { OidcSettings } from "../configuration/schema";
import { ROLES, type Role } from "./roles";

type Claims = Record<string, unknown>;

export interface Identity {
  name: string;
  /** Only the values of the role claim that grant something, since a cookie cannot hold hundreds of groups. */
  grants: string[];
}

/** A name with dots is a claim of its own, as Auth0's are, or else a path, as in Keycloak's realm_access.roles. */
function claimAt(claims: Claims, name: string): unknown {
  return claims[name] ?? name.split(".").reduce<unknown>((inner, key) => (inner as Claims)?.[key], claims);
}

export function identityOf({ nameClaim, roleClaim, roles }: OidcSettings, given: Claims): Identity {
  // An address that the provider calls unverified may be anybody's, so it neither names nor admits.
  const claims = String(given.email_verified) === "false" ? { ...given, email: undefined } : given;
  const name = [...(nameClaim ? [nameClaim] : ["email", "preferred_username"]), "sub"]
    .map((claim) => claimAt(claims, claim))
    .find((value) => typeof value === "string" && value.trim() !== "");
  const held = [claimAt(claims, roleClaim)].flat();
  return {
    name: String(name)
      .replace(/\p{Cc}/gu, " ")
      .slice(0, 254),
    grants: Object.values(roles)
      .flat()
      .filter((value) => held.includes(value)),
  };
}

/** The highest role that is granted, and none by default. */
export function mappedRole({ roles }: OidcSettings, grants: string[]): Role | undefined {
  return ROLES.findLast((role) => roles[role]?.some((value) => grants.includes(value)));
}
