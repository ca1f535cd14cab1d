import type { Issue } from "../src/api/types";
import { test as base, expect } from "./fixtures";
import { addPlugin, build, clickInFrame, copyOf, endFrame, slotIn } from "./plugins";

const test = base.extend({
  acme: async ({ acme, server }, use) => {
    await addPlugin(await build(await copyOf("e2e/showcase", server)), server, acme);
    await use(acme);
  },
});

test("a widget and a detail tab reach their worker, and not the REST API or the dashboard", async ({
  page,
  server,
  acme,
  faults,
}) => {
  const issue = await acme.addIssue("Forge an anvil");
  const answered: string[] = [];
  page.on("response", (response) => response.frame() !== page.mainFrame() && answered.push(response.url()));
  const refused = [
    "read",
    "write",
    "image",
    "cookie",
    "page",
    "the dashboard's fetch",
    "the dashboard's address",
    "window",
    "path",
  ];

  for (const [path, title] of [
    ["/ACM", "Showcase: widget"],
    [`/ACM/issues/${issue.identifier}?tab=plugin:showcase:tab`, "Showcase: tab"],
  ] as const) {
    await page.goto(path);
    await clickInFrame(slotIn(page, title).getByRole("button", { name: "Probe" }));
    await expect(slotIn(page, title).getByRole("listitem")).toHaveText([
      ...refused.map((way) => `${way}: refused`),
      `company: ${acme.id}`,
    ]);
  }
  expect(answered.filter((url) => url.includes("/api/"))).toEqual([]);
  expect(await server.call<Issue[]>("GET", `/companies/${acme.id}/issues`)).toHaveLength(1);
  // The browser reports each refusal.
  expect(faults.splice(0).join()).toContain("Content Security Policy");
});

test("each slot of a record shows in its place, and knows the record", async ({ page, server, acme }) => {
  const project = await acme.add("projects", { name: "The forge" });
  const goal = await acme.add("goals", { title: "Sell anvils" });
  const agent = await acme.addAgent("Smith", "finish");
  const issue = await acme.addIssue("Forge an anvil");
  const comment = await server.call("POST", `/issues/${issue.id}/comments`, { body: "Make it heavy." });
  await page.goto(`/ACM/issues/${issue.identifier}`);
  await expect(slotIn(page, "Showcase: note").getByText(`comment ${comment.id} ${issue.id}`)).toBeInViewport();

  for (const [place, title, type] of [
    [page.getByRole("article"), "Showcase: comment-item", "comment"],
    [page.locator("main > header"), "Showcase: item", "issue"],
  ] as const) {
    await place.getByRole("button", { name: "More from plugins" }).click();
    await clickInFrame(slotIn(page, title).getByRole("button", { name: "Choose" }));
    await expect(page.getByText(`Showcase: Chosen on this ${type}`)).toBeVisible();
    await endFrame(slotIn(page, title), () => page.keyboard.press("Escape"));
  }

  await clickInFrame(slotIn(page, "Showcase: button").getByRole("button", { name: "Open" }));
  await expect(page.getByText("Showcase (a plugin)")).toBeVisible();
  await clickInFrame(slotIn(page, "Showcase: button").getByRole("button", { name: "Done" }));
  await expect(page.getByText("Showcase (a plugin)")).toBeHidden();

  const tab = slotIn(page, "Showcase: tab");
  await page.getByRole("button", { name: "tab", exact: true }).click();
  await expect(tab.getByText(`issue ${issue.id}`)).toBeInViewport();
  await page.getByRole("link", { name: "Smith" }).click();
  await expect(page.getByRole("heading", { name: "Smith" })).toBeVisible();
  await page.getByRole("button", { name: "tab", exact: true }).click();
  await expect(tab.getByText(`agent ${agent.id}`)).toBeInViewport();
  await expect(page.getByTitle("Showcase: button")).toHaveCount(0);
  await page.getByRole("link", { name: "Goals" }).click();
  await page.getByRole("button", { name: "Plugins for Sell anvils" }).click();
  await expect(tab.getByText(`goal ${goal.id}`)).toBeInViewport();
  await page.goto(`/ACM/projects/${project.id}`);
  await page.getByRole("button", { name: "tab", exact: true }).click();
  await expect(tab.getByText(`project ${project.id}`)).toBeInViewport();
});

test("a page has the SDK's components, its own addresses and storage, and the theme", async ({ page, acme }) => {
  const agent = await acme.addAgent("Smith", "finish");
  await acme.addIssue("Forge an anvil");
  await page.goto("/ACM/inbox");
  await clickInFrame(slotIn(page, "Showcase: link").getByRole("link", { name: "Gallery" }));
  const gallery = slotIn(page, "Showcase: gallery");
  const press = (name: string) => clickInFrame(gallery.getByRole("button", { name }));
  const said = gallery.locator("output");

  for (const text of [
    "Anvils",
    "Hot",
    "Up to 8",
    'name: "iron"',
    "Low on coal",
    "lacks the capability projects.read",
  ]) {
    await expect(gallery.getByText(text)).toBeVisible();
  }
  await expect(gallery.getByLabel("Caught")).toBeVisible();
  await press("Weight");
  await expect(gallery.getByRole("cell")).toHaveText(["3", "5"]);
  await press("Next page");
  await expect(gallery.getByRole("cell")).toHaveText(["8"]);
  await press("docs");
  await press("a.md");
  await expect(said).toHaveText("docs/a.md");
  await gallery.getByLabel("Assignee").selectOption("Smith");
  await expect(said).toHaveText(`agent:${agent.id}`);
  await press("Run now");
  await expect(said).toHaveText("sweep");
  await press("Strike");
  await expect(gallery.getByText("Are you sure?")).toBeVisible();
  await press("Strike");
  await expect(said).toHaveText("clang");

  await gallery.getByLabel("Notes").fill("See [[tongs]]");
  await press("Go deeper");
  await expect(gallery.getByText("At /ACM/gallery/deeper?x=1")).toBeVisible();
  await expect(said).toHaveText("clang");
  await page.reload();
  await clickInFrame(gallery.getByRole("link", { name: "tongs" }));
  await expect(page).toHaveURL("/ACM/gallery/tongs");

  const ink = { light: "rgb(27, 28, 32)", dark: "rgb(236, 236, 240)" };
  await expect(gallery.locator("body")).toHaveCSS("color", ink.light);
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(gallery.locator("body")).toHaveCSS("color", ink.dark);
  await page.keyboard.press("Control+k");
  await page.getByRole("option", { name: "Use the light theme" }).click();
  await expect(gallery.locator("body")).toHaveCSS("color", ink.light);

  await endFrame(gallery, () => clickInFrame(gallery.getByRole("link", { name: "Forge an anvil" })));
  await expect(page).toHaveURL("/ACM/issues/ACM-1");
});

test("a frame's link opens on a click that the page learns of late, and not on the frame's word", async ({
  page,
  acme,
}) => {
  const inbox = `/${acme.prefix}/inbox`;
  await page.goto(inbox);
  const link = slotIn(page, "Showcase: link").getByRole("link", { name: "Gallery" });
  await expect(link).toBeInViewport();
  const refusal = page.waitForEvent("console", (message) => message.text().includes("only just after a click"));
  await link.evaluate((anchor: HTMLElement) => {
    document.hasFocus = () => true;
    anchor.click();
  });
  await refusal;
  await expect(page).toHaveURL(inbox);

  // A busy browser tells the page of a click after the frame's call has arrived. Here it always does.
  await page.evaluate(() => {
    let looks = 0;
    const real = navigator.userActivation;
    const late = () => ({ isActive: ++looks > 3 && real.isActive });
    Object.defineProperty(navigator, "userActivation", { get: late });
  });
  await clickInFrame(link);
  await expect(page).toHaveURL("/ACM/gallery");
});

test("a settings page shows beside the form that is made from the schema", async ({ page, acme }) => {
  const secret = await acme.add("secrets", { name: "recipe", value: "iron and carbon" });
  await page.goto("/ACM/plugins/showcase/manage");
  await page.getByLabel("Api key").selectOption("recipe");
  await page.getByLabel("Ratio").fill("0.5");
  await page.getByLabel("Level").selectOption({ label: "2" });
  await page.getByRole("checkbox", { name: "Enabled" }).check();
  await page.getByLabel("Rules").fill('[{"a": 1}]');
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Saved")).toBeVisible();
  await page.reload();
  const shown = slotIn(page, "Showcase: settings").getByText("ratio");
  expect(JSON.parse(await shown.innerText())).toMatchObject({
    apiKey: { type: "secret_ref", secretId: secret.id },
    ratio: 0.5,
    level: 2,
    retry: { enabled: true },
    rules: [{ a: 1 }],
  });
});

test("a slot that throws, floods, stalls or freezes leaves the page working", async ({ page, acme }) => {
  await page.goto("/ACM");
  const fragile = slotIn(page, "Showcase: fragile");
  const card = page.getByRole("region", { name: "fragile" });
  await expect(page.getByRole("region", { name: "missing" })).toContainText("does not export NotExported");
  await expect(fragile.getByText(/WORKER_ERROR .*The handler broke/)).toBeVisible();

  // A real click would wait for an answer from the frame that it ends.
  const setOff = (name: string) =>
    fragile.getByRole("button", { name }).evaluate((button: HTMLElement) => void setTimeout(() => button.click(), 50));
  const failures = { Throw: "The component broke.", Flood: "too many calls", Leave: "tried to load another page" };
  for (const [name, why] of Object.entries(failures)) {
    await setOff(name);
    await expect(card.getByRole("alert")).toContainText(why);
    await expect(slotIn(page, "Showcase: widget").getByRole("button", { name: "Probe" })).toBeVisible();
    await card.getByRole("button", { name: "Try again" }).click();
  }

  // More calls that never end than the browser has connections.
  await clickInFrame(fragile.getByRole("button", { name: "Wait" }));
  await expect(fragile.getByText("Waiting")).toHaveCount(8);
  await acme.addIssue("Forge an anvil");
  await expect(page.getByRole("region", { name: "Latest" })).toContainText("ACM-1");

  await setOff("Freeze");
  await expect(card.getByRole("alert")).toContainText("stopped responding");
  await page.getByRole("link", { name: "Issues", exact: true }).click();
  await expect(page.getByRole("link", { name: /Forge an anvil/ })).toBeVisible();
});
