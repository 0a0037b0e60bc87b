import tempfile

import psycopg
import pytest

from support.postgres import Postgres


@pytest.fixture(scope="session")
def cluster():
    with tempfile.TemporaryDirectory() as folder:  # tmp_path can be too long for a socket
        yield Postgres(folder)


@pytest.fixture
def server(cluster):
    cluster.start()
    try:
        with psycopg.connect(cluster.url) as db:
            db.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        yield cluster
    finally:
        cluster.crash()
