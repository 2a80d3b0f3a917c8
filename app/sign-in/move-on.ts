import { settle } from "@/server/auth/guard";
import { localPath } from "@/server/auth/origin";

/** Sends the browser where `step` says, or back to the form. Either way no secret stays in its address bar. */
export async function moveOn(next: string | null, step: () => Promise<string>): Promise<Response> {
  const outcome = await settle(step);
  const Location =
    "data" in outcome
      ? outcome.data
      : `/sign-in?${new URLSearchParams({ refused: outcome.problem.code, next: localPath(next) })}`;
  return new Response(null, { status: 303, headers: { Location, "Cache-Control": "no-store" } });
}
