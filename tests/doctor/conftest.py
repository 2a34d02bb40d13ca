import pytest

pytest.register_assert_rewrite("tests.doctor.bench")

from tests.doctor.bench import Bench  # noqa: E402


@pytest.fixture
def bench(tmp_path, add_pwm_chip):
    pytest.importorskip("gpiod", reason="doctor needs Linux")
    add_pwm_chip()
    return Bench(tmp_path)
