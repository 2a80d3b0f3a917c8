import type { ReactNode } from "react";
import { useAccess } from "@/components/data/access";
import { toProblem, unwrap } from "@/components/data/request";
import { toastProblem } from "@/components/data/use-action";
import { signOutAction } from "../_actions/session";

function signOut(): void {
  signOutAction()
    .then(unwrap)
    .then(
      () => window.location.assign("/sign-in"),
      (error) => toastProblem(toProblem(error)),
    );
}

export function Account(): ReactNode {
  const { name, role } = useAccess().person;
  return (
    <div className="flex items-center gap-3">
      <p
        title={`Signed in as ${name}, with the ${role} role`}
        className="max-w-28 text-right text-xs leading-tight"
      >
        <span className="block truncate font-medium">{name}</span>
        {name !== role && <span className="text-muted">{role}</span>}
      </p>
      <button
        type="button"
        onClick={signOut}
        className="cursor-pointer whitespace-nowrap py-1 text-muted hover:text-ink"
      >
        Sign out
      </button>
    </div>
  );
}
