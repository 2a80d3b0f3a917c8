/** Makes the database believe, for as long as any test takes, that a scheduler is running. */
export const HEARTBEAT = `INSERT INTO tidemark.heartbeats (id, host, pid, load, seen_at)
  VALUES (gen_random_uuid(), 'here', 1, 'idle', now() + interval '1 hour')`;
