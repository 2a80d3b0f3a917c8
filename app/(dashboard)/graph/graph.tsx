"use client";

import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { useDebounce } from "use-debounce";
import { useRead } from "@/components/data/use-read";
import { Button } from "@/components/ui/button";
import { PageHeader } from "@/components/ui/page-header";
import { Empty, Loaded, Panel } from "@/components/ui/panel";
import { formatCount } from "@/server/catalog/reads/format";
import type { Graph } from "@/server/catalog/reads/graph/graph";
import { Drawing } from "./drawing";

function scope({ nodes, focus, isLarge, leftOut }: Graph, isAsked: boolean): string | undefined {
  const name = nodes.find(({ oid }) => oid === focus)?.name;
  if (name === undefined) return undefined;
  return [
    isLarge && !isAsked && "There are too many views to draw, so this starts from the worst.",
    `What ${name} reads, and what reads it.`,
    leftOut > 0 && `At least ${formatCount(leftOut)} more did not fit.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function GraphPage(): ReactNode {
  const [typed, setTyped] = useQueryState("focus", { defaultValue: "" });
  const [focus] = useDebounce(typed, 250);
  const reading = useRead("graph", { focus });
  const graph = reading.data;
  return (
    <>
      <PageHeader
        title="Graph"
        note="Changes flow from left to right: from tables, through their logs, to views."
      />
      <Panel
        title="Dependencies"
        note={graph && scope(graph, focus !== "")}
        tools={
          <>
            <input
              type="search"
              aria-label="Find a table or view"
              placeholder="Find a table or view"
              className="input w-56 max-sm:w-full"
              value={typed}
              onChange={(event) => setTyped(event.target.value)}
            />
            {typed && !graph?.isLarge && <Button onClick={() => setTyped("")}>Show all</Button>}
          </>
        }
      >
        <Loaded reading={reading}>
          {(shown) =>
            shown.nodes.length === 0 ? (
              <Empty>{focus ? "No table or view matches." : "No views yet."}</Empty>
            ) : (
              <Drawing graph={shown} onFocus={(name) => setTyped(name, { history: "push" })} />
            )
          }
        </Loaded>
      </Panel>
    </>
  );
}
