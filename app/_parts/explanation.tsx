import type { ReactNode } from "react";
import { Table } from "@/components/table/table";
import { Notice } from "@/components/ui/tone";
import { Code } from "@/components/ui/values";
import type { Explanation } from "@/server/views/explain";

export function ExplanationDetail({ of }: { of: Explanation }): ReactNode {
  const { fast, reasons, tables, operators, indexes } = of;
  return (
    <>
      <div className="flex flex-col gap-3 p-4">
        <Notice
          tone={fast ? "good" : "warn"}
          title={fast ? "Fast refresh is possible." : "Only a complete refresh is possible."}
        >
          {[...reasons, ...(tables.length > 0 ? [`It reads ${tables.join(", ")}.`] : [])].join("\n")}
        </Notice>
        {indexes.length > 0 && (
          <>
            <p>These indexes would make its refreshes faster:</p>
            <Code label="Suggested indexes">{indexes.join("\n")}</Code>
          </>
        )}
      </div>
      {operators.length > 0 && (
        <Table
          label="Operators"
          rows={operators.map((operator, position) => ({ ...operator, position }))}
          keyOf={({ position }) => position}
          columns={[
            {
              title: "Operator",
              cell: ({ depth, operator }) => (
                <span
                  title={operator}
                  className="block max-w-80 truncate font-medium"
                  style={{ paddingLeft: `${depth * 0.75}rem` }}
                >
                  {operator}
                </span>
              ),
            },
            {
              title: "How it is maintained",
              kind: "prose",
              cell: ({ strategy, cost }) => (
                <>
                  {strategy}
                  <span className="block text-muted text-xs">Cost of a changed row: {cost}</span>
                </>
              ),
            },
          ]}
        />
      )}
    </>
  );
}
