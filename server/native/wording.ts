import type { RefreshCall } from "./adopt/refresh-calls";
import type { Affected } from "./swap/survey";

// The command line and the pages share these, so this file must stay fit for the browser.

const EFFECTS: Record<Affected["effect"], string> = {
  rebuilt: "built again, and so refreshed",
  repointed: "kept",
  recompiled: "compiled again; its next refresh is complete",
};

export const dependentLine = ({ kind, name, effect }: Affected): string =>
  `${kind} ${name}: ${EFFECTS[effect]}`;

export const callLine = ({ source, place, statement, isCertain }: RefreshCall): string =>
  `${source} ${place}${isCertain ? "" : " (perhaps)"}: ${statement}`;
