export function findPostgresBinaries(): string | undefined;
