-- Called before a refresh: when the oldest change that a view lacks was made, if other views follow its log.
CREATE OR REPLACE FUNCTION tidemark.since_to_pass_on(view_id integer) RETURNS timestamptz
LANGUAGE plpgsql STABLE AS $$
BEGIN
  IF tidemark.log_id(to_regclass(format('tidemark.v%s_result', view_id))) IS NULL THEN
    RETURN NULL;
  END IF;
  RETURN (SELECT b.behind_since FROM tidemark.inherited_backlogs(ARRAY[view_id], inspected => '{}') AS b);
END $$;
