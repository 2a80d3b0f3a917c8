import clsx from "clsx";
import type { ReactNode } from "react";
import { NameLink } from "@/components/ui/values";
import { counted, formatBytes } from "@/server/catalog/reads/format";
import type { LogAnalysis, LogReader } from "@/server/logs/watermark/analysis";
import { type ScnAxis, type StoneSpan, scnAxis } from "@/server/logs/watermark/scn-axis";

const LANES = 8;
const LABELLED_STONES = 8;

const percent = (fraction: number): string => `${fraction * 100}%`;

/** One row of the picture. Each draws its own piece of the watermark's line. */
function Lane({ label, mark, children }: { label: ReactNode; mark: string; children: ReactNode }): ReactNode {
  return (
    <li className="grid items-center gap-x-4 sm:grid-cols-[14rem_1fr]">
      <div className="flex min-w-0 items-baseline justify-between gap-2 py-1">{label}</div>
      <div aria-hidden className="relative flex h-full min-h-5 min-w-0 items-center">
        {children}
        <span className="absolute inset-y-0 -ml-px w-0.5 bg-warn" style={{ left: mark }} />
      </div>
    </li>
  );
}

function Stone({ span, isLabelled }: { span: StoneSpan; isLabelled: boolean }): ReactNode {
  const { number, state, bytes, rowsToGo, rowsToStay } = span.stone;
  return (
    <span
      title={`Stone ${number}, ${state}, ${formatBytes(bytes)}, up to SCN ${span.to}. ${counted(rowsToGo, "row")} will go, ${counted(rowsToStay, "row")} will stay.`}
      className={clsx(
        "my-1 flex h-11 min-w-0 flex-1 flex-col justify-center overflow-hidden whitespace-nowrap rounded-sm border text-center text-xs",
        rowsToStay > 0 ? "border-accent bg-accent/15" : "border-muted/60 bg-raised",
        state === "open" && "border-dashed",
      )}
    >
      {isLabelled && (
        <>
          <span className="font-medium">{state === "open" ? `${number} · open` : number}</span>
          <span className="max-sm:hidden">{formatBytes(bytes)}</span>
        </>
      )}
    </span>
  );
}

function Position({ scn, holds, axis }: Pick<LogReader, "scn" | "holds"> & { axis: ScnAxis }): ReactNode {
  const left = percent(axis.place(scn ?? axis.to));
  return (
    <>
      <span className="absolute right-0 h-1 bg-accent/50" style={{ left }} />
      <span
        className={clsx("absolute -ml-1.5 size-3 rounded-full", holds ? "bg-warn" : "bg-accent")}
        style={{ left }}
      />
    </>
  );
}

/** The log along the SCN axis: its stones, how far each view has read, and the watermark. */
export function StonePicture({ of }: { of: LogAnalysis }): ReactNode {
  const axis = scnAxis(of);
  const place = axis.place(of.watermark);
  const mark = percent(place);
  const readers = of.readers.filter(({ counts }) => counts);
  const others = readers.slice(LANES);
  return (
    <figure aria-label="Stones along the SCN axis" className="py-4 pr-5 pl-4 tabular-nums">
      <p className="font-medium text-warn text-xs sm:ml-60">
        <span className="relative inline-block" style={{ left: mark, translate: percent(-place) }}>
          Watermark, SCN {of.watermark}
        </span>
      </p>
      <ul>
        <Lane
          mark={mark}
          label={<span className="text-muted">{counted(axis.spans.length, "stone")} in use</span>}
        >
          {axis.spans.map((span) => (
            <Stone key={span.stone.number} span={span} isLabelled={axis.spans.length <= LABELLED_STONES} />
          ))}
        </Lane>
        {readers.slice(0, LANES).map((reader) => (
          <Lane
            key={reader.viewId}
            mark={mark}
            label={
              <>
                <NameLink href={`/views/${reader.viewId}`} name={reader.name} />
                <span className="text-muted text-xs">{reader.scn}</span>
              </>
            }
          >
            <Position {...reader} axis={axis} />
          </Lane>
        ))}
        {others.length > 0 && (
          <Lane
            mark={mark}
            label={<span className="text-muted">{counted(others.length, "other view")}</span>}
          >
            {[...new Set(others.map(({ scn }) => axis.place(scn ?? axis.to).toFixed(3)))].map((at) => (
              <span
                key={at}
                className="absolute -ml-px h-3 w-0.5 bg-accent"
                style={{ left: percent(Number(at)) }}
              />
            ))}
          </Lane>
        )}
      </ul>
      <p className="flex justify-between border-line border-t pt-1 text-muted text-xs sm:ml-60">
        <span>Older</span>
        <span>Now, SCN {axis.to}</span>
      </p>
      <figcaption className="mt-2 text-muted text-xs">
        A dot is how far a view has read, and its line is what it has yet to read. Nothing need stay in a grey
        stone.
      </figcaption>
    </figure>
  );
}
