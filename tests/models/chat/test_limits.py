import pytest

from workbench.models.chat import ChatError
from workbench.models.chat.limits import Throttle
from workbench.settings.chat import ChatSettings


@pytest.mark.parametrize(("seconds", "failed"), [(60, False), (1, True)])
def test_a_slow_or_failing_endpoint_gets_fewer_requests_until_it_recovers(seconds, failed):
    throttle = Throttle(ChatSettings(concurrency=4), wait_seconds=0)
    for _ in range(3):
        throttle.observe(seconds, failed=failed)
    with throttle.slot(), pytest.raises(ChatError, match="busy"), throttle.slot():
        pass
    for _ in range(20):
        throttle.observe(1, failed=False)
    assert throttle.limit == 4


def test_throttling_can_be_switched_off():
    throttle = Throttle(ChatSettings(concurrency=4, throttle=False), wait_seconds=0)
    throttle.observe(60, failed=True)
    assert throttle.limit == 4
