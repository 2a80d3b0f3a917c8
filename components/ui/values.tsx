import type { ReactNode } from "react";
import { formatCount, formatSeconds } from "@/server/catalog/reads/format";
import { Link } from "./link";

interface ValueProps {
  of: number | null | undefined;
  format?(value: number): string;
}

/** A number that the database does not have is never shown as zero. */
export function Value({ of, format = formatCount }: ValueProps): ReactNode {
  return typeof of === "number" ? format(of) : <span className="font-normal text-muted">—</span>;
}

export const exactTime = (time: string | number): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "long" });

/** The age is the database's, since the browser's clock may differ from it. */
export function Ago({ at, seconds }: { at: string | null; seconds: number | null }): ReactNode {
  if (at === null || seconds === null) return <span className="font-normal text-muted">Never</span>;
  return (
    <time dateTime={at} title={exactTime(at)}>
      {formatSeconds(seconds)} ago
    </time>
  );
}

export function Moment({ at }: { at: string }): ReactNode {
  return (
    <time dateTime={at} title={exactTime(at)}>
      {new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" })}
    </time>
  );
}

export function NameLink({ href, name }: { href: string; name: string }): ReactNode {
  return (
    <Link href={href} prefetch={false} title={name} className="link block max-w-72 truncate">
      {name}
    </Link>
  );
}

export function Code({ label, children }: { label: string; children: string }): ReactNode {
  return (
    <figure aria-label={label}>
      <pre className="wrap-anywhere whitespace-pre-wrap rounded-md bg-raised p-3 text-xs leading-relaxed">
        {children}
      </pre>
    </figure>
  );
}
