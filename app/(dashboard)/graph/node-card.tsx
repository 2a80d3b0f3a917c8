import { Handle, type Node, type NodeProps, Position } from "@xyflow/react";
import clsx from "clsx";
import type { ReactNode } from "react";
import { StateBadge } from "@/app/_parts/view-status";
import { Badge } from "@/components/ui/tone";
import { NameLink } from "@/components/ui/values";
import { formatBytes, formatSeconds } from "@/server/catalog/reads/format";
import type { GraphNode } from "@/server/catalog/reads/graph/nodes";
import { CapBadge } from "../logs/cap-badge";

type CardProps = { node: GraphNode; isFocus: boolean; onFocus(name: string): void };

export type CardNode = Node<CardProps, "card">;

function pageOf({ name, kind, view, log }: GraphNode): string | undefined {
  if (kind === "native") return `/native?${new URLSearchParams({ search: name })}`;
  if (view) return `/views/${view.id}`;
  return log ? `/logs/${log.id}` : undefined;
}

function Health({ kind, view, log }: GraphNode): ReactNode {
  if (view) {
    return (
      <>
        <StateBadge view={view} />
        {!!view.lagSeconds && <span className="truncate">{formatSeconds(view.lagSeconds)} behind</span>}
      </>
    );
  }
  if (kind === "native") return "Native materialized view";
  if (log?.captureStoppedAt) return <Badge tone="bad">Capture stopped</Badge>;
  return (
    <>
      <CapBadge alert={log?.capAlert ?? null} />
      <span className="truncate">{log ? `Table, log of ${formatBytes(log.bytes)}` : "Table"}</span>
    </>
  );
}

export function Card({ node, isFocus, onFocus }: CardProps): ReactNode {
  const href = pageOf(node);
  return (
    <div
      className={clsx(
        "card flex size-full flex-col justify-center gap-1 px-3 py-1.5",
        node.kind === "table" && "bg-page",
        node.kind === "native" && "border-muted border-dashed",
        node.view?.standing === "broken" && "border-bad",
        isFocus && "ring-2 ring-accent",
      )}
    >
      <div className="flex items-center justify-between gap-2">
        {href ? (
          <NameLink href={href} name={node.name} />
        ) : (
          <span title={node.name} className="truncate font-medium">
            {node.name}
          </span>
        )}
        <button
          type="button"
          aria-label={`Focus on ${node.name}`}
          onClick={() => onFocus(node.name)}
          className="min-h-6 cursor-pointer text-muted text-xs hover:text-ink"
        >
          Focus
        </button>
      </div>
      <p className="flex items-center gap-2 text-muted text-xs">
        <Health {...node} />
      </p>
    </div>
  );
}

export function NodeCard({ data }: NodeProps<CardNode>): ReactNode {
  return (
    <>
      <Handle type="target" position={Position.Left} className="invisible" />
      <Card {...data} />
      <Handle type="source" position={Position.Right} className="invisible" />
    </>
  );
}
