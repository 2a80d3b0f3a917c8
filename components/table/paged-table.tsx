import type { ReactNode } from "react";
import { formatCount } from "@/server/catalog/reads/format";
import type { Page } from "@/server/catalog/reads/paging";
import type { Reading } from "../data/use-read";
import { Empty, Loaded } from "../ui/panel";
import { Table, type TableProps } from "./table";
import { usePage } from "./use-listing";

interface PagedTableProps<Row> extends Omit<TableProps<Row>, "rows"> {
  reading: Reading<Page<Row>>;
  onPage(page: number): void;
  empty: ReactNode;
}

function Pager({ of, onPage }: { of: Page<unknown>; onPage(page: number): void }): ReactNode {
  const { page, pageSize, total, hasMore } = of;
  const step = (title: string, to: number, possible: boolean): ReactNode => (
    <button type="button" className="button" aria-disabled={!possible} onClick={() => possible && onPage(to)}>
      {title}
    </button>
  );
  return (
    <div className="flex items-center gap-2 border-line border-t px-4 py-2">
      <p className="mr-auto text-muted text-xs tabular-nums">
        {formatCount((page - 1) * pageSize + 1)}–{formatCount(Math.min(page * pageSize, total))} of{" "}
        {hasMore && "over "}
        {formatCount(total)}
      </p>
      {step("Previous", page - 1, page > 1)}
      {step("Next", page + 1, page * pageSize < total)}
    </div>
  );
}

export function PagedTable<Row>({ reading, onPage, empty, ...table }: PagedTableProps<Row>): ReactNode {
  return (
    <Loaded reading={reading}>
      {(page) =>
        page.total === 0 ? (
          <Empty>{empty}</Empty>
        ) : (
          <>
            {/* Rows hold their places against live updates, but not against a new page, order or filter. */}
            <Table key={page.selection} rows={page.rows} {...table} />
            {page.total > page.pageSize && <Pager of={page} onPage={onPage} />}
          </>
        )
      }
    </Loaded>
  );
}

/** Pages rows that arrive all at once. */
export function LongTable<Row>({ rows, ...table }: TableProps<Row> & { empty: ReactNode }): ReactNode {
  const [wanted, setPage] = usePage(`${table.label.toLowerCase()}-page`);
  const pageSize = 10;
  const page = Math.max(1, Math.min(wanted, Math.ceil(rows.length / pageSize)));
  const shown = rows.slice((page - 1) * pageSize, page * pageSize);
  const data = { rows: shown, total: rows.length, page, pageSize, selection: String(page) };
  return <PagedTable reading={{ data }} onPage={setPage} {...table} />;
}
