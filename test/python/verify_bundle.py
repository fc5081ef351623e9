"""A second verifier, which follows audit/FORMAT.md and shares no code with Headwater.

Usage: verify_bundle.py PINNED_KEY FILE...   It prints "ok" or a reason for each file.
If TSA_ROOT names a certificate in PEM, OpenSSL checks each time stamp against it, and their times follow the "ok".
"""

from __future__ import annotations

import base64
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
from datetime import datetime, timezone
from decimal import Decimal
from pathlib import Path
from typing import Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

SECTIONS = ["about", "analysis", "report", "keys", "traces"]
OPENING = '<script type="application/json" id="headwater-bundle">'


def need(condition: object, reason: str) -> None:
    if not condition:
        raise ValueError(reason)


def sha(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def canonical(value: Any) -> str:
    if isinstance(value, dict):
        keys = sorted(value, key=lambda key: key.encode("utf-16-be"))
        return "{" + ",".join(f"{canonical(key)}:{canonical(value[key])}" for key in keys) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(canonical, value)) + "]"
    if isinstance(value, float):
        exact = Decimal(repr(value)).normalize()
        return "0" if value == 0 else format(exact, "f" if 1e-6 <= abs(value) < 1e21 else "e")
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def number(text: str) -> float:
    need(Decimal(text) == Decimal(repr(float(text))), f"the number {text}")
    return float(text)


def members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    need(len(dict(pairs)) == len(pairs), "a key is there twice")
    return dict(pairs)


def check_signature(key: str, text: str, signature: str) -> None:
    need(re.fullmatch("[0-9a-f]{128}", signature), "a signature's form")
    Ed25519PublicKey.from_public_bytes(bytes.fromhex(key)).verify(bytes.fromhex(signature), text.encode())


def merkle(leaves: list[str]) -> bytes:
    if len(leaves) <= 1:
        return hashlib.sha256(b"".join(b"\0" + leaf.encode() for leaf in leaves)).digest()
    split = 1 << (len(leaves) - 1).bit_length() - 1
    return hashlib.sha256(b"\1" + merkle(leaves[:split]) + merkle(leaves[split:])).digest()


def record_hash(record: dict[str, Any]) -> str:
    erased, witness, structure, content = (record[name] for name in ["erased", "witness", "structure", "content"])
    need(re.fullmatch("[0-9a-f]{64}" if erased else "[0-9a-f]{32}", witness), "a witness's form")
    need(erased in (0, 1, 2) and bool(content) == (erased == 0) and bool(structure) == (erased < 2), "an erasure")
    content_hash = witness if erased else sha(f"{witness}\n{content}")
    return str(witness) if erased == 2 else sha(f"{content_hash}\n{structure}")


def opened(signed: dict[str, Any], project: str) -> Any:
    entry = json.loads(signed["statement"])
    check_signature(entry["key"], signed["statement"], signed["signature"])
    need(entry["project"] == project, "another project")
    return entry


def check_trace(trace: dict[str, Any], keys: list[Any], project: str) -> None:
    entries = [opened(signed, project) for signed in trace["entries"]]
    need(entries and ascending([entry["sequence"] for entry in entries]), "the order of seals")
    parts = [entry["part"] for entry in entries if entry["type"] == "headwater.seal/1"]
    need(parts == list(range(1, len(parts) + 1)), "a missing seal")
    for at, entry in enumerate(entries):
        records = trace["entries"][at]["records"]
        need(entry["trace"] == trace["id"], "another trace")
        need(entry["key"] == [key for key in keys if key["sequence"] < entry["sequence"]][-1]["next"], "out of office")
        need(entry["type"] in ("headwater.seal/1", "headwater.expiry/1"), "an entry's type")
        if any(later["type"] == "headwater.expiry/1" for later in entries[at:]):
            need(not records, "expired records")
            continue
        need(all(record_hash(record) == record["hash"] for record in records), "a record's hash")
        leaves = [f"{trace['id']}:{record['span']}:{record['hash']}" for record in records]
        need(len(leaves) == entry["records"] and merkle(leaves).hex() == entry["root"], "a seal's root")


def path_root(leaf: str, index: int, size: int, path: list[str]) -> bytes:
    need(0 <= index < size and bool(path) == (size > 1), "a stamp's path")
    if size == 1:
        return merkle([leaf])
    split, neighbour = 1 << (size - 1).bit_length() - 1, bytes.fromhex(path[-1])
    if index < split:
        return hashlib.sha256(b"\1" + path_root(leaf, index, split, path[:-1]) + neighbour).digest()
    return hashlib.sha256(b"\1" + neighbour + path_root(leaf, index - split, size - split, path[:-1])).digest()


def check_stamp(stamp: dict[str, Any], seals: dict[int, list[str]], keys: list[str], project: str) -> None:
    checkpoint = opened(stamp["checkpoint"], project)
    need(checkpoint["type"] == "headwater.checkpoint/1" and checkpoint["key"] in keys, "a stamp's checkpoint")
    first, size = checkpoint["from"], checkpoint["size"]
    for seal in stamp["seals"]:
        place = int(seal["sequence"])
        statement, *rivals = seals.pop(place)
        need(not rivals, "two seals at a stamped place")
        root = path_root(sha(statement), place - first, size - first, seal["path"])
        need(root.hex() == checkpoint["root"], "a stamp's path")


def authoritys_time(stamp: dict[str, Any], root: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        token = Path(folder, "token")
        token.write_bytes(base64.b64decode(stamp["token"], validate=True))

        def openssl(*words: str) -> str:
            done = subprocess.run(["openssl", "ts", *words, "-token_in", "-in", token], capture_output=True, text=True)
            need(done.returncode == 0, "a stamp's token")
            return done.stdout

        stated = re.findall(r"Time stamp: (\w+ +\d+ [\d:]+)\S* (\d+)", openssl("-reply", "-text"))[0]
        time = datetime.strptime(" ".join(stated), "%b %d %H:%M:%S %Y").replace(tzinfo=timezone.utc)
        digest = sha(stamp["checkpoint"]["statement"])
        openssl("-verify", "-digest", digest, "-CAfile", root, "-attime", str(int(time.timestamp())))
        return time.isoformat()


def ascending(values: list[Any]) -> bool:
    return values == sorted(set(values))


def verify(text: str, pinned: str, root: str | None) -> list[str]:
    page = None
    if not text.lstrip().startswith("{"):
        start = text.index(OPENING) + len(OPENING)
        end = text.index("<", start)
        text, page = text[start:end], re.sub("\r\n?", "\n", text[:start] + text[end:]).rstrip(" \t\n") + "\n"
    bundle = json.loads(text, object_pairs_hook=members, parse_float=number, parse_int=number)
    need(bundle["format"] in ("headwater.bundle/1", "headwater.bundle/2"), "an unknown format")
    sections = [*SECTIONS, "stamps"] if "stamps" in bundle else SECTIONS
    need(set(bundle) == {"format", *sections, "hashes", "key", "signature"}, "the members")
    need(bundle["hashes"] == {name: sha(canonical(bundle[name])) for name in sections}, "a section's hash")
    signed = canonical({name: bundle[name] for name in ["format", "hashes", "key"]})
    check_signature(bundle["key"], signed, bundle["signature"])
    need(page is None or sha(page) == bundle["about"]["page"]["hash"], "the page")

    project = bundle["about"]["project"]
    keys = [opened(entry, project) for entry in bundle["keys"]]
    in_office = [key["next"] for key in keys]
    need(all(key["type"] == "headwater.key/1" for key in keys), "a key entry's type")
    need(keys[0]["sequence"] == 0 and ascending([key["sequence"] for key in keys]), "the order of keys")
    need([key["key"] for key in keys] + [bundle["key"]] == in_office[:1] + in_office, "the chain of keys")
    previous = [key["previous"] for key in keys[1:]] + [None]
    for key, row, following in zip(keys, bundle["keys"], previous, strict=True):
        need(key["next"] == key["key"] or following == sha(row["statement"]), "a handover that was not accepted")
    need(pinned in in_office, "not pinned")
    need(bundle["traces"] and ascending([trace["id"] for trace in bundle["traces"]]), "the order of traces")
    for trace in bundle["traces"]:
        check_trace(trace, keys, project)

    statements = [entry["statement"] for trace in bundle["traces"] for entry in trace["entries"] if entry["records"]]
    seals: dict[int, list[str]] = {}
    for statement in statements:
        seals.setdefault(json.loads(statement)["sequence"], []).append(statement)
    stamps = bundle.get("stamps", [])
    for stamp in stamps:
        check_stamp(stamp, seals, in_office, project)
    return [authoritys_time(stamp, root) for stamp in stamps] if root else []


if __name__ == "__main__":
    failed = False
    for name in sys.argv[2:]:
        try:
            text = Path(name).read_bytes().decode("utf-8-sig")
            print("ok", *verify(text, sys.argv[1], os.environ.get("TSA_ROOT")))
        except (ValueError, LookupError, TypeError, InvalidSignature) as error:
            print(str(error) or "a signature")
            failed = True
    sys.exit(failed)
