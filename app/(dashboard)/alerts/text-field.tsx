import type { ReactNode } from "react";
import { Field, VERBATIM } from "@/components/ui/field";

interface TextFieldProps {
  label: string;
  help: string;
  value: string;
  isOptional?: boolean;
  onChange(value: string): void;
}

export function TextField({ label, help, value, isOptional, onChange }: TextFieldProps): ReactNode {
  return (
    <Field label={label} help={help}>
      {(field) => (
        <input
          {...field}
          {...VERBATIM}
          required={!isOptional}
          value={value}
          onChange={({ target }) => onChange(target.value)}
        />
      )}
    </Field>
  );
}
