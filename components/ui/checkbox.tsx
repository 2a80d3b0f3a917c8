import type { ReactNode } from "react";

interface CheckboxProps {
  isOn: boolean;
  onChange(isOn: boolean): void;
  children: ReactNode;
}

export function Checkbox({ isOn, onChange, children }: CheckboxProps): ReactNode {
  return (
    <label className="flex items-center gap-2">
      <input type="checkbox" checked={isOn} onChange={(event) => onChange(event.target.checked)} />
      {children}
    </label>
  );
}
