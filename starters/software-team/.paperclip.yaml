schema: "paperclip/v1"
company:
  requireBoardApprovalForNewAgents: true
  budgetMonthlyCents: 10000
agents:
  lead:
    role: "cto"
    capabilities: "Turns requests into small issues, and decides what comes first."
    budgetMonthlyCents: 2000
  engineer:
    role: "engineer"
    capabilities: "Writes code and tests."
    budgetMonthlyCents: 5500
  reviewer:
    role: "qa"
    capabilities: "Reads and runs each change, and finds what would break."
    budgetMonthlyCents: 2500
projects:
  product:
    status: "in_progress"
    goals:
      - "Ship small, tested changes that users asked for"
    reviewers:
      - "reviewer"
    workers:
      - "engineer"
tasks:
  learn-the-product:
    status: "todo"
    priority: "high"
routines:
  weekly-report:
    concurrencyPolicy: "skip_if_active"
    triggers:
      - kind: "schedule"
        cronExpression: "0 15 * * 5"
        timezone: "UTC"
sidebar:
  agents:
    - "lead"
    - "engineer"
    - "reviewer"
