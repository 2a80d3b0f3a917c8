import prettyMs from "pretty-ms";
import stringWidth from "string-width";
import { printable } from "./print";

export interface Column<Row> {
  title: string;
  cell(row: Row): string | null;
  /** Right-aligned. */
  numeric?: boolean;
}

/** One line for each row, under a line of titles. A missing value shows as a dash. */
export function table<Row>(columns: Column<Row>[], rows: Row[]): string[] {
  const padded = columns.map(({ title, cell, numeric }) => {
    const texts = [title, ...rows.map((row) => printable(cell(row) ?? "-").replaceAll("\n", " "))];
    const widths = texts.map((text) => stringWidth(text));
    const widest = widths.reduce((a, b) => Math.max(a, b));
    return texts.map((text, line) => {
      const gap = " ".repeat(widest - (widths[line] ?? 0));
      return numeric ? gap + text : text + gap;
    });
  });
  return Array.from({ length: rows.length + 1 }, (_, line) =>
    padded
      .map((column) => column[line])
      .join("  ")
      .trimEnd(),
  );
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
