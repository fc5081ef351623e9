import os
import socket
import stat
import threading
import time

import pytest

from headwater import _pipeline
from headwater._delivery import outbox


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_an_open_run_is_announced_and_beats_without_a_flush(make, receiver, monkeypatch):
    monkeypatch.setattr(_pipeline, "_BEAT_SECONDS", 0.01)
    hw = make()
    with hw.run("job"):
        eventually(lambda: len(receiver.records) >= 3)
        assert receiver.spans == []
    hw.flush()
    assert {each["attributes"]["headwater.heartbeat_ms"] for each in receiver.announcements(receiver.named("job"))} == {
        30_000
    }
    assert not hw._pipeline._beats


@pytest.mark.parametrize("status", [503, 404, 400, 413])
def test_retries_in_the_background(status, make, receiver, monkeypatch):
    monkeypatch.setattr(outbox, "_FIRST_RETRY_SECONDS", 0.01)
    receiver.status = status
    make().claim("kept")
    eventually(lambda: receiver.requests >= 2)
    receiver.status = 200
    eventually(lambda: receiver.spans)


def test_gives_up_only_a_span_that_is_refused(hw, receiver, caplog):
    receiver.status = lambda body: 400 if "refused" in body else 200
    for name in ("first", "refused", "second", "third"):
        hw.remember(name, 1)
    eventually(lambda: "HTTP 400" in caplog.text)
    assert hw.flush()
    assert list(receiver.parents()) == ["first", "second", "third"]


def test_splits_a_batch_and_cuts_a_span_that_is_too_large(hw, receiver):
    receiver.status = lambda body: 413 if len(body) > 50_000 else 200
    for number in range(200):
        hw.remember("small", number)
    hw.remember("large", "x" * 300_000)
    assert hw.flush()
    assert len(receiver.spans) == 201
    assert "headwater.input" in receiver.named("large")["attributes"]["headwater.cut"]


@pytest.mark.parametrize("url", ["127.0.0.1", "http://", "http://127.0.0.1:port", "http://[x"])
def test_an_address_that_cannot_be_read_costs_one_warning(url, make, caplog):
    hw = make(url=url)
    hw.claim("unsent")
    assert not hw.flush()
    assert len(caplog.records) == 1


def test_an_effect_s_start_is_synced_before_it_runs(make, receiver, tmp_path, monkeypatch):
    seen = []
    monkeypatch.setattr(outbox, "_GATHER_SECONDS", 60)
    monkeypatch.setattr(
        os, "fsync", lambda file: seen.append("folder" if stat.S_ISDIR(os.fstat(file).st_mode) else "file")
    )
    hw = make(spool=tmp_path)
    hw.tool("look")(seen.append)("look")
    for _ in range(2):
        hw.tool("pay", effect="irreversible")(seen.append)("pay")
    assert seen == ["look", "file", "folder", "pay", "file", "pay"]
    assert [stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()] == [0o600]
    assert hw.flush()
    assert (len(receiver.records), list(tmp_path.iterdir())) == (5, [])


def test_torn_lines_cost_only_themselves_and_other_files_stay(make, receiver, tmp_path, caplog):
    receiver.status = 404
    first = make(spool=tmp_path)
    for key in "abc":
        first.remember(key, 1)
    assert not first.shutdown()
    a, b, c = sorted(
        (line for file in tmp_path.iterdir() for line in file.read_bytes().splitlines()),
        key=lambda line: line[line.index(b"memory ") :],
    )
    for file in tmp_path.iterdir():
        file.unlink()
    (tmp_path / "v1-1700000000000-0123456789abcdef.open").write_bytes(
        b"\n".join([a, b"\0\xff" + b[90:], b"null", c, b[:-9]])
    )
    others = {tmp_path / "notes.jsonl", tmp_path / "v2-1700000000000-0123456789abcdef.jsonl"}
    for other in others:
        other.write_bytes(b)
    receiver.status = 200
    assert make(spool=tmp_path).flush()
    assert (list(receiver.parents()), set(tmp_path.iterdir())) == (["a", "c"], others)
    assert "only a newer SDK can send" in caplog.text


@pytest.mark.parametrize("fault", ["not a folder", "at its limit"])
def test_a_spool_that_cannot_be_used_costs_one_warning(fault, make, receiver, tmp_path, caplog):
    full = tmp_path / "v1-1700000000000-filler"
    full.touch()
    os.truncate(full, 255 * 2**20)
    hw = make(spool=full if fault == "not a folder" else tmp_path)
    assert hw.tool("pay", effect="irreversible")(lambda: "paid")() == "paid"
    assert hw.flush()
    assert (len(receiver.records), len(caplog.records)) == (2, 1)
    assert "cannot use the spool" in caplog.text


def test_a_stalled_name_look_up_does_not_hold_up_a_flush(hw, monkeypatch):
    released, look_up = threading.Event(), socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args: released.wait(30) and look_up(*args))
    hw.claim("late")
    assert not hw.span_processor().force_flush(100)
    released.set()
    assert hw.flush()


@pytest.mark.parametrize("status", [401, 403])
def test_a_denied_key_costs_a_warning_and_no_spans(status, make, receiver, tmp_path, caplog, monkeypatch):
    receiver.status = status
    hw = make(api_key="hw_wrong", spool=tmp_path)
    hw.remember("kept", 1)
    assert not hw.shutdown()
    assert receiver.authorization == "Bearer hw_wrong"
    assert "HEADWATER_API_KEY" in caplog.text
    assert "hw_wrong" not in caplog.text

    receiver.status = 200
    monkeypatch.setenv("HEADWATER_API_KEY", "hw_right\n")
    assert make(spool=tmp_path).flush()
    assert list(receiver.parents()) == ["kept"]


def test_a_key_that_cannot_be_a_header_is_not_quoted(make, caplog):
    hw = make(api_key="hw_first\nhw_second")
    hw.claim("unsent")
    assert not hw.flush()
    assert "API key" in caplog.text
    assert "hw_first" not in caplog.text
