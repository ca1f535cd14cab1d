schema: "paperclip/v1"
company:
  requireBoardApprovalForNewAgents: true
  budgetMonthlyCents: 6000
agents:
  editor:
    role: "pm"
    capabilities: "Sharpens a question, and gives the board the answer."
    budgetMonthlyCents: 1500
  researcher:
    role: "researcher"
    capabilities: "Finds and reads sources, and writes briefs."
    budgetMonthlyCents: 3000
  fact-checker:
    role: "qa"
    capabilities: "Checks each claim of a brief against its source."
    budgetMonthlyCents: 1500
projects:
  briefs:
    status: "in_progress"
    goals:
      - "Give the board answers that it can act on and check"
    reviewers:
      - "fact-checker"
tasks:
  agree-on-the-beat:
    status: "todo"
    priority: "high"
routines:
  weekly-watch:
    concurrencyPolicy: "skip_if_active"
    triggers:
      - kind: "schedule"
        cronExpression: "0 7 * * 1"
        timezone: "UTC"
sidebar:
  agents:
    - "editor"
    - "researcher"
    - "fact-checker"
