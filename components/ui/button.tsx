import clsx from "clsx";
import type { ComponentProps, MouseEvent, ReactNode } from "react";
import type { Role } from "@/server/auth/roles";
import { useHasRole } from "../data/access";

interface ButtonProps extends ComponentProps<"button"> {
  variant?: "primary" | "danger";
  /** Unlike `disabled`, this keeps the keyboard's focus on the button. */
  busy?: boolean;
  /** For a lower role the button is disabled, and says why. */
  needs?: Role;
}

export function Button({
  variant,
  busy,
  needs = "viewer",
  onClick,
  className,
  children,
  ...rest
}: ButtonProps): ReactNode {
  const refusal = !useHasRole(needs) && { disabled: true, title: `Needs the ${needs} role` };
  // The second click of a double click must not act again, nor press what has appeared in the button's place.
  const clickOnce = (event: MouseEvent<HTMLButtonElement>): void =>
    busy || event.detail > 1 ? event.preventDefault() : onClick?.(event);
  return (
    <button
      type="button"
      aria-disabled={busy || undefined}
      onClick={clickOnce}
      className={clsx(
        "button relative",
        { "button-primary": variant === "primary", "button-danger": variant === "danger" },
        className,
      )}
      {...rest}
      {...refusal}
    >
      {children}
      {busy && <span aria-hidden className="absolute inset-x-2 bottom-0.5 h-0.5 animate-pulse bg-current" />}
    </button>
  );
}
