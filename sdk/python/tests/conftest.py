import os
import subprocess
import sys
import textwrap

import pytest
from receiver import Receiver

from headwater import Headwater, _guard


@pytest.fixture(autouse=True)
def clean_slate(monkeypatch):
    _guard._warned.clear()
    for name in [name for name in os.environ if name.startswith(("HEADWATER_", "OTEL_"))]:
        monkeypatch.delenv(name)


@pytest.fixture
def receiver():
    receiver = Receiver()
    yield receiver
    receiver.close()


@pytest.fixture
def make(receiver):
    """Makes SDKs that leave the global provider alone, as all the tests share it."""
    made = []

    def make(**options):
        made.append(Headwater(service="test", **{"url": receiver.url, **options}))
        made[-1].span_processor()
        return made[-1]

    yield make
    for hw in made:
        hw.shutdown()


@pytest.fixture
def hw(make):
    return make()


@pytest.fixture
def script(receiver, tmp_path):
    """Runs code in a process of its own, with `hw` sending to the receiver."""

    def script(code, **env):
        path = tmp_path / "agent.py"
        path.write_text('from headwater import Headwater\nhw = Headwater(service="test")\n' + textwrap.dedent(code))
        env = {**os.environ, "HEADWATER_URL": receiver.url, **env}
        return subprocess.run([sys.executable, path], env=env, capture_output=True, text=True, timeout=60)

    return script
