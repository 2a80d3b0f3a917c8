-- A plain view reads with its owner's rights, so an owner other than the catalog's needs to read what lies
-- directly beneath it. Without rights on the schema, that role cannot name those relations.
CREATE OR REPLACE FUNCTION tidemark.lend_storage(view_id integer) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  unlent record;
BEGIN
  FOR unlent IN SELECT * FROM tidemark.unlent_storage() u WHERE u.view_id = lend_storage.view_id LOOP
    -- A former owner loses the right.
    PERFORM tidemark.make_private((parse_ident(unlent.storage::text))[2]);
    EXECUTE format('GRANT SELECT ON %s TO %s', unlent.storage, unlent.owner);
  END LOOP;
END $$;
