import { type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Role } from "@/server/auth/roles";
import { Button } from "./button";

interface InlineEditProps {
  needs: Role;
  /** Completes "Edit the …". */
  subject: string;
  value: string;
  /** Renders the form that takes the value's place. */
  children(close: () => void): ReactNode;
}

export function EditableValue({ value, children }: { value: string; children: ReactNode }): ReactNode {
  return (
    <span className="flex items-center gap-2 md:w-64">
      <span className="wrap-anywhere min-w-24 whitespace-normal font-medium md:min-w-32">{value}</span>
      {children}
    </span>
  );
}

export function InlineEdit({ needs, subject, value, children }: InlineEditProps): ReactNode {
  const [isEditing, setEditing] = useState(false);
  const button = useRef<HTMLButtonElement>(null);

  function close(): void {
    flushSync(() => setEditing(false));
    if (document.activeElement === document.body) button.current?.focus();
  }

  if (isEditing) return children(close);
  return (
    <EditableValue value={value}>
      <Button needs={needs} ref={button} aria-label={`Edit the ${subject}`} onClick={() => setEditing(true)}>
        Edit
      </Button>
    </EditableValue>
  );
}
