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

/** On a narrow screen a row is a block of labelled values, so that none of its buttons is out of sight. */
const STACKED_ROW =
  "max-md:flex max-md:flex-wrap max-md:gap-x-5 max-md:gap-y-1.5 max-md:px-4 max-md:py-3 max-md:first:border-t-0";
const STACKED_CELL =
  "max-md:max-w-full max-md:empty:hidden max-md:first:w-full max-md:before:block max-md:before:text-muted max-md:before:text-xs max-md:before:content-[attr(data-title)]";

function cellClass<Row>({ kind, minor }: Column<Row>, previous?: Column<Row>): string {
  const isRight = kind === "number" || kind === "buttons";
  return clsx(
    "text-left md:px-3 md:last:pr-4 md:first:pl-4",
    kind === "prose" ? "wrap-anywhere md:min-w-56" : "whitespace-nowrap",
    kind === "buttons" && "max-md:ml-auto max-md:self-end",
    isRight ? "md:text-right" : previous?.kind === "number" && "lg:pl-8",
    minor && "max-md:hidden",
  );
}

export function Table<Row>({ label, columns, rows, keyOf }: TableProps<Row>): ReactNode {
  const [body, shown] = useSteadyRows<Row, HTMLTableSectionElement>(rows, keyOf);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll a wide table
    <div tabIndex={0} className="relative overflow-x-auto -outline-offset-2">
      <table aria-label={label} className="w-full tabular-nums max-md:block">
        <thead className="max-md:sr-only">
          <tr>
            {columns.map((column, index) => (
              <th
                key={column.title}
                scope="col"
                className={clsx(cellClass(column, columns[index - 1]), "py-2 font-medium text-muted text-xs")}
              >
                <span className={clsx(column.kind === "buttons" && "sr-only")}>{column.title}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody ref={body} className="max-md:block">
          {shown.map(({ key, row, gone }) => (
            <tr
              key={key}
              className={clsx(
                "border-line border-t hover:bg-raised/40",
                STACKED_ROW,
                gone && "opacity-50 grayscale",
              )}
            >
              {columns.map((column, index) => (
                <td
                  key={column.title}
                  data-title={column.kind === "buttons" || index === 0 ? undefined : column.title}
                  className={clsx(
                    cellClass(column, columns[index - 1]),
                    STACKED_CELL,
                    "md:h-11",
                    column.kind === "prose" ? "md:py-2" : "md:py-1",
                  )}
                >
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
