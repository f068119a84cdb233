"""Prints the OpenAPI description, from which the page's types are made."""

import json
import sys

from gitmem.frontends.web.api import build_api

json.dump(build_api().openapi(), sys.stdout)
