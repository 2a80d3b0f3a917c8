export function findChromium(): string | undefined;
export function findPgBouncer(): string | undefined;
