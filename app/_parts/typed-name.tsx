import { type ReactNode, useState } from "react";
import { Field, VERBATIM } from "@/components/ui/field";

interface TypedName {
  typedName: string;
  isConfirmed: boolean;
  field: ReactNode;
}

/** The confirmation for what cannot be taken back. */
export function useTypedName(name: string | undefined, noun = "view"): TypedName {
  const [typedName, setTypedName] = useState("");
  const field = (
    <Field
      label={`Type the ${noun}'s name to confirm`}
      help={<code className="wrap-anywhere whitespace-pre-wrap">{name}</code>}
    >
      {(attributes) => (
        <input
          {...attributes}
          {...VERBATIM}
          value={typedName}
          onChange={(event) => setTypedName(event.target.value)}
        />
      )}
    </Field>
  );
  return { typedName, isConfirmed: typedName.trim() === name, field };
}
