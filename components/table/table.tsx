import clsx from "clsx";
import type { ReactNode } from "react";
import { useSteadyRows } from "./use-steady-rows";

export interface Column<Row> {
  title: string;
  cell(row: Row): ReactNode;
  /** Numbers and buttons stand to the right; prose may wrap. */
  kind?: "number" | "prose" | "buttons";
  /** Left out on a narrow screen. */
  minor?: boolean;
}

export interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  keyOf(row: Row): string | number;
}

function cellClass<Row>({ kind, minor }: Column<Row>): string {
  return clsx(
    "px-2 first:pl-4 last:pr-4 sm:px-3",
    kind === "prose" ? "wrap-anywhere min-w-56" : "whitespace-nowrap",
    kind === "number" || kind === "buttons" ? "text-right" : "text-left",
    minor && "max-md:hidden",
  );
}

export function Table<Row>({ label, columns, rows, keyOf }: TableProps<Row>): ReactNode {
  const [body, shown] = useSteadyRows<Row, HTMLTableSectionElement>(rows, keyOf);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll a wide table
    <div tabIndex={0} className="relative overflow-x-auto -outline-offset-2">
      <table aria-label={label} className="w-full tabular-nums">
        <thead>
          <tr>
            {columns.map((column) => (
              <th
                key={column.title}
                scope="col"
                className={clsx(cellClass(column), "py-2 font-medium text-muted text-xs")}
              >
                <span className={clsx(column.kind === "buttons" && "sr-only")}>{column.title}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody ref={body}>
          {shown.map(({ key, row, gone }) => (
            <tr
              key={key}
              className={clsx("border-line border-t hover:bg-raised/40", gone && "opacity-50 grayscale")}
            >
              {columns.map((column) => (
                <td key={column.title} className={clsx(cellClass(column), "h-11 py-1")}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
