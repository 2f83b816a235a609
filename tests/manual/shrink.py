"""usage: shrink.py PROGRAM ARGUMENT...

Runs seissolc or scaling-model at the lowest order, on a box of a few cells. The rest of the config stays as it is.
"""

import json
import os
import sys

import yaml

ORDER = 2
CELLS_ACROSS = 4


def assign(config, path, value):
    """As --set does."""
    *parents, last = (int(key) if key.isdigit() else key for key in path.split("."))
    for key in parents:
        config = config[key] if isinstance(config, list) else config.setdefault(key, {})
    if isinstance(config, list):
        config[last : last + 1] = [] if value is None else [value]
    elif value is None:
        config.pop(last, None)
    else:
        config[last] = value


def changes(config):
    """The keys that make the config small, with their values."""
    found = {"order": ORDER}
    box = config.get("mesh", {}).get("box")
    if box is None:
        return found
    size = max(float(box[axis][1]) - float(box[axis][0]) for axis in "xy") / CELLS_ACROSS
    found["mesh.box.padding"] = False
    sized = {f"mesh.box.{key}.{n}": item for key in ("layers", "refine") for n, item in enumerate(box.get(key, []))}
    if "layers" not in box:
        found |= {"mesh.box.layers": [{"group": 1, "top": box.get("top", 0), "size": size}]}
    found |= {f"mesh.box.{key}": None for key in ("top", "frequency") if key in box}
    for path, item in sized.items():
        found[f"{path}.size"] = size
        if "frequency" in item:
            found[f"{path}.frequency"] = None
    if "fault" in box:
        found["mesh.box.fault.size"] = size
    return found


def shrink_file(path):
    config = yaml.safe_load(path.read_text())
    for key, value in changes(config).items():
        assign(config, key, value)
    path.write_text(yaml.safe_dump(config))


def further_arguments(arguments):
    if arguments[0] == "proxy":
        return ["--order", str(ORDER), "--elements", "200"]
    configs = [name for name in arguments[:2] if name.endswith(".yaml")]
    if not configs or arguments[0] in ("init", "import"):
        return []
    with open(configs[0]) as file:
        config = yaml.safe_load(file)
    for option, assignment in zip(arguments, arguments[1:], strict=False):
        if option == "--set":
            path, _, value = assignment.partition("=")
            assign(config, path, yaml.safe_load(value))
    return [word for path, value in changes(config).items() for word in ("--set", f"{path}={json.dumps(value)}")]


if __name__ == "__main__":
    os.execv(sys.argv[1], sys.argv[1:] + further_arguments(sys.argv[2:]))
