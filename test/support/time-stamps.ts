// A time-stamping authority made of `openssl ts`: a root, an issuer under it, and a signer under that.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { MerkleTree, sha256, signStatement } from "../../audit/src/index.ts";
import { checkToken, stampRequest, tokenInReply } from "../../audit/src/stamps/index.ts";
import { readCertificates } from "../../cli/src/files/certificate-file.ts";
import { resigned, SECOND, seal } from "./sample-bundle.ts";

export const ISSUES = "basicConstraints=critical,CA:true\nkeyUsage=keyCertSign";
export const STAMPS = "extendedKeyUsage=critical,timeStamping";

export function testAuthority(parent) {
  const folder = mkdtempSync(join(parent, "authority-"));
  const file = (name) => join(folder, name);
  const openssl = (words) => execFileSync("openssl", words.split(" "), { cwd: folder, stdio: "pipe" });

  function issue(name, by, extensions, { days = 2, key = "ec -pkeyopt ec_paramgen_curve:P-256" } = {}) {
    writeFileSync(file("extensions"), extensions);
    openssl(`req -new -newkey ${key} -nodes -keyout ${name}.key -subj /CN=${name} -out request.pem`);
    const issuer = by === name ? `-key ${name}.key` : `-CA ${by}.pem -CAkey ${by}.key`;
    openssl(`x509 -req -in request.pem ${issuer} -days ${days} -extfile extensions -out ${name}.pem`);
    return name;
  }
  issue("root", "root", ISSUES);
  issue("issuer", "root", ISSUES);
  issue("signer", "issuer", STAMPS);

  function reply(query, { signer = "signer", chain = "issuer", ...more } = {}) {
    const settings = {
      ...{ serial: "serial", default_policy: "1.2.3.4", digests: "sha256", accuracy: "secs:1" },
      ...{ signer_cert: `${signer}.pem`, signer_key: `${signer}.key`, certs: `${chain}.pem` },
      ...{ signer_digest: "sha256", ess_cert_id_alg: "sha256", ...more },
    };
    writeFileSync(file("tsa.cnf"), ["[ours]", ...Object.entries(settings).map((pair) => pair.join("="))].join("\n"));
    writeFileSync(file("query"), query);
    openssl("ts -reply -config tsa.cnf -section ours -queryfile query -out reply");
    return readFileSync(file("reply"));
  }

  const token = (text, settings = {}) => tokenInReply(reply(stampRequest(text).body, settings));
  const pins = (...names) => names.flatMap((name) => readCertificates(file(`${name}.pem`)));
  return { file, openssl, issue, reply, token, pins };
}

/** `answer` gives a reply's bytes or an HTTP status, and may be replaced. */
export async function serveAuthority(answer) {
  const server = createServer(async (req, res) => {
    const body = await buffer(req);
    tsa.requests.push({ headers: req.headers, body });
    const reply = await tsa.answer(body);
    if (typeof reply === "number") res.writeHead(reply, { location: "/elsewhere" }).end();
    else res.setHeader("content-type", "application/timestamp-reply").end(reply);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}/`;
  const tsa = { url, answer, requests: [], close: () => server.close().closeAllConnections() };
  return tsa;
}

/** The sample bundle. Its seal in entry 1 is under one stamp, that in 6 under a second, and that in 7 under none. */
export function stampedSample(authority, change = (_stamps, _contents) => {}, form = "json") {
  return resigned(
    (contents) => {
      const [early, late] = contents.traces[0].entries;
      authority.sampleStamps ??= [stampOver(authority, early, 0, 5), stampOver(authority, late, 5, 7)];
      contents.stamps = structuredClone(authority.sampleStamps);
      change(contents.stamps, contents);
    },
    { form },
  );
}

/** Adds a trace whose seal claims the place of the seal in that entry. */
export function inventTrace({ traces }, sequence) {
  const id = "0".repeat(31).concat("1");
  traces.unshift({ id, entries: [seal(SECOND, sequence, id, 1, traces[0].entries[1].records)] });
}

function stampOver(authority, { statement }, from, size) {
  const { sequence, project, time } = JSON.parse(statement);
  const hashes = Array.from({ length: size - from }, (_, at) => sha256(from + at === sequence ? statement : `${at}`));
  const tree = new MerkleTree(hashes);
  const fields = { type: "headwater.checkpoint/1", project, time, size, head: hashes.at(-1), from, root: tree.root };
  const checkpoint = signStatement(SECOND, fields);
  const token = authority.token(checkpoint.statement);
  const seals = [{ sequence, path: tree.path(sequence - from) }];
  return { checkpoint, token, time: checkToken(token, checkpoint.statement, []).time, seals };
}
