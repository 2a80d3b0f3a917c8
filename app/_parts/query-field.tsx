import { type ReactNode, useId } from "react";
import { useRead } from "@/components/data/use-read";
import { SqlEditor } from "@/components/editor/sql-editor";

const NAMES_POLL_MS = 60_000;

export function QueryField({
  initialText,
  onChange,
}: {
  initialText: string;
  onChange(query: string): void;
}): ReactNode {
  const helpId = useId();
  const names = useRead("completions", {}, NAMES_POLL_MS).data;
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <span className="font-medium">SQL</span>
      <SqlEditor
        label="SQL"
        describedBy={helpId}
        initialText={initialText}
        names={names}
        onChange={onChange}
      />
      <p id={helpId} className="text-muted text-xs">
        One SELECT. For a fast refresh, each table that it reads gains triggers and a log.
      </p>
    </div>
  );
}
