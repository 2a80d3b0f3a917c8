// npm only warns of an older Node, on which a missing built-in would fail in the middle of some work.
const LEAST_MAJOR = 26;

if (Number.parseInt(process.versions.node, 10) < LEAST_MAJOR) {
  console.error(
    `error: Tidemark needs Node.js ${LEAST_MAJOR} or later, and this is ${process.versions.node}.`,
  );
  console.error("hint: Install a newer Node.js, and put it first on PATH.");
  process.exit(1);
}
