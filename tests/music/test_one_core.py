from threadpoolctl import threadpool_info, threadpool_limits

from banwu.music.one_core import one_core


def threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_the_callers_threads_come_back_when_the_last_of_two_overlapping_calls_ends():
    with threadpool_limits(2, "blas"):
        before, first, second = threads(), one_core(), one_core()
        first.__enter__()
        with second:
            first.__exit__(None, None, None)
            assert threads() <= {1}
        assert threads() == before
