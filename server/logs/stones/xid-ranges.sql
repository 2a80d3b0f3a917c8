-- The ranges of transaction ids, low <= xid < high, that hold the rows pending at a position, or else the
-- rows consumed at it. Searching the index range by range never wades through rows of the other kind.
-- The position's own transaction can have rows of both kinds, so is_pending() still decides.
CREATE OR REPLACE FUNCTION tidemark.xid_ranges(p tidemark.log_position, pending boolean)
RETURNS TABLE (low xid8, high xid8) LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE ROWS 3 AS $$
DECLARE
  below xid8 := pg_snapshot_xmax(p.snapshot);
  unfinished xid8;
  after xid8;
  gap xid8 := '0';
BEGIN
  FOR unfinished IN SELECT unnest(tidemark.unfinished_xids(p)) ORDER BY 1 LOOP
    after := (unfinished::text::numeric + 1)::text;
    IF pending THEN low := unfinished; high := after; ELSE low := gap; high := unfinished; END IF;
    RETURN NEXT;
    gap := after;
  END LOOP;
  IF pending THEN low := below; high := '18446744073709551615'; ELSE low := gap; high := below; END IF;
  RETURN NEXT;
  IF NOT pending AND p.seq > 0 THEN
    low := p.xid; high := (p.xid::text::numeric + 1)::text;
    RETURN NEXT;
  END IF;
END $$;
