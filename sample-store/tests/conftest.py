import os

os.environ.setdefault("PGDATABASE", "larder_test")
