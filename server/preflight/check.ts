export interface Check {
  subject: string;
  /** Tidemark works without what is only advised. */
  status: "ok" | "advised" | "failed";
  detail: string;
  /** Statements for an administrator. Empty where no statement helps. */
  fixes: string[];
}

export function passed(subject: string, detail: string): Check {
  return { subject, status: "ok", detail, fixes: [] };
}

export function failed(subject: string, detail: string, ...fixes: string[]): Check {
  return { subject, status: "failed", detail, fixes };
}

export function advised(subject: string, detail: string, ...fixes: string[]): Check {
  return { subject, status: "advised", detail, fixes };
}
