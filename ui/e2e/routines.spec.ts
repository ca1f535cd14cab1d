import type { Company, Issue, Routine } from "../src/api/types";
import { expect, test } from "./fixtures";

test("a routine is made with a schedule, run by hand and fired by its webhook", async ({ page, server, acme }) => {
  await acme.addAgent("Smith", "finish");
  await page.goto("/ACM/routines");
  await page.getByRole("button", { name: "New routine" }).click();
  await page.getByLabel("Title").fill("Count the {{metal}}");
  await page.getByLabel("Agent", { exact: true }).selectOption("Smith");
  await page.getByLabel("Schedule").fill("0 0 30 2 *");
  await expect(page.getByText("never comes")).toBeVisible();
  await page.getByLabel("Schedule").fill("0 9 29 2 *");
  await page.getByLabel("Time zone").fill("Asia/Tokyo");
  await expect(page.getByRole("list", { name: "Next times" })).toContainText(/Feb 29.*9:00\sAM GMT\+9/);
  await page.getByText("More settings").click();
  await page.getByRole("button", { name: "Add a variable" }).click();
  await page.getByLabel("Name").fill("metal");
  await page.getByLabel("Default").fill("iron");
  await page.getByRole("button", { name: "Save routine" }).click();
  await expect(page.getByRole("group", { name: "0 9 29 2 * in Asia/Tokyo" })).toContainText("Next on");

  const completed = page.getByRole("region", { name: "History" }).getByText("Completed");
  await page.getByRole("button", { name: "Run now" }).click();
  await page.getByLabel("metal", { exact: true }).fill("tin");
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(completed).toHaveCount(1);

  await page.getByRole("button", { name: "Add webhook" }).click();
  await page.getByRole("button", { name: "Save trigger" }).click();
  const url = await page.getByText("/fire").innerText();
  const secret = await page.getByText("whsec_").innerText();
  await page.getByRole("button", { name: "Done" }).click();
  await server.call("POST", new URL(url).pathname.replace("/api", ""), { stock: 3 }, secret);
  await expect(completed).toHaveCount(2);
  const issues = await server.call<Issue[]>("GET", `/companies/${acme.id}/issues`);
  expect(issues.map(({ title }) => title).sort()).toEqual(["Count the iron", "Count the tin"]);
});

test("an agent's routine is approved, pauses itself and is resumed from Home", async ({ page, server, acme }) => {
  const smith = await acme.addAgent("Smith", "fail");
  const proposal = { title: "Stoke the fire", mode: "run_agent", schedules: [{ cronExpression: "0 9 29 2 *" }] };
  await acme.add("routine-proposals", proposal, await acme.keyOf(smith));
  const routine = async () => (await server.call<Routine[]>("GET", `/companies/${acme.id}/routines`))[0];
  await page.goto("/ACM");
  await page.getByRole("button", { name: "Review" }).click();
  await expect(page.getByRole("list", { name: "Next times" })).toContainText("Feb 29");
  await page.getByRole("button", { name: "Approve" }).click();
  await expect.poll(routine).toMatchObject({ status: "active" });

  // The news of the approval wakes the agent, and its retries would hold the routine's runs back.
  const other = await acme.addAgent("Stoker", "fail");
  const path = `/routines/${(await routine())!.id}`;
  await server.call("PATCH", path, { assigneeAgentId: other.id });
  for (const consecutiveFailures of [1, 2, 3]) {
    await server.call("POST", `${path}/run`, {});
    await expect.poll(routine).toMatchObject({ consecutiveFailures });
  }
  const item = page.getByRole("article", { name: "Stoke the fire paused itself" });
  await item.getByRole("button", { name: "Resume" }).click();
  await expect(item).toHaveCount(0);
  expect(await routine()).toMatchObject({ status: "active" });
});

test("the company is given working hours", async ({ page, server, acme }) => {
  await page.goto("/ACM/settings");
  const hours = page.getByRole("region", { name: "Working hours" });
  await hours.getByLabel("Start runs only at set hours").check();
  await hours.getByLabel("Time zone").fill("Europe/Berlin");
  await hours.getByLabel("Fri").uncheck();
  await hours.getByLabel("End", { exact: true }).fill("18:30");
  await hours.getByRole("button", { name: "Save" }).click();
  await expect
    .poll(async () => (await server.call<Company>("GET", `/companies/${acme.id}`)).workingHours)
    .toEqual({
      timezone: "Europe/Berlin",
      windows: [{ days: ["mon", "tue", "wed", "thu"], start: "09:00", end: "18:30" }],
    });
});
