import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Logo } from "@/components/ui/logo";
import { REFUSALS } from "./refusals";

export const metadata: Metadata = { title: "Sign in" };

export default async function SignInPage(props: {
  searchParams: Promise<{ refused?: string; next?: string }>;
}): Promise<ReactNode> {
  const { refused, next } = await props.searchParams;
  return (
    <main className="mx-auto flex min-h-dvh max-w-sm flex-col justify-center gap-6 px-4">
      <Logo />
      <form method="post" action="/sign-in/link" className="card flex flex-col gap-4 p-6">
        <h1 className="font-semibold text-lg">Sign in</h1>
        <p className="text-muted">
          Open the link that <code>tidemark serve</code> printed when it started, or paste its token here.
        </p>
        <input type="hidden" name="next" value={next} />
        <label className="flex flex-col gap-1 font-medium">
          Token
          <input name="token" type="password" required autoComplete="current-password" className="input" />
        </label>
        {refused && (
          <p role="alert" className="text-bad">
            {REFUSALS[refused]}
          </p>
        )}
        <button type="submit" className="button button-primary">
          Sign in
        </button>
      </form>
    </main>
  );
}
