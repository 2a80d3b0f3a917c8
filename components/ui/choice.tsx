import { ToggleGroup } from "radix-ui";
import type { ReactNode } from "react";

interface ChoiceProps<Key extends string> {
  label: string;
  options: Record<Key, string>;
  value: Key;
  onChange(value: Key): void;
}

export function Choice<Key extends string>({ label, options, value, onChange }: ChoiceProps<Key>): ReactNode {
  return (
    <ToggleGroup.Root
      type="single"
      aria-label={label}
      value={value}
      // Pressing the chosen option again reports an empty value.
      onValueChange={(chosen) => chosen && onChange(chosen as Key)}
      className="inline-flex flex-wrap rounded-md border border-line bg-raised p-0.5"
    >
      {Object.entries<string>(options).map(([key, title]) => (
        <ToggleGroup.Item
          key={key}
          value={key}
          className="cursor-pointer rounded px-2.5 py-1 font-medium text-muted text-xs hover:text-ink aria-checked:bg-surface aria-checked:text-ink aria-checked:shadow-xs"
        >
          {title}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}
