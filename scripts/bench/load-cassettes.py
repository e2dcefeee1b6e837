"""The baseline for cassettes: PyYAML's C loader loads each file, and checks nothing."""
import pathlib
import sys

import yaml

for path in pathlib.Path(sys.argv[1]).iterdir():
    yaml.load(path.read_bytes(), Loader=yaml.CSafeLoader)
