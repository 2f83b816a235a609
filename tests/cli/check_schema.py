"""The JSON Schema, as an outside validator reads it, takes our examples and refuses what the reader refuses."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import jsonschema
import yaml

PROGRAM = os.environ["SEISSOLC"]
PROBES = [None, True, "", "banana", "auto", -1e40, -1, 0, 0.5, 1, 3, 1e40, [], [1], [1, 2], [1, 2, 3], {}, {"zz": 1}]


class Loader(yaml.SafeLoader):
    """Reads 1e12 as a number, as YAML 1.2 and editors do."""


Loader.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"^[-+]?[\d.]+[eE][-+]?\d+$"), list("-+.0123456789"))


def kinds(schema):
    kind = schema.get("type", [])
    return [kind] if isinstance(kind, str) else kind


def example(schema):
    """The least value that is valid."""
    if "anyOf" in schema:
        return example(schema["anyOf"][0])
    if "enum" in schema or "const" in schema:
        return schema.get("enum", [schema.get("const")])[0]
    if "object" in kinds(schema):
        if schema.get("minProperties"):
            return {"a": example(schema["additionalProperties"])}
        return {key: example(schema["properties"][key]) for key in schema.get("required", [])}
    if "array" in kinds(schema):
        return [example(schema["items"])] * schema.get("minItems", 1)
    if "string" in kinds(schema):
        return "2 * x" if "pattern" in schema else "text"
    return schema.get("minimum", schema.get("maximum", 1))


def values(schema, seen):
    """Values, good and bad, with one thing changed at any depth. A part that comes again is tried once."""
    fingerprint = json.dumps({key: part for key, part in schema.items() if key != "description"})
    good = example(schema)
    yield good
    if fingerprint in seen:
        yield {"zz": 1}
        return
    seen.add(fingerprint)
    yield from PROBES
    yield from schema.get("enum", [])
    for end in ("minimum", "exclusiveMinimum", "maximum"):
        if end in schema:
            step = max(1, abs(schema[end]) / 100)
            yield from (schema[end] - step, schema[end], schema[end] + step)
    for shape in schema.get("anyOf", []):
        yield from values(shape, seen)
    for missing in schema.get("required", []):
        yield {key: value for key, value in good.items() if key != missing}
    for key, part in schema.get("properties", {}).items():
        yield from ({**good, key: value} for value in values(part, seen))
    if isinstance(schema.get("additionalProperties"), dict):
        yield from ({"a": value} for value in values(schema["additionalProperties"], seen))
    if "items" in schema:
        yield from ([value, *good[1:]] for value in values(schema["items"], seen))


def main():
    schema = json.loads(subprocess.check_output([PROGRAM, "schema"]))
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)

    subprocess.check_call([PROGRAM, "init", "starter.yaml"])
    examples = [Path("starter.yaml"), *Path(os.environ["SOURCE_DIR"], "configs").glob("**/*.yaml")]
    assert len(examples) > 3
    for path in examples:
        problems = [problem.message for problem in validator.iter_errors(yaml.load(path.read_text(), Loader))]
        assert not problems, (path, problems)

    configs = list(values(schema, set()))
    lines = "".join(json.dumps(config) + "\n" for config in configs)
    answers = subprocess.check_output([sys.argv[1]], input=lines, text=True).splitlines()
    pairs = list(zip(configs, answers, strict=True))
    differing = [(config, answer) for config, answer in pairs if validator.is_valid(config) != (answer == "ok")]
    assert not differing, differing[:5]
    taken = answers.count("ok")
    print(f"schema and reader both take {taken} configs and both refuse {len(answers) - taken}")
    assert taken > 300 and len(answers) - taken > 300


main()
