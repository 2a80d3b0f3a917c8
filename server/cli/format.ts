import Table from "cli-table3";
import prettyMs from "pretty-ms";
import { printable } from "./output";

export interface Column<Row> {
  title: string;
  cell(row: Row): string | null;
  /** Right-aligned. */
  numeric?: boolean;
}

const NO_BORDERS = Object.fromEntries(
  ["top", "bottom"]
    .flatMap((edge) => [edge, `${edge}-mid`, `${edge}-left`, `${edge}-right`])
    .concat("left", "left-mid", "mid", "mid-mid", "right", "right-mid")
    .map((part) => [part, ""]),
);

/** One line for each row, under a line of titles. A missing value shows as a dash. */
export function table<Row>(columns: Column<Row>[], rows: Row[]): string[] {
  const layout = new Table({
    head: columns.map(({ title }) => title),
    colAligns: columns.map(({ numeric }) => (numeric ? "right" : "left")),
    chars: { ...NO_BORDERS, middle: "  " },
    style: { head: [], border: [], "padding-left": 0, "padding-right": 0 },
  });
  for (const row of rows) {
    layout.push(columns.map(({ cell }) => printable(cell(row) ?? "-").replaceAll("\n", " ")));
  }
  return layout
    .toString()
    .split("\n")
    .map((line) => line.trimEnd());
}

export function count(value: number): string {
  return value.toLocaleString("en-US");
}

export function counted(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function duration(ms: number): string {
  return prettyMs(ms, { unitCount: 2 });
}

export function indented(lines: string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

/** A heading over its items, or nothing when there are none. */
export function section(heading: string, items: string[]): string[] {
  return items.length > 0 ? ["", heading, ...indented(items)] : [];
}
