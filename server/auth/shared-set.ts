// Actions, handlers and pages are bundled apart, and share nothing but the process.
const shared = globalThis as { tidemarkSets?: Record<string, Set<string>> };

/** The process's one set of this name, which forgets each member after a time. */
export function sharedSet(
  name: string,
  seconds: number,
): { add(member: string): void; has(member: string): boolean } {
  shared.tidemarkSets ??= {};
  shared.tidemarkSets[name] ??= new Set();
  const members = shared.tidemarkSets[name];
  return {
    add(member) {
      members.add(member);
      setTimeout(() => members.delete(member), seconds * 1000).unref();
    },
    has: (member) => members.has(member),
  };
}
