import { DropdownMenu } from "radix-ui";
import type { ReactNode } from "react";
import { useAccess } from "@/components/data/access";
import { pathIn } from "@/server/configuration/page-path";

/** A plain link loads the page anew, so nothing that is under way in one database carries over to the next. */
function Item({
  href,
  isCurrent,
  children,
}: {
  href: string;
  isCurrent?: boolean;
  children: string;
}): ReactNode {
  return (
    <DropdownMenu.Item asChild>
      <a
        href={href}
        aria-current={isCurrent || undefined}
        className="block truncate rounded px-2.5 py-1.5 -outline-offset-2 aria-[current]:font-semibold data-highlighted:bg-raised"
      >
        {children}
      </a>
    </DropdownMenu.Item>
  );
}

/** It keeps the section alone, since an id or a filter means something else in another database. */
export function DatabaseSwitcher({ section }: { section: string }): ReactNode {
  const { database, databases } = useAccess();
  if (databases.length < 2) return null;
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger aria-label={`Database: ${database}`} className="button">
        <span className="max-w-32 truncate">{database}</span>
        <span aria-hidden className="text-muted">
          ▾
        </span>
      </DropdownMenu.Trigger>
      <DropdownMenu.Content
        align="end"
        sideOffset={4}
        collisionPadding={8}
        className="card z-30 max-h-(--radix-dropdown-menu-content-available-height) min-w-44 max-w-72 overflow-y-auto p-1 shadow-lg"
      >
        <Item href="/">All databases</Item>
        <DropdownMenu.Separator className="my-1 border-line border-t" />
        {databases.map((name) => (
          <Item key={name} href={pathIn(name, section)} isCurrent={name === database}>
            {name}
          </Item>
        ))}
      </DropdownMenu.Content>
    </DropdownMenu.Root>
  );
}
