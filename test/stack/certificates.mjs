import { execFileSync } from "node:child_process";
import { join } from "node:path";

/** Makes a key and a certificate for 127.0.0.1, good for a day. With no `issuer`, it signs itself. Gives their paths. */
export function makeCertificate(folder, name, issuer) {
  const [cert, key] = ["crt", "key"].map((ending) => join(folder, `${name}.${ending}`));
  const request = `req -x509 -nodes -days 1 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=${name}`.split(" ");
  const leaf = ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"];
  const signed = issuer ? ["-CA", issuer.cert, "-CAkey", issuer.key, ...leaf] : [];
  execFileSync("openssl", [...request, ...signed, "-out", cert, "-keyout", key], { stdio: "pipe" });
  return { cert, key };
}
