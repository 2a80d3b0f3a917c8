import { isSameOrigin } from "@/server/auth/origin";
import { signIn } from "@/server/auth/session";

/** Either way the browser moves on, so the token does not stay in its address bar. */
function moveOn(signedIn: boolean): Response {
  const Location = signedIn ? "/" : "/sign-in?refused";
  return new Response(null, { status: 303, headers: { Location, "Cache-Control": "no-store" } });
}

/** The link that `tidemark serve` prints. */
export async function GET(request: Request): Promise<Response> {
  return moveOn(await signIn(new URL(request.url).searchParams.get("token") ?? ""));
}

/** The sign-in form. */
export async function POST(request: Request): Promise<Response> {
  const token = new URLSearchParams(await request.text()).get("token") ?? "";
  return moveOn(isSameOrigin(request.headers) && (await signIn(token)));
}
