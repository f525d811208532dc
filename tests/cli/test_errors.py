from tests.command_line import invoke
from tests.stored.samples import STORED


def test_a_path_that_cannot_even_be_looked_at_is_one_line_of_error(tmp_path):
    output = tmp_path / f"{'舞' * 100}.bvh"
    result = invoke("export", STORED / "song.dance", "-o", output, "--song", "a.mp3")
    assert (result.exit_code, result.output) == (1, f"Error: {output}: File name too long\n")
