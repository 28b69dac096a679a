import os
import subprocess
import sys

import pytest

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


@pytest.mark.parametrize(
    ("module", "old", "new", "expected"),
    [
        ("constants", "SCALE = 2", "SCALE = 2\nUNUSED = 5", "22 1"),
        ("constants", "2", "3", "33 0"),
        ("helpers", "x +", "x -", "18 0"),
        ("offsets", "[1]", "[5]", "30 0"),
    ],
)
def test_a_stored_kernel_is_used_until_something_compiled_into_it_changes(
    tmp_path, module, old, new, expected
):
    def run():
        paths = {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
        command = [sys.executable, "-B", "-c", RUN]
        return subprocess.check_output(command, env=os.environ | paths, text=True).strip()

    (tmp_path / "sums").mkdir()
    for name, text in FILES.items():
        (tmp_path / "sums" / f"{name}.py").write_text(text)
    assert run() == "22 0"
    (tmp_path / "sums" / f"{module}.py").write_text(FILES[module].replace(old, new))
    assert run() == expected
