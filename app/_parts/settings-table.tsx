import type { ReactNode } from "react";
import { type Column, Table } from "@/components/table/table";

export interface SettingLine {
  title: string;
  meaning: string;
  editor: ReactNode;
}

const COLUMNS: Column<SettingLine>[] = [
  {
    title: "Setting",
    kind: "prose",
    cell: ({ title, meaning }) => (
      <>
        <span className="font-medium">{title}</span>
        <span className="block text-muted text-xs first-letter:uppercase">{meaning}</span>
      </>
    ),
  },
  { title: "Value", cell: ({ editor }) => editor },
];

export function SettingsTable({ label, lines }: { label: string; lines: SettingLine[] }): ReactNode {
  return <Table label={label} rows={lines} columns={COLUMNS} keyOf={({ title }) => title} />;
}
