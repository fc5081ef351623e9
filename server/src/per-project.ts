/** Makes a project's own on first use. */
export function perProject<Thing>(make: (project: string) => Thing): (project: string) => Thing {
  const made = new Map<string, Thing>();
  return (project) => {
    if (!made.has(project)) made.set(project, make(project));
    return made.get(project) as Thing;
  };
}
