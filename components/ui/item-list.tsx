import type { ReactNode } from "react";

/** A heading over a few lines of text; nothing if there are none. */
export function ItemList({ title, items }: { title: string; items: string[] }): ReactNode {
  if (items.length === 0) return null;
  return (
    <div>
      <p className="font-medium">{title}</p>
      <ul aria-label={title} className="wrap-anywhere list-disc pl-5 text-muted">
        {[...new Set(items)].map((item) => (
          <li key={item}>{item}</li>
        ))}
      </ul>
    </div>
  );
}
