schema: "paperclip/v1"
company:
  requireBoardApprovalForNewAgents: true
  budgetMonthlyCents: 3000
agents:
  assistant:
    role: "general"
    capabilities: "Drafts, looks things up, sums up, and keeps track of what is open."
    bundledSkills:
      - "holdco-heartbeat"
      - "holdco-memory"
tasks:
  get-acquainted:
    status: "todo"
routines:
  weekly-review:
    concurrencyPolicy: "skip_if_active"
    triggers:
      - kind: "schedule"
        cronExpression: "0 7 * * 1"
        timezone: "UTC"
