"""One view of all the stations that share a database."""
