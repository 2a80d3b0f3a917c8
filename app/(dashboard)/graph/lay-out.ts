import { Graph as Layered, layout } from "@dagrejs/dagre";
import type { Graph } from "@/server/catalog/reads/graph/graph";

export const NODE_SIZE = { width: 248, height: 64 };

export interface Layout {
  width: number;
  height: number;
  /** Each node's top left corner. */
  corner(oid: number): { x: number; y: number };
}

/** It depends on names and edges alone, so a change of health moves nothing. */
export function layOut({ nodes, edges }: Graph): Layout {
  const layered = new Layered();
  layered.setGraph({ rankdir: "LR", nodesep: 12, ranksep: 88, marginx: 16, marginy: 24 });
  for (const { oid } of nodes) layered.setNode(String(oid), { ...NODE_SIZE });
  for (const { input, reader } of edges) layered.setEdge(String(input), String(reader), {});
  layout(layered);
  const { width, height } = layered.graph();
  return {
    width,
    height,
    corner(oid) {
      const { x, y } = layered.node(String(oid));
      return { x: x - NODE_SIZE.width / 2, y: y - NODE_SIZE.height / 2 };
    },
  };
}
