import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { freePort, startDaemon, temporaryFolder } from "./daemon.mjs";

/**
 * A reverse proxy on loopback. It speaks HTTP/1.0 onwards, as by default, in which a reply has no marked end.
 * With `tls`, the paths of a certificate, it speaks https.
 */
export async function startNginx(upstream, { port: wanted = 0, tls = undefined, maxBodyBytes = 0 } = {}) {
  const [port, folder] = [wanted || (await freePort()), temporaryFolder("nginx")];
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
  const secured = tls ? ` ssl; ssl_certificate ${tls.cert}; ssl_certificate_key ${tls.key}` : "";
  writeFileSync(
    join(folder, "nginx.conf"),
    `daemon off; master_process off; pid pid; events {}
    http {
      access_log off; client_max_body_size ${maxBodyBytes}; ${temporary.join(" ")}
      server { listen 127.0.0.1:${port}${secured}; location / { proxy_pass ${upstream}; proxy_http_version 1.0; } }
    }`,
  );
  const args = ["-p", folder, "-c", "nginx.conf", "-e", "stderr"];
  return {
    ...(await startDaemon({ command: "nginx", args, port, folder })),
    url: `${tls ? "https" : "http"}://127.0.0.1:${port}`,
  };
}
