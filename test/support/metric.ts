/** The value of one line of a process's metrics, or undefined. */
export async function metric(service, name) {
  const lines = (await (await service.fetch("/metrics")).text()).split("\n");
  const line = lines.find((text) => text.startsWith(`${name} `));
  return line && Number(line.split(" ").at(-1));
}
