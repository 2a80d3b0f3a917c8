import { type ReactNode, useState } from "react";

export interface Selection<Key> {
  selected: Key[];
  /** The row's checkbox, beside its name. */
  selectable(key: Key, name: string, shown: ReactNode): ReactNode;
  clear(): void;
}

/** Ticked rows, which stay ticked from page to page. */
export function useSelection<Key>(): Selection<Key> {
  const [selected, setSelected] = useState<Key[]>([]);
  const toggle = (key: Key, isOn: boolean): void =>
    setSelected((keys) => (isOn ? [...keys, key] : keys.filter((other) => other !== key)));
  return {
    selected,
    selectable: (key, name, shown) => (
      <span className="flex items-center gap-3">
        <input
          type="checkbox"
          aria-label={`Select ${name}`}
          className="size-4 shrink-0"
          checked={selected.includes(key)}
          onChange={(event) => toggle(key, event.target.checked)}
        />
        {shown}
      </span>
    ),
    clear: () => setSelected([]),
  };
}
