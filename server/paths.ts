/**
 * The package's own folder, which holds the migrations and SQL routines. Bundles lose track of their
 * source location, so the build and the `tidemark` launcher name it; tests and scripts run from it.
 */
export const packageRoot: string = process.env.TIDEMARK_ROOT ?? process.cwd();
