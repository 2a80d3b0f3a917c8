import clsx from "clsx";
import { type ReactNode, useId } from "react";
import type { Reading } from "../data/use-read";
import { ProblemNotice } from "./tone";

interface PanelProps {
  title: string;
  note?: ReactNode;
  tools?: ReactNode;
  children: ReactNode;
}

export function Panel({ title, note, tools, children }: PanelProps): ReactNode {
  const id = useId();
  return (
    <section aria-labelledby={id} className="card">
      <header className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2 border-line border-b px-4 py-3">
        <div className="min-w-0 flex-1 basis-48">
          <h2 id={id} className="font-semibold">
            {title}
          </h2>
          {note && <p className="text-muted text-xs">{note}</p>}
        </div>
        {tools && <div className="flex flex-wrap items-center gap-2">{tools}</div>}
      </header>
      {children}
    </section>
  );
}

export function Empty({ children }: { children: ReactNode }): ReactNode {
  return <p className="px-4 py-6 text-center text-muted">{children}</p>;
}

interface LoadedProps<Data> {
  reading: Reading<Data>;
  children(data: Data): ReactNode;
}

/** What was last read stays in place when a read fails, so no edit is lost, but it loses its colours. */
export function Loaded<Data>({ reading: { data, problem }, children }: LoadedProps<Data>): ReactNode {
  const outOfDate = data === undefined ? "" : "What follows is out of date.";
  return (
    <>
      {problem && (
        <div className="p-3">
          <ProblemNotice problem={{ ...problem, hint: `${problem.hint ?? ""} ${outOfDate}`.trim() }} />
        </div>
      )}
      {data !== undefined && <div className={clsx(problem && "grayscale")}>{children(data)}</div>}
      {data === undefined && !problem && <Empty>Loading…</Empty>}
    </>
  );
}
