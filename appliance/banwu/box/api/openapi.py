"""Prints the OpenAPI document with no box running. The pages' types are made from it: `npm run types`."""

import json

from banwu.box.api.app import make_api

if __name__ == "__main__":
    print(json.dumps(make_api().openapi()))
