-- Picks one of a group's values, for types that cannot themselves be grouped.
CREATE OR REPLACE FUNCTION tidemark.first_of(anyelement, anyelement) RETURNS anyelement
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE AS 'SELECT $1';

CREATE OR REPLACE AGGREGATE tidemark.any_value(anyelement) (
  SFUNC = tidemark.first_of, COMBINEFUNC = tidemark.first_of, STYPE = anyelement, PARALLEL = SAFE
);
