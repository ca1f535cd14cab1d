import type { Page } from "@playwright/test";
import { expect, joinAs, test } from "./fixtures";
import { fillCompany, settled } from "./tour";

/** The names of all that can be pressed on a page, aside from links. */
async function controlsOf(page: Page, path: string) {
  await page.goto(`/ACM${path}`);
  await settled(page);
  const controls = page.getByRole("main").locator("button:enabled:visible:not([aria-pressed])");
  return controls.evaluateAll((all) => [...new Set(all.map((one) => one.ariaLabel ?? one.textContent.trim()))]);
}

test("members and viewers are offered only what the server lets them do", async ({ page, server, acme }) => {
  const { routine, agent, approval, issue } = await fillCompany(server, acme);
  const refused: string[] = [];
  page.on("response", (response) => response.status() === 403 && refused.push(response.url()));
  expect(await controlsOf(page, `/routines/${routine}`)).toContain("Run now");

  const userId = await joinAs("member", page, acme);
  const ofMembers = {
    "": ["Read", "Answer"],
    "/routines": [],
    [`/routines/${routine}`]: [],
    "/agents": [],
    [`/agents/${agent}?tab=keys`]: [],
    "/skills/holdco-plan": [],
    [`/approvals/${approval}`]: [],
    "/settings?tab=labels": ["New label"],
  };
  for (const [path, controls] of Object.entries(ofMembers)) {
    expect.soft((await controlsOf(page, path)).sort(), path).toEqual(controls.sort());
  }

  await page.goto("/import");
  await expect(page).toHaveURL("/ACM");

  await server.call("PATCH", `/companies/${acme.id}/members/${userId}`, { role: "viewer" });
  const ofViewers = { "": ["Read"], "/goals": [], [`/issues/${issue}`]: ["Follow", expect.stringMatching(/^Plan/)] };
  for (const [path, controls] of Object.entries(ofViewers)) {
    expect.soft(await controlsOf(page, path), path).toEqual(controls);
  }
  expect(refused).toEqual([]);
});
