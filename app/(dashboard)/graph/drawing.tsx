import { MarkerType, Position, ReactFlow } from "@xyflow/react";
import "@xyflow/react/dist/base.css";
import type { ReactNode } from "react";
import type { Graph } from "@/server/catalog/reads/graph/graph";
import type { GraphNode } from "@/server/catalog/reads/graph/nodes";
import { layOut, NODE_SIZE } from "./lay-out";
import { Card, type CardNode, NodeCard } from "./node-card";

const NODE_TYPES = { card: NodeCard };
const EDGE_COLOUR = "var(--color-muted)";

/** Given, so that edges need not wait for the nodes to be measured again after each poll. */
const HANDLES: CardNode["handles"] = [
  { type: "target", position: Position.Left, x: 0, y: NODE_SIZE.height / 2 },
  { type: "source", position: Position.Right, x: NODE_SIZE.width, y: NODE_SIZE.height / 2 },
];

/** A narrow screen would show only the tables of a drawing, so it gets the same cards in a column. */
function Column({ nodes, graph }: { nodes: CardNode[]; graph: Graph }): ReactNode {
  const inputsOf = ({ oid }: GraphNode): string[] =>
    graph.nodes
      .filter((other) => graph.edges.some(({ input, reader }) => reader === oid && input === other.oid))
      .map(({ name }) => name);
  return (
    <ul className="flex flex-col gap-3 p-4 sm:hidden">
      {nodes.map(({ id, data }) => {
        const inputs = inputsOf(data.node);
        return (
          <li key={id} className="flex flex-col gap-1">
            <Card {...data} />
            {inputs.length > 0 && (
              <p className="wrap-anywhere px-3 text-muted text-xs">Reads {inputs.join(", ")}</p>
            )}
          </li>
        );
      })}
    </ul>
  );
}

/** Drawn at full size and scrolled like any content, so that it stays legible and the keyboard reaches every node. */
export function Drawing({ graph, onFocus }: { graph: Graph; onFocus(name: string): void }): ReactNode {
  const { width, height, corner } = layOut(graph);
  const names = new Map(graph.nodes.map(({ oid, name }) => [oid, name]));
  const nodes = graph.nodes
    .map(
      (node): CardNode => ({
        id: String(node.oid),
        type: "card",
        position: corner(node.oid),
        ...NODE_SIZE,
        handles: HANDLES,
        ariaRole: "group",
        ariaLabel: node.name,
        style: { pointerEvents: "all" },
        data: { node, isFocus: node.oid === graph.focus, onFocus },
      }),
    )
    .sort((a, b) => a.position.x - b.position.x || a.position.y - b.position.y);
  const edges = graph.edges.map(({ input, reader }) => ({
    id: `${input}-${reader}`,
    source: String(input),
    target: String(reader),
    ariaLabel: `${names.get(reader)} reads ${names.get(input)}`,
    style: { stroke: EDGE_COLOUR },
    markerEnd: { type: MarkerType.ArrowClosed, color: EDGE_COLOUR, width: 18, height: 18 },
  }));
  return (
    <>
      <Column nodes={nodes} graph={graph} />
      <div className="overflow-x-auto max-sm:hidden">
        <div className="mx-auto" style={{ width, height }}>
          <ReactFlow
            aria-label="Dependency graph"
            nodes={nodes}
            edges={edges}
            nodeTypes={NODE_TYPES}
            nodesDraggable={false}
            nodesConnectable={false}
            nodesFocusable={false}
            edgesFocusable={false}
            elementsSelectable={false}
            panOnDrag={false}
            panActivationKeyCode={null}
            zoomActivationKeyCode={null}
            zoomOnScroll={false}
            zoomOnPinch={false}
            zoomOnDoubleClick={false}
            preventScrolling={false}
            disableKeyboardA11y
          />
        </div>
      </div>
    </>
  );
}
