import numpy as np
import pytest

from models.train.form.recordings import TEST, TUNING


def test_no_recording_both_tunes_and_tests():
    assert not set(TUNING) & set(TEST)


@pytest.mark.parametrize("bars", [1, 5, 60])
def test_the_shipped_network_computes_what_the_trained_one_does(bars):
    torch = pytest.importorskip("torch")
    from models.train.form.network import BarNetwork, exported

    torch.manual_seed(bars)
    rng, trained = np.random.default_rng(bars), BarNetwork(3).eval()
    table, repeats = rng.uniform(-3, 3, (bars, 3)), rng.dirichlet(np.ones(bars), bars)
    wanted = trained(torch.tensor(table).float()[None], torch.tensor(repeats).float()[None], torch.ones(1, bars, 1))
    shipped = exported(trained, dict.fromkeys("abc", (0.0, 1.0)))
    found = shipped(dict(zip("abc", table.T, strict=True)), repeats)
    assert np.column_stack(found) == pytest.approx(wanted[0].detach().numpy(), abs=0.02)
