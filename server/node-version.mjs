const LEAST_MAJOR = 26;

/**
 * npm only warns of an older Node, on which a missing built-in would fail in the middle of some work.
 * @returns {{ message: string, hint: string } | undefined}
 */
export function nodeVersionProblem() {
  const { node } = process.versions;
  if (Number.parseInt(node, 10) >= LEAST_MAJOR) return undefined;
  return {
    message: `Tidemark needs Node.js ${LEAST_MAJOR} or later, and this is ${node}.`,
    hint: "Install a newer Node.js, and put it first on PATH.",
  };
}
