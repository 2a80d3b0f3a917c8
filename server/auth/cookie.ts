import { cookies, headers } from "next/headers";
import { requestedOrigin } from "./origin";

type Purpose = "session" | "oidc";

/** Browsers share cookies among a host's ports, so each port has its own names. No other host can set a __Host- cookie. */
async function describe(purpose: Purpose): Promise<{ name: string; secure: boolean }> {
  const { protocol, port } = requestedOrigin(await headers());
  const secure = protocol === "https:";
  return { name: `${secure ? "__Host-" : ""}tidemark_${purpose}${port}`, secure };
}

export async function readCookie(purpose: Purpose): Promise<string | undefined> {
  return (await cookies()).get((await describe(purpose)).name)?.value;
}

export async function writeCookie(purpose: Purpose, value: string, maxAge: number): Promise<void> {
  (await cookies()).set({ ...(await describe(purpose)), value, maxAge, httpOnly: true, sameSite: "lax" });
}

export function clearCookie(purpose: Purpose): Promise<void> {
  return writeCookie(purpose, "", 0);
}
