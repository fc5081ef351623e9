import { InputError } from "@headwater/model";
import { newTally } from "../../crowding.ts";
import { signalOfProtobuf } from "../../otlp/signal.ts";
import type { FileContext, Format } from "../format.ts";
import { runsOfRequests } from "../otlp-requests.ts";

/** The OpenTelemetry Collector's file exporter puts each request's length before it, most significant byte first. */
const PREFIX = 4;
const [FIELD_1, FIELD_2] = [0x0a, 0x12];

export const otlpProtobuf: Format<Uint8Array> = {
  name: "otlp-protobuf",
  description: "OTLP protobuf (one export request, or several with a length before each)",
  whole: false,

  matches: (bytes) => startsAsRequest(bytes) || startsAsRequest(bytes.subarray(PREFIX)),

  read(bytes, context) {
    const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    const isOne = startsAsRequest(file);
    const requests = (isOne ? [file] : splitRequests(file, context)).map((message, index) => ({
      signal: signalOfProtobuf(message) ?? "traces",
      message,
      label: isOne ? "" : `request ${index + 1}: `,
    }));
    return runsOfRequests(requests, context);
  },
};

/**
 * A request opens with field 1, its length, and field 1 or 2 of the group inside. The first of those bytes is a line
 * feed, so text can start alike; but text holds no FIELD_2, and every request with an item in it does.
 */
function startsAsRequest(bytes: Uint8Array): boolean {
  if (bytes[0] !== FIELD_1 || bytes[1] === 0) return false;
  const afterLength = 2 + bytes.subarray(1, 6).findIndex((byte) => byte < 128);
  return afterLength > 1 && [FIELD_1, FIELD_2].includes(bytes[afterLength]) && bytes.includes(FIELD_2);
}

function splitRequests(file: Buffer, { limits, warn }: FileContext): Buffer[] {
  const tally = newTally(limits);
  const requests: Buffer[] = [];
  for (let start = PREFIX; start < file.length + PREFIX; ) {
    const end = start > file.length ? start : start + file.readUInt32BE(start - PREFIX);
    if (end > file.length) {
      if (requests.length === 0) throw new InputError("its first request is cut off");
      warn(`request ${requests.length + 1} is cut off and was left out; the file may still be being written`);
      break;
    }
    tally("requests", 1);
    requests.push(file.subarray(start, end));
    start = end + PREFIX;
  }
  return requests;
}
