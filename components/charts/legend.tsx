import type { ReactNode } from "react";
import { Link } from "../ui/link";
import { exactTime, Value } from "../ui/values";
import { type ChartData, type ChartStyle, seriesColour } from "./plot-options";

interface LegendProps extends ChartStyle {
  data: ChartData;
  cursor: number | null;
}

/** Each series' value under the cursor, or else its latest. */
export function Legend({ data, cursor, format, formatX }: LegendProps): ReactNode {
  const index = cursor ?? data.x.length - 1;
  const x = data.x[index];
  return (
    <div className="px-2 text-xs">
      <ul className="grid grid-cols-[repeat(auto-fill,minmax(14rem,1fr))] gap-x-6">
        {data.series.map(({ id, name, href, values }, position) => (
          <li key={id} className="flex h-6 items-center gap-1.5">
            <span
              className="size-2.5 shrink-0 rounded-xs"
              style={{ background: `var(${seriesColour(position)})` }}
            />
            {href ? (
              <Link href={href} prefetch={false} title={name} className="truncate py-1 hover:underline">
                {name}
              </Link>
            ) : (
              <span className="truncate">{name}</span>
            )}
            <span className="ml-1 whitespace-nowrap font-semibold tabular-nums">
              <Value of={values[index]} format={format} />
            </span>
          </li>
        ))}
      </ul>
      <p className="mt-1 text-muted">
        {x !== undefined && (formatX ? `Round ${formatX(x)}` : exactTime(x * 1000))}
        {data.target ? ` · Dashed: the target, ${format(data.target)}` : ""}
        {data.marks?.length ? " · ▼ A purge" : ""}
        {data.gaps?.length ? " · Shaded: no samples were taken" : ""}
      </p>
    </div>
  );
}
