-- How much a view's refreshes record: 'none', 'typical' or 'advanced'.
CREATE OR REPLACE FUNCTION tidemark.stats_level(view_id integer) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (SELECT coalesce(v.stats_level, s.default_stats_level) FROM tidemark.mviews v, tidemark.settings s WHERE v.id = view_id);
END $$;
