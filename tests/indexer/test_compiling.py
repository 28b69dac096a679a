import subprocess
import sys

from tests.support.routing import place_at, router_for
from tests.support.streets import way

REQUEST = """
import sys
from indexer.streets.anchors import Anchors
from indexer.streets.model import Streets
from search_app.routing.router import Router

router = Router(Streets.load(sys.argv[1]), Anchors.load(sys.argv[1]))
print(round(router.reach((48, 11), max_m=500).routes([0])[0].distance_m))
print([name for name in ("numba.np.arraymath", "shapely", "osmium") if name in sys.modules])
"""


def test_a_new_process_answers_from_stored_kernels_without_the_compiler(tmp_path):
    router = router_for(tmp_path, [way((0, 0), (300, 0))], [place_at(200, 0)])
    router.warm_up()
    router.streets.save(tmp_path)
    router.anchors.save(tmp_path)
    output = subprocess.check_output([sys.executable, "-c", REQUEST, tmp_path], text=True)
    assert output.splitlines() == ["200", "[]"]
