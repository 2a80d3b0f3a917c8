import { type ReactNode, useState } from "react";
import type { Problem } from "@/server/errors";

/** The dashboard's --allow-publication. Its checkbox appears once an action has been refused for lack of it. */
export function usePublicationConsent(problem: Problem | undefined): [boolean, ReactNode] {
  const [isGiven, setGiven] = useState(false);
  const checkbox = (isGiven || problem?.code === "all_tables_published") && (
    <label className="flex items-center gap-2">
      <input type="checkbox" checked={isGiven} onChange={(event) => setGiven(event.target.checked)} />
      Allow the publication: every subscriber copes with Tidemark's tables
    </label>
  );
  return [isGiven, checkbox];
}
