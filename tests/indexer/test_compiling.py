import os
import subprocess
import sys

FILES = {
    "__init__": "",
    "constants": "SCALE = 2",
    "offsets": "import numpy as np\nOFFSETS = np.array([1])",
    "helpers": """
from indexer.compiling import helper
from sums import offsets

@helper
def shifted(x):
    return x + offsets.OFFSETS[0]
""",
    "kernels": """
from indexer.compiling import kernel
from sums.constants import SCALE
from sums.helpers import shifted

@kernel
def total(x):
    return SCALE * shifted(x)
""",
}
RUN = "from sums.kernels import total; print(total(10), len(total.stats.cache_hits))"
# One after the other, each with the result and how many kernels then came from the cache.
EDITS = [
    ("constants", "SCALE = 2", "SCALE = 2\nUNUSED = 5", "22 1"),
    ("constants", "2", "3", "33 0"),
    ("helpers", "x +", "x -", "27 0"),
    ("offsets", "[1]", "[5]", "15 0"),
]


def test_a_stored_kernel_is_used_until_something_compiled_into_it_changes(tmp_path):
    def run():
        paths = {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
        command = [sys.executable, "-B", "-c", RUN]
        return subprocess.check_output(command, env=os.environ | paths, text=True).strip()

    (tmp_path / "sums").mkdir()
    for name, text in FILES.items():
        (tmp_path / "sums" / f"{name}.py").write_text(text)
    assert run() == "22 0"
    for module, old, new, expected in EDITS:
        file = tmp_path / "sums" / f"{module}.py"
        file.write_text(file.read_text().replace(old, new))
        assert run() == expected, module
