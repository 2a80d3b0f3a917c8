import clsx from "clsx";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Logo } from "@/components/ui/logo";
import { localPath } from "@/server/auth/origin";
import { configuration } from "@/server/configuration/shared";
import { REFUSALS } from "./refusals";

export const metadata: Metadata = { title: "Sign in" };

function TokenForm({ next, isOnlyWay }: { next: string; isOnlyWay: boolean }): ReactNode {
  return (
    <form method="post" action="/sign-in/link" className="flex flex-col gap-4">
      <p className="text-muted">
        {isOnlyWay ? (
          <>
            Paste your token, or open the link that <code>tidemark serve</code> printed if it gave one.
          </>
        ) : (
          "Or paste your token."
        )}
      </p>
      <input type="hidden" name="next" value={next} />
      <label className="flex flex-col gap-1 font-medium">
        Token
        <input name="token" type="password" required autoComplete="current-password" className="input" />
      </label>
      <button type="submit" className={clsx("button", isOnlyWay && "button-primary")}>
        Sign in
      </button>
    </form>
  );
}

export default async function SignInPage(props: {
  searchParams: Promise<{ refused?: string; next?: string }>;
}): Promise<ReactNode> {
  const { refused, next: wanted } = await props.searchParams;
  const next = localPath(wanted);
  const { oidc, tokens } = configuration();
  return (
    <main className="mx-auto flex min-h-dvh max-w-sm flex-col justify-center gap-6 px-4">
      <Logo />
      <div className="card flex flex-col gap-4 p-6">
        <h1 className="font-semibold text-lg">Sign in</h1>
        {refused !== undefined && (
          <p role="alert" className="text-bad">
            {REFUSALS.get(refused) ?? "Signing in failed. Try again."}
          </p>
        )}
        {oidc && (
          <a href={`/sign-in/oidc?${new URLSearchParams({ next })}`} className="button button-primary">
            Use single sign-on
          </a>
        )}
        {tokens.length > 0 && <TokenForm next={next} isOnlyWay={!oidc} />}
      </div>
    </main>
  );
}
