import tempfile

import psycopg
import pytest

from support.postgres import Postgres


@pytest.fixture(scope="session")
def cluster():
    with tempfile.TemporaryDirectory() as folder:  # tmp_path can be too long for a socket
        postgres = Postgres(folder)
        try:
            yield postgres
        finally:
            postgres.crash()


@pytest.fixture
def server(cluster):
    """A running server with an empty database. A test may leave it crashed."""
    if not cluster.is_running:
        cluster.start()
    with psycopg.connect(cluster.url) as db:
        db.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    return cluster
