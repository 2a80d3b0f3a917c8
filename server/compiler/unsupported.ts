/** A valid query that has no fast plan. The message names the construct, and is shown as the reason. */
export class Unsupported extends Error {}
