"""validate_report.py SCHEMA REPORT...: the schema must accept each report, and name every member of it."""
import json
import sys

import jsonschema


def closed(node):
    if node.get("type") == "object" and "properties" in node:
        node["additionalProperties"] = False
    return node


with open(sys.argv[1], encoding="utf-8") as file:
    schema = json.load(file, object_hook=closed)
for path in sys.argv[2:]:
    with open(path, encoding="utf-8") as file:
        jsonschema.validate(json.load(file), schema)
