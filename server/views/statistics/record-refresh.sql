-- Completes a refresh's record with its notes, and stores it unless the level is NONE.
CREATE OR REPLACE FUNCTION tidemark.record_refresh(stats tidemark.refresh_stats) RETURNS tidemark.refresh_stats
LANGUAGE plpgsql AS $$
BEGIN
  stats.success := true;
  stats.changes := nullif(current_setting('tidemark.changes'), '{}');
  stats.statements := nullif(current_setting('tidemark.statements'), '[]');
  IF current_setting('tidemark.stats_level') <> 'none' THEN
    INSERT INTO tidemark.refresh_stats OVERRIDING USER VALUE SELECT stats.* RETURNING id INTO stats.id;
  END IF;
  RETURN stats;
END $$;
