import { checkToken, signIn } from "@/server/auth/credential";
import { requireSameOrigin } from "@/server/auth/guard";
import { localPath } from "@/server/auth/origin";
import { tokenSession } from "@/server/auth/session";
import { TidemarkError } from "@/server/errors";
import { moveOn } from "../move-on";

const LONGEST_FORM = 65_536;

async function signInWith(fields: URLSearchParams): Promise<string> {
  const token = await checkToken(fields.get("token") ?? "");
  if (!token) throw new TidemarkError("wrong_token", "That is not this server's token.");
  await signIn(await tokenSession(token));
  return localPath(fields.get("next"));
}

/** The link that `tidemark serve` prints. */
export function GET(request: Request): Promise<Response> {
  const fields = new URL(request.url).searchParams;
  return moveOn(fields.get("next"), () => signInWith(fields));
}

/** The sign-in form. */
export async function POST(request: Request): Promise<Response> {
  // Anybody may send it, so a body of unknown or unreasonable length is not read.
  const isSmall = Number(request.headers.get("content-length") ?? Infinity) <= LONGEST_FORM;
  const fields = new URLSearchParams(isSmall ? await request.text() : "");
  return moveOn(fields.get("next"), () => {
    requireSameOrigin(request.headers);
    return signInWith(fields);
  });
}
