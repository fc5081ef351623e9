import axe from "axe-core";

export const settled = (page) =>
  page.waitForFunction(() => document.querySelector("h1") && !document.querySelector(".loading, [aria-busy=true]"));

/** The serious and critical violations on the open page, with its folds opened, in light and in dark. */
export async function violations(page) {
  await settled(page);
  await page.locator("details").evaluateAll((folds) => {
    for (const fold of folds) fold.setAttribute("open", "");
  });
  await settled(page);
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  const found = [];
  // Only the rules about colour can tell dark from light.
  for (const [colorScheme, runOnly] of [["light"], ["dark", ["color-contrast", "link-in-text-block"]]]) {
    await page.emulateMedia({ colorScheme });
    const options = JSON.stringify({ runOnly, preload: false, resultTypes: ["violations"] });
    const result = await page.evaluate(`axe.run(${options}).then(({ violations }) => ({ violations }))`);
    for (const { id, impact, nodes } of result.violations) {
      if (impact !== "serious" && impact !== "critical") continue;
      found.push(`${id} at ${page.url()} in ${colorScheme}: ${nodes[0].html}\n${nodes[0].failureSummary}`);
    }
  }
  return found;
}
