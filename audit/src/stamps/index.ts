// Apart from the room's index, since the ASN.1 library takes long to load and most commands need none of it.
export { checkBundleStamps } from "./check-bundle-stamps.ts";
export { type LogStampSummary, LogStamps } from "./log-stamps.ts";
export { stampRequest, tokenInReply } from "./request.ts";
export { checkToken, StampError } from "./token.ts";
