import { type ReactNode, useId } from "react";

/** For a control whose text the browser must not correct or complete. */
export const VERBATIM = { required: true, spellCheck: false, autoCapitalize: "off", autoComplete: "off" };

interface FieldProps {
  label: string;
  help: ReactNode;
  /** Renders the control with the attributes that tie it to its label and help. */
  children(attributes: { id: string; "aria-describedby": string; className: string }): ReactNode;
}

export function Field({ label, help, children }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {children({ id, "aria-describedby": `${id}-help`, className: "input" })}
      <p id={`${id}-help`} className="text-muted text-xs">
        {help}
      </p>
    </div>
  );
}
