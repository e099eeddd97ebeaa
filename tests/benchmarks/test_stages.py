from benchmarks.gpu import drawn_photos
from benchmarks.stages import STAGES, print_stages
from fkg.vision.extractor import Extractor


def test_every_stage_is_a_function_of_the_extractor(taxonomy, capsys):
    print_stages(Extractor(taxonomy, for_graph=True), drawn_photos()[:1])
    rows = (line.strip().rsplit(maxsplit=1) for line in capsys.readouterr().out.splitlines()[2:])
    assert [stage for stage, _ in rows] == [*STAGES, "other", "all"]
