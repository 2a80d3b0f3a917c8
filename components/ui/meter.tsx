import clsx from "clsx";
import type { ReactNode } from "react";

/** A bar beside a number that says the same, so it is hidden from screen readers. */
export function Meter({ fraction, className }: { fraction: number; className?: string }): ReactNode {
  return (
    <span aria-hidden className={clsx("block h-2 overflow-hidden rounded-full bg-raised", className)}>
      <span
        className={clsx("block h-full rounded-full bg-current transition-[width]", fraction > 0 && "min-w-1")}
        style={{ width: `${Math.min(fraction || 0, 1) * 100}%` }}
      />
    </span>
  );
}
