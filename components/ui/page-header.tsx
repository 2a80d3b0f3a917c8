import type { ReactNode } from "react";
import { Link } from "./link";

interface PageHeaderProps {
  title: string;
  parent?: { href: string; title: string };
  note?: ReactNode;
  /** The page's own controls. */
  children?: ReactNode;
}

export function PageHeader({ title, parent, note, children }: PageHeaderProps): ReactNode {
  return (
    <header className="flex flex-wrap items-end justify-between gap-3">
      <div className="min-w-0 flex-1 basis-64">
        {parent && (
          <Link href={parent.href} className="link text-xs">
            ← {parent.title}
          </Link>
        )}
        <h1 className="wrap-anywhere font-semibold text-xl tracking-tight">{title}</h1>
        {note && <p className="mt-0.5 text-muted">{note}</p>}
      </div>
      {children && <div className="flex flex-wrap items-center gap-2">{children}</div>}
    </header>
  );
}
