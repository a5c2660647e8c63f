import pytest
import threadpoolctl

pytest.register_assert_rewrite("cluster", "faults", "oracle", "support")


@pytest.fixture(autouse=True, scope="session")
def _one_blas_thread():
    """The oracle's matrices are small, and idle BLAS threads would spin on the program's cores."""
    with threadpoolctl.threadpool_limits(1):
        yield
