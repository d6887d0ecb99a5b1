"""Whether a verdict depends on the seed: python -m tests.benchmarks.mutants [SEEDS [EXERCISE …]]

The first seed is the notebook's own.
"""

import ast
import sys
import time

from tests.lessons.answers import WITH_CASES
from tests.lessons.mutants import unsteady


def text(new):
    parts = new if isinstance(new, list) else [new]
    return "; ".join(ast.unparse(ast.fix_missing_locations(part)) for part in parts)[:70]


def main(seeds=20, *names):
    tried = unsteady_count = 0
    for name in names or WITH_CASES:
        start = time.process_time()
        count, found = unsteady(name, "masters", int(seeds))
        tried, unsteady_count = tried + count, unsteady_count + len(found)
        print(f"{name}: {len(found)} of {count}, in {time.process_time() - start:.0f} CPU s")
        for edit, seed, kind in found:
            old, new = next(iter(edit.changes.items()))
            print(f"  {text(old)} → {text(new)}: passes at home, not on seed {seed} ({kind})")
    print(f"{unsteady_count} of {tried} edits are unsteady")


if __name__ == "__main__":
    main(*sys.argv[1:])
