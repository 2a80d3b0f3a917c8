-- Records that a materialized view copies the real-time view `source`, and returns its id.
CREATE OR REPLACE FUNCTION tidemark.enrol_adopted(view regclass, source integer) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
  beneath tidemark.mviews := (SELECT v FROM tidemark.mviews v WHERE v.id = source);
  enrolled integer := tidemark.enrol(view, beneath.pinned_settings);
BEGIN
  UPDATE tidemark.mviews SET kind = 'adopted', source_id = source, query = beneath.query WHERE id = enrolled;
  RETURN enrolled;
END $$;
