from contextlib import suppress

import grimp
import psutil

from tests.running_box import running_box
from tests.songs import write_song


def test_no_module_imports_itself_in_a_circle():
    graph = grimp.build_graph("banwu", cache_dir=None)
    left = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    while leaves := {module for module, imported in left.items() if imported.isdisjoint(left)}:
        left = {module: imported for module, imported in left.items() if module not in leaves}
    assert sorted(left) == []


def test_the_daemon_loads_no_decoder_and_no_model(tmp_path, songs):
    write_song(songs / "a.mp3", seconds=8)
    with running_box(tmp_path) as box:
        id = box.dance("a.mp3")["id"]
        box.patch(f"/api/songs/{id}/labels", style="rap")
        for route in (f"songs/{id}/frames", f"songs/{id}/audio", "moves", "status", "now"):
            assert box.http.get(f"/api/{route}").is_success
        daemon = psutil.Process(box.process.pid)
        assert heavy_libraries(daemon) == set()
        assert set().union(*map(heavy_libraries, daemon.children())) >= {"libavcodec", "onnxruntime"}


def heavy_libraries(process):
    with suppress(psutil.NoSuchProcess):  # a passing worker may end meanwhile
        loaded = " ".join(part.path for part in process.memory_maps())
        return {name for name in ("libavcodec", "onnxruntime", "scipy/") if name in loaded}
    return set()
