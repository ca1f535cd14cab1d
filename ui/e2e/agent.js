// A `process` agent for the tests. Its argument says what it does with its issue.

import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, writeFileSync } from "node:fs";

const { PAPERCLIP_API_URL, PAPERCLIP_API_KEY, PAPERCLIP_AGENT_ID, PAPERCLIP_COMPANY_ID, PAPERCLIP_TASK_ID } =
  process.env;
const issue = `/issues/${PAPERCLIP_TASK_ID}`;

async function call(method, path, body) {
  const response = await fetch(`${PAPERCLIP_API_URL}/api${path}`, {
    method,
    headers: { Authorization: `Bearer ${PAPERCLIP_API_KEY}`, "Content-Type": "application/json" },
    body: body && JSON.stringify(body),
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const finish = () => call("PATCH", issue, { status: "done", comment: "Finished, with **no surprises**." });
const workUntilStopped = () => setInterval(() => console.log("Still working"), 200);

const behaviours = {
  finish,
  wait: workUntilStopped,
  fail() {
    console.error("The disk is on fire");
    process.exitCode = 3;
  },
  async overspend() {
    if ((await call("GET", "/agents/me")).spentMonthlyCents > 0) return finish();
    const cost = { agentId: PAPERCLIP_AGENT_ID, provider: "test", model: "test", costCents: 150 };
    await call("POST", `/companies/${PAPERCLIP_COMPANY_ID}/cost-events`, cost);
    workUntilStopped();
  },
  flood() {
    for (let line = 1; line <= 300; line++) console.log(`Line ${line} ${"x".repeat(20_000)}`);
    console.log("The last line");
    return finish();
  },
  ask() {
    if (process.env.PAPERCLIP_WAKE_REASON === "question_answered") return finish();
    const options = ["Iron", "Bronze"].map((label) => ({ id: label, label }));
    const payload = { questions: [{ id: "metal", prompt: "Which metal?", required: true, options }] };
    return call("POST", `${issue}/interactions`, { kind: "ask_user_questions", payload });
  },
  plan() {
    if (process.env.PAPERCLIP_WAKE_REASON === "issue_children_completed") return finish();
    const issues = [
      { key: "mould", title: "Make the mould" },
      { title: "Pour the bronze", blockedBy: ["mould"] },
    ];
    const request = { type: "approve_ceo_strategy", payload: { title: "A bell", issues } };
    return call("POST", `/companies/${PAPERCLIP_COMPANY_ID}/approvals`, request);
  },
  async code() {
    const isRetry = existsSync("bell.txt");
    writeFileSync("bell.txt", isRetry ? "<b>bronze</b> \u202eeulg\n" : "cracked\n");
    execFileSync("git", ["add", "."]);
    execFileSync("git", ["commit", "-m", isRetry ? "Mend the crack" : "Cast the bell"]);
    appendFileSync(process.env.HOLDCO_NOTES_FILE, "- Trap: Bells crack when they cool fast.\n");
    const cost = { agentId: PAPERCLIP_AGENT_ID, issueId: PAPERCLIP_TASK_ID, provider: "test", model: "test" };
    await call("POST", `/companies/${PAPERCLIP_COMPANY_ID}/cost-events`, { ...cost, costCents: 60 });
    return finish();
  },
  async chat() {
    const last = JSON.parse(process.env.PAPERCLIP_WAKE_PAYLOAD_JSON).chat.messages.at(-1);
    if (last.body === "Think hard") return workUntilStopped();
    if (last.makeIssues) await call("POST", `/companies/${PAPERCLIP_COMPANY_ID}/issues`, { title: "Mend the bellows" });
    console.log(`You said **${last.body}**`);
  },
  print() {
    for (let line = 1; line <= 10_000; line++) console.log(`Line ${line}`);
    return finish();
  },
};

console.log("Reading the issue");
await behaviours[process.argv[2]]();
