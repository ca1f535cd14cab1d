vendor_block: { anything: true }
agents:
  boss:
    role: CEO
    adapter: process
    adapterConfig:
      command: sh
      args:
      - -c
      - echo "[$SHOP_TOKEN][${WEATHER_KEY-unset}][$REGION]" >seen
      colour: green
    budgetMonthlyCents: "2500"
    inputs:
      env:
        SHOP_TOKEN: { kind: secret, requirement: required }
        REGION: { kind: plain, default: eu }
  picker:
    role: harvester
    adapter:
      type: telepathy_local
      config: { model: none }
  ghost:
    role: qa
routines:
  water:
    triggers:
    - kind: schedule
      cronExpression: 0 6 * * *
labels:
- name: ripe
  color: "#00aa00"
tasks:
  pick:
    identifier: ORC-10
    status: in_progress
    blockedBy: [sell, nothing]
    comments:
    - { body: "Ask @Boss.", authorType: agent, authorAgentSlug: picker, createdAt: "2026-01-02T03:04:05Z" }
    - { body: Fine., authorType: agent, authorAgentSlug: gone }
  sell:
    identifier: ORC-9
    status: todo
    blockedBy: [pick]
  crate:
    identifier: ORC-11
    status: todo
    parent: pick
