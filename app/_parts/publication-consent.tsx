import { type ReactNode, useState } from "react";
import { Checkbox } from "@/components/ui/checkbox";
import type { Problem } from "@/server/errors";

/** The dashboard's --allow-publication. Its checkbox appears once an action has been refused for lack of it. */
export function usePublicationConsent(problem: Problem | undefined): [boolean, ReactNode] {
  const [isGiven, setGiven] = useState(false);
  const checkbox = (isGiven || problem?.code === "all_tables_published") && (
    <Checkbox isOn={isGiven} onChange={setGiven}>
      Allow the publication: every subscriber copes with Tidemark's tables
    </Checkbox>
  );
  return [isGiven, checkbox];
}
