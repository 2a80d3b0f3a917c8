CREATE SCHEMA "tidemark";
