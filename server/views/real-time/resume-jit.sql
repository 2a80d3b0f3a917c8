-- Undoes tidemark.suspend_jit().
CREATE OR REPLACE FUNCTION tidemark.resume_jit() RETURNS void
LANGUAGE plpgsql STABLE AS $$
BEGIN
  IF current_setting('tidemark.jit_suspended', true) = 'on' THEN
    PERFORM set_config('jit', 'on', true), set_config('tidemark.jit_suspended', 'off', true);
  END IF;
END $$;
