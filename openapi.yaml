components:
  schemas:
    Acceptance:
      properties:
        selectedClientKeys:
          description: Of suggested tasks. The default is all of them.
          items:
            type: string
          type:
          - array
          - 'null'
        selectedOptionIds:
          description: Of a checkbox confirmation. The default is its `defaultSelectedOptionIds`.
          items:
            type: string
          type:
          - array
          - 'null'
      type: object
    AccountFields:
      properties:
        email:
          oneOf:
          - $ref: '#/components/schemas/Email'
          - type: 'null'
        name:
          oneOf:
          - $ref: '#/components/schemas/Name'
          - type: 'null'
      type: object
    Action:
      enum:
      - user.created
      - user.password_changed
      - user.password_reset
      - user.updated
      - member.added
      - member.updated
      - member.removed
      - invitation.created
      - invitation.accepted
      - invitation.revoked
      - credential.created
      - credential.revoked
      - company.created
      - company.updated
      - company.budget_updated
      - company.paused
      - company.resumed
      - company.archived
      - company.imported
      - company.exported
      - company.deleted
      - company.snapshot_exported
      - company.snapshot_imported
      - company.text_erased
      - goal.created
      - goal.updated
      - goal.deleted
      - project.created
      - project.updated
      - project.budget_updated
      - project.deleted
      - workspace.created
      - workspace.updated
      - workspace.deleted
      - merge.queued
      - merge.updated
      - merge.finished
      - milestone.created
      - milestone.updated
      - milestone.deleted
      - note.created
      - note.updated
      - note.deleted
      - agent.created
      - agent.hire_created
      - agent.approved
      - agent.updated
      - agent.status_changed
      - agent.paused
      - agent.resumed
      - agent.terminated
      - agent.deleted
      - agent.key_created
      - agent.key_revoked
      - agent.budget_updated
      - agent.held
      - agent.released
      - agent.conversation_retired
      - agent.conversations_reset
      - heartbeat.invoked
      - heartbeat.merged
      - heartbeat.started
      - heartbeat.finished
      - heartbeat.cancelled
      - issue.created
      - issue.updated
      - issue.deleted
      - issue.checked_out
      - issue.released
      - issue.lock_freed
      - issue.admin_force_release
      - issue.escalated
      - issue.held
      - issue.mentioned
      - issue.subscription_changed
      - issue.comment_added
      - issue.blockers_updated
      - issue.labels_updated
      - issue.document_created
      - issue.document_updated
      - issue.document_deleted
      - issue.attachment_added
      - issue.attachment_removed
      - issue.approval_linked
      - issue.approval_unlinked
      - issue.review_requested
      - issue.review_approved
      - issue.changes_requested
      - issue.question_asked
      - issue.question_resolved
      - plugin.installed
      - plugin.accepted
      - plugin.upgraded
      - plugin.upgrade_requested
      - plugin.upgrade_declined
      - plugin.enabled
      - plugin.disabled
      - plugin.restarted
      - plugin.uninstalled
      - plugin.configured
      - plugin.job_triggered
      - plugin.tool_called
      - plugin.action_performed
      - plugin.logged
      - plugin.event_emitted
      - runner.created
      - runner.joined
      - runner.updated
      - runner.reinvited
      - runner.deleted
      - squad.created
      - squad.updated
      - squad.deleted
      - chat.created
      - chat.renamed
      - chat.message_added
      - chat.deleted
      - label.created
      - label.deleted
      - approval.created
      - approval.approved
      - approval.rejected
      - approval.revision_requested
      - approval.resubmitted
      - approval.cancelled
      - approval.comment_added
      - attention.raised
      - destination.created
      - destination.updated
      - destination.deleted
      - destination.paused
      - destination.resumed
      - destination.tested
      - destination.skipped
      - destination.secret_rotated
      - destination.failed
      - destination.recovered
      - issue.budget_updated
      - provider_account.created
      - provider_account.updated
      - provider_account.deleted
      - cost.reported
      - budget.soft_threshold_crossed
      - budget.hard_threshold_crossed
      - budget.incident_closed
      - routine.created
      - routine.updated
      - routine.paused
      - routine.deleted
      - routine.trigger_created
      - routine.trigger_updated
      - routine.trigger_deleted
      - routine.secret_rotated
      - routine.run_triggered
      - routine.run_skipped
      - routine.run_updated
      - secret.created
      - secret.updated
      - secret.rotated
      - secret.deleted
      - skill.created
      - skill.updated
      - skill.deleted
      type: string
    ActiveRun:
      oneOf:
      - $ref: '#/components/schemas/Run'
      - type: 'null'
    Activity:
      description: One change, chained by its hash to the one before.
      properties:
        action:
          $ref: '#/components/schemas/Action'
        actorId:
          type: string
        actorType:
          $ref: '#/components/schemas/ActorType'
        agentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
          - type: 'null'
        companyId:
          $ref: '#/components/schemas/CompanyId'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        details:
          additionalProperties: {}
          description: '`subject` names the record. `changes` maps fields to `{from, to}`; `record` is a new or deleted record.'
          propertyNames:
            type: string
          type:
          - object
          - 'null'
        entityId:
          format: uuid
          type: string
        entityType:
          $ref: '#/components/schemas/EntityType'
        erasedDigest:
          description: 'Only in a row that text was erased from: the digest of its details as they were, which `hash` covers.'
          type: string
        hash:
          type: string
        id:
          $ref: '#/components/schemas/ActivityId'
        issueId:
          oneOf:
          - $ref: '#/components/schemas/IssueId'
          - type: 'null'
        runId:
          oneOf:
          - $ref: '#/components/schemas/RunId'
          - type: 'null'
        seq:
          description: Counts from 1 in each company, with no gaps. It is also the id of the SSE event.
          format: int64
          type: integer
      required:
      - action
      - actorId
      - actorType
      - agentId
      - companyId
      - createdAt
      - details
      - entityId
      - entityType
      - hash
      - id
      - issueId
      - runId
      - seq
      type: object
    ActivityId:
      format: uuid
      type: string
    ActorType:
      enum:
      - user
      - agent
      - system
      - plugin
      type: string
    Adapter:
      properties:
        description:
          type: string
        label:
          type: string
        schema:
          additionalProperties: {}
          description: '`x-order` lists the properties in form order; `x-kind: env` marks those whose values may refer to secrets.'
          propertyNames:
            type: string
          type: object
        type:
          type: string
      required:
      - description
      - label
      - schema
      - type
      type: object
    AdapterChoice:
      properties:
        adapterConfig:
          additionalProperties: {}
          description: Laid over the package's config if that is for the same adapter, and in place of it if not.
          propertyNames:
            type: string
          type:
          - object
          - 'null'
        adapterType:
          $ref: '#/components/schemas/Name'
      required:
      - adapterType
      type: object
    AdapterTrial:
      properties:
        adapterConfig:
          additionalProperties: {}
          propertyNames:
            type: string
          type:
          - object
          - 'null'
      type: object
    Agent:
      allOf:
      - $ref: '#/components/schemas/AgentRecord'
      - properties:
          budgetMonthlyCents:
            description: With 0, only the company's budget applies.
            format: int64
            type: integer
          spentMonthlyCents:
            format: int64
            type: integer
        required:
        - budgetMonthlyCents
        - spentMonthlyCents
        type: object
    AgentCost:
      allOf:
      - $ref: '#/components/schemas/Amounts'
      - properties:
          agentId:
            oneOf:
            - $ref: '#/components/schemas/AgentId'
            - type: 'null'
          agentName:
            type:
            - string
            - 'null'
          agentStatus:
            oneOf:
            - $ref: '#/components/schemas/AgentStatus'
            - type: 'null'
        required:
        - agentId
        - agentName
        - agentStatus
        type: object
    AgentCounts:
      properties:
        active:
          description: The idle ones.
          format: int64
          type: integer
        error:
          format: int64
          type: integer
        paused:
          format: int64
          type: integer
        running:
          format: int64
          type: integer
      required:
      - active
      - error
      - paused
      - running
      type: object
    AgentDetail:
      allOf:
      - $ref: '#/components/schemas/Agent'
      - properties:
          chainOfCommand:
            description: Its managers, nearest first.
            items:
              $ref: '#/components/schemas/Manager'
            type: array
        required:
        - chainOfCommand
        type: object
    AgentFields:
      properties:
        adapterConfig:
          additionalProperties: {}
          description: Merged at every depth; `null` removes a key. Hidden values that are sent back stay as they are.
          propertyNames:
            type: string
          type:
          - object
          - 'null'
        adapterType:
          oneOf:
          - $ref: '#/components/schemas/Name'
            description: One of `GET /api/adapters`. The default is `process`.
          - type: 'null'
        budgetMonthlyCents:
          oneOf:
          - $ref: '#/components/schemas/BudgetCents'
          - type: 'null'
        capabilities:
          oneOf:
          - $ref: '#/components/schemas/Note'
          - type: 'null'
        contextMode:
          oneOf:
          - $ref: '#/components/schemas/ContextMode'
            description: The default is `thin`.
          - type: 'null'
        fallback:
          oneOf:
          - $ref: '#/components/schemas/FallbackFields'
            description: Another model or adapter, for when its own fails or is held. It is replaced whole.
          - type: 'null'
        icon:
          oneOf:
          - $ref: '#/components/schemas/Name'
          - type: 'null'
        instructions:
          oneOf:
          - $ref: '#/components/schemas/Prose'
            description: Standing instructions, which every run is given.
          - type: 'null'
        metadata:
          additionalProperties: {}
          propertyNames:
            type: string
          type:
          - object
          - 'null'
        name:
          oneOf:
          - $ref: '#/components/schemas/Name'
            description: Required when creating. A name that is taken gets a number.
          - type: 'null'
        permissions:
          oneOf:
          - $ref: '#/components/schemas/Permissions'
          - type: 'null'
        privateToUserIds:
          description: The only people who may give it work and read its output. With none, everyone may.
          items:
            $ref: '#/components/schemas/UserId'
          type:
          - array
          - 'null'
        promptTemplate:
          oneOf:
          - $ref: '#/components/schemas/Note'
            description: Replaces the prompt of each run. `{{prompt}}` stands for the usual one; an unknown variable is refused.
          - type: 'null'
        replaceAdapterConfig:
          description: Replaces `adapterConfig` in place of merging.
          type:
          - boolean
          - 'null'
        reportsTo:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
          - type: 'null'
        role:
          oneOf:
          - $ref: '#/components/schemas/AgentRole'
          - type: 'null'
        runnerId:
          oneOf:
          - $ref: '#/components/schemas/RunnerId'
            description: The runner that it runs on, in place of any pool. With neither, it runs on the server.
          - type: 'null'
        runnerPool:
          oneOf:
          - $ref: '#/components/schemas/Name'
            description: The label of the runners that it runs on, in place of any one runner.
          - type: 'null'
        runtimeConfig:
          oneOf:
          - $ref: '#/components/schemas/RuntimeConfig'
          - type: 'null'
        skills:
          description: The whole set of its skills, by name. A new agent gets the bundled ones, `holdco-board` aside.
          items:
            $ref: '#/components/schemas/Name'
          type:
          - array
          - 'null'
        sourceIssueId:
          oneOf:
          - $ref: '#/components/schemas/IssueId'
            description: 'For a hire: the issue that called for it.'
          - type: 'null'
        sourceIssueIds:
          description: 'For a hire: the issues that called for it.'
          items:
            $ref: '#/components/schemas/IssueId'
          type:
          - array
          - 'null'
        status:
          oneOf:
          - $ref: '#/components/schemas/AgentStatus'
            description: '`paused`, `idle` or `terminated`, as the routes of those names.'
          - type: 'null'
        title:
          oneOf:
          - $ref: '#/components/schemas/Name'
          - type: 'null'
        workingHours:
          oneOf:
          - $ref: '#/components/schemas/WorkingHours'
            description: When its runs may start. With `null`, the company's working hours apply.
          - type: 'null'
      type: object
    AgentHold:
      description: Keeps an agent's adapter, or its fallback, from being given work.
      properties:
        key:
          description: The same for all agents that are held for one cause.
          type: string
        kind:
          $ref: '#/components/schemas/HoldKind'
        onFallback:
          type: boolean
        reason:
          type: string
        since:
          $ref: '#/components/schemas/Timestamp'
        until:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
            description: When a spent quota resets.
          - type: 'null'
      required:
      - key
      - kind
      - onFallback
      - reason
      - since
      - until
      type: object
    AgentId:
      format: uuid
      type: string
    AgentName:
      properties:
        id:
          $ref: '#/components/schemas/AgentId'
        name:
          type: string
        urlKey:
          type: string
      required:
      - id
      - name
      - urlKey
      type: object
    AgentRecord:
      properties:
        adapterConfig:
          additionalProperties: {}
          description: The adapter's settings, with env and header values hidden. Colleagues see `{}`.
          propertyNames:
            type: string
          type: object
        adapterType:
          type: string
        capabilities:
          type:
          - string
          - 'null'
        companyId:
          $ref: '#/components/schemas/CompanyId'
        contextMode:
          $ref: '#/components/schemas/ContextMode'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        fallback:
          oneOf:
          - $ref: '#/components/schemas/Fallback'
            description: With env and header values hidden. Colleagues see `null`.
          - type: 'null'
        holds:
          description: At most one on its own adapter, and one on its fallback.
          items:
            $ref: '#/components/schemas/AgentHold'
          type: array
        icon:
          type:
          - string
          - 'null'
        id:
          $ref: '#/components/schemas/AgentId'
        instructions:
          description: Standing instructions, which every run is given.
          type:
          - string
          - 'null'
        lastHeartbeatAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        metadata:
          additionalProperties: {}
          propertyNames:
            type: string
          type:
          - object
          - 'null'
        name:
          type: string
        nextTimerAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        pauseReason:
          oneOf:
          - $ref: '#/components/schemas/PauseReason'
          - type: 'null'
        pausedAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        permissions:
          $ref: '#/components/schemas/Permissions'
        privateToUserIds:
          description: The only people who may give it work and read its output. With none, everyone may.
          items:
            $ref: '#/components/schemas/UserId'
          type: array
        promptTemplate:
          description: Replaces the prompt of each run.
          type:
          - string
          - 'null'
        reportsTo:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
          - type: 'null'
        role:
          $ref: '#/components/schemas/AgentRole'
        runnerId:
          oneOf:
          - $ref: '#/components/schemas/RunnerId'
            description: The runner that it runs on. With neither this nor `runnerPool`, it runs on the server.
          - type: 'null'
        runnerPool:
          description: It runs on any runner that has this label.
          type:
          - string
          - 'null'
        runtimeConfig:
          $ref: '#/components/schemas/RuntimeConfig'
        skills:
          description: The names of its skills.
          items:
            type: string
          type: array
        skippedTimerTicks:
          description: Ticks that started no run, because the agent was busy or had nothing to do.
          format: int64
          type: integer
        status:
          $ref: '#/components/schemas/AgentStatus'
        title:
          type:
          - string
          - 'null'
        updatedAt:
          $ref: '#/components/schemas/Timestamp'
        urlKey:
          type: string
        workingHours:
          oneOf:
          - $ref: '#/components/schemas/WorkingHours'
            description: When its runs may start, in place of the company's working hours.
          - type: 'null'
      required:
      - adapterConfig
      - adapterType
      - capabilities
      - companyId
      - contextMode
      - createdAt
      - fallback
      - holds
      - icon
      - id
      - instructions
      - lastHeartbeatAt
      - metadata
      - name
      - nextTimerAt
      - pauseReason
      - pausedAt
      - permissions
      - privateToUserIds
      - promptTemplate
      - reportsTo
      - role
      - runnerId
      - runnerPool
      - runtimeConfig
      - skills
      - skippedTimerTicks
      - status
      - title
      - updatedAt
      - urlKey
      - workingHours
      type: object
    AgentRole:
      enum:
      - ceo
      - cto
      - cmo
      - cfo
      - security
      - engineer
      - designer
      - pm
      - qa
      - devops
      - researcher
      - general
      type: string
    AgentSelection:
      oneOf:
      - $ref: '#/components/schemas/AllAgents'
      - items:
          type: string
        type: array
    AgentStatus:
      enum:
      - idle
      - running
      - paused
      - error
      - pending_approval
      - terminated
      type: string
    AllAgents:
      enum:
      - all
      type: string
    Amounts:
      allOf:
      - $ref: '#/components/schemas/Sums'
      - properties:
          costCents:
            format: int64
            type: integer
        required:
        - costCents
        type: object
    Answer:
      properties:
        optionIds:
          items:
            type: string
          type: array
        otherText:
          type:
          - string
          - 'null'
        questionId:
          type: string
      required:
      - questionId
      type: object
    Approval:
      properties:
        companyId:
          $ref: '#/components/schemas/CompanyId'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        decidedAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        decidedByUserId:
          oneOf:
          - $ref: '#/components/schemas/UserId'
          - type: 'null'
        decisionNote:
          type:
          - string
          - 'null'
        id:
          $ref: '#/components/schemas/ApprovalId'
        payload:
          additionalProperties: {}
          description: What was asked, with the env and header values of any `adapterConfig` hidden.
          propertyNames:
            type: string
          type: object
        requestedByAgentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
          - type: 'null'
        requestedByUserId:
          oneOf:
          - $ref: '#/components/schemas/UserId'
          - type: 'null'
        status:
          $ref: '#/components/schemas/ApprovalStatus'
        type:
          $ref: '#/components/schemas/ApprovalType'
        updatedAt:
          $ref: '#/components/schemas/Timestamp'
      required:
      - companyId
      - createdAt
      - decidedAt
      - decidedByUserId
      - decisionNote
      - id
      - payload
      - requestedByAgentId
      - requestedByUserId
      - status
      - type
      - updatedAt
      type: object
    ApprovalComment:
      properties:
        approvalId:
          $ref: '#/components/schemas/ApprovalId'
        authorAgentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
          - type: 'null'
        authorUserId:
          oneOf:
          - $ref: '#/components/schemas/UserId'
          - type: 'null'
        body:
          type: string
        companyId:
          $ref: '#/components/schemas/CompanyId'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        id:
          $ref: '#/components/schemas/CommentId'
      required:
      - approvalId
      - authorAgentId
      - authorUserId
      - body
      - companyId
      - createdAt
      - id
      type: object
    ApprovalId:
      format: uuid
      type: string
    ApprovalLink:
      properties:
        approvalId:
          $ref: '#/components/schemas/ApprovalId'
      required:
      - approvalId
      type: object
    ApprovalStatus:
      enum:
      - pending
      - revision_requested
      - approved
      - rejected
      - cancelled
      type: string
    ApprovalType:
      enum:
      - hire_agent
      - approve_ceo_strategy
      - budget_override_required
      - request_board_approval
      - merge
      - routine
      type: string
    Approvals:
      items:
        $ref: '#/components/schemas/Approval'
      type: array
    Attachment:
      allOf:
      - $ref: '#/components/schemas/AttachmentRecord'
      - properties:
          contentPath:
            type: string
          downloadPath:
            type: string
        required:
        - contentPath
        - downloadPath
        type: object
    AttachmentId:
      format: uuid
      type: string
    AttachmentRecord:
      properties:
        byteSize:
          format: int64
          type: integer
        companyId:
          $ref: '#/components/schemas/CompanyId'
        contentType:
          type: string
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        createdByAgentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
          - type: 'null'
        createdByUserId:
          oneOf:
          - $ref: '#/components/schemas/UserId'
          - type: 'null'
        id:
          $ref: '#/components/schemas/AttachmentId'
        issueCommentId:
          oneOf:
          - $ref: '#/components/schemas/CommentId'
          - type: 'null'
        issueId:
          $ref: '#/components/schemas/IssueId'
        originalFilename:
          type: string
        sha256:
          type: string
      required:
      - byteSize
      - companyId
      - contentType
      - createdAt
      - createdByAgentId
      - createdByUserId
      - id
      - issueCommentId
      - issueId
      - originalFilename
      - sha256
      type: object
    Attempts:
      maximum: 10
      minimum: 1
      type: integer
    AttentionItem:
      allOf:
      - $ref: '#/components/schemas/Concerned'
      - properties:
          cause:
            type: string
          id:
            description: The same for as long as the item lasts.
            type: string
          kind:
            $ref: '#/components/schemas/AttentionKind'
          nextAction:
            type: string
          since:
            $ref: '#/components/schemas/Timestamp'
          title:
            type: string
        required:
        - cause
        - id
        - kind
        - nextAction
        - since
        - title
        type: object
    AttentionKind:
      description: In the order in which the list shows them.
      enum:
      - budget_stop
      - account_held
      - runtime_unusable
      - runner_unavailable
      - approval
      - question
      - issue_on_hold
      - merge_stuck
      - agent_error
      - agent_paused
      - secret_missing
      - import_paused
      - destination_failing
      - routine_paused
      - queue_stalled
      - issue_stalled
      - issue_unstarted
      - issue_in_review
      - budget_warning
      type: string
    AuthState:
      properties:
        memberships:
          items:
            $ref: '#/components/schemas/Membership'
          type: array
        passwordSet:
          description: Whether the caller has a password, or with no caller, the instance's owner.
          type: boolean
        user:
          oneOf:
          - $ref: '#/components/schemas/User'
          - type: 'null'
      required:
      - memberships
      - passwordSet
      - user
      type: object
    Backup:
      properties:
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        databaseBytes:
          format: int64
          minimum: 0
          type: integer
        databaseSha256:
          type: string
        keyFingerprint:
          description: Tells which master key opens its secrets. The key itself is in no backup.
          type: string
        name:
          description: The name of its folder.
          type: string
      required:
      - createdAt
      - databaseBytes
      - databaseSha256
      - keyFingerprint
      - name
      type: object
    Backups:
      properties:
        backups:
          description: Newest first.
          items:
            $ref: '#/components/schemas/Backup'
          type: array
        failure:
          description: Why the latest try since the server started failed, if it did.
          type:
          - string
          - 'null'
        folder:
          type: string
        isSupported:
          description: With PostgreSQL, Holdco makes none.
          type: boolean
        kept:
          description: With 0, none is made unasked.
          minimum: 0
          type: integer
      required:
      - backups
      - failure
      - folder
      - isSupported
      - kept
      type: object
    BillingCodeCost:
      allOf:
      - $ref: '#/components/schemas/Amounts'
      - properties:
          billingCode:
            type:
            - string
            - 'null'
        required:
        - billingCode
        type: object
    BlockerEdge:
      properties:
        blockerId:
          $ref: '#/components/schemas/IssueId'
        issueId:
          $ref: '#/components/schemas/IssueId'
      required:
      - blockerId
      - issueId
      type: object
    BlockerGraph:
      description: The issue's blockers and dependents at any distance, the nearest 200 links each way.
      properties:
        edges:
          items:
            $ref: '#/components/schemas/BlockerEdge'
          type: array
        nodes:
          items:
            $ref: '#/components/schemas/IssueSummary'
          type: array
      required:
      - edges
      - nodes
      type: object
    Branding:
      properties:
        description:
          oneOf:
          - $ref: '#/components/schemas/Prose'
          - type: 'null'
        logoAssetId:
          oneOf:
          - $ref: '#/components/schemas/AttachmentId'
          - type: 'null'
        name:
          oneOf:
          - $ref: '#/components/schemas/Name'
          - type: 'null'
      type: object
    BudgetCents:
      maximum: 1000000000000
      minimum: 0
      type: integer
    BudgetCounts:
      properties:
        activeIncidents:
          minimum: 0
          type: integer
        pausedAgents:
          minimum: 0
          type: integer
        pausedProjects:
          minimum: 0
          type: integer
        pendingApprovals:
          minimum: 0
          type: integer
      required:
      - activeIncidents
      - pausedAgents
      - pausedProjects
      - pendingApprovals
      type: object
    BudgetGuarantee:
      allOf:
      - $ref: '#/components/schemas/Guarantee'
      - properties:
          fallback:
            oneOf:
            - $ref: '#/components/schemas/Guarantee'
              description: For runs on its fallback.
            - type: 'null'
        required:
        - fallback
        type: object
    BudgetMetric:
      description: What a budget counts.
      enum:
      - billed_cents
      - tokens
      - runs
      type: string
    BudgetOverview:
      properties:
        activeIncidents:
          items:
            $ref: '#/components/schemas/Incident'
          type: array
        pausedAgentCount:
          format: int64
          type: integer
        pausedProjectCount:
          format: int64
          type: integer
        pendingApprovalCount:
          format: int64
          type: integer
        policies:
          items:
            $ref: '#/components/schemas/Policy'
          type: array
      required:
      - activeIncidents
      - pausedAgentCount
      - pausedProjectCount
      - pendingApprovalCount
      - policies
      type: object
    BudgetScope:
      enum:
      - company
      - agent
      - project
      - issue
      type: string
    BudgetStatus:
      enum:
      - ok
      - warning
      - hard_stop
      type: string
    BudgetWindow:
      enum:
      - calendar_day_utc
      - calendar_week_utc
      - calendar_month_utc
      - rolling
      - lifetime
      - per_run
      - per_issue
      type: string
    Callback:
      description: How a webhook's run went.
      properties:
        error:
          oneOf:
          - $ref: '#/components/schemas/Note'
          - type: 'null'
        status:
          $ref: '#/components/schemas/CallbackStatus'
        usage:
          oneOf:
          - $ref: '#/components/schemas/Usage'
          - type: 'null'
      required:
      - status
      type: object
    CallbackStatus:
      enum:
      - succeeded
      - failed
      type: string
    CatchUpPolicy:
      description: What becomes of the slots that fell due while the server was down.
      enum:
      - skip_missed
      - enqueue_missed_with_cap
      type: string
    Cause:
      description: One reason for a run. Causes that arrive before it starts share it.
      properties:
        approvalId:
          oneOf:
          - $ref: '#/components/schemas/ApprovalId'
          - type: 'null'
        approvalStatus:
          oneOf:
          - $ref: '#/components/schemas/ApprovalStatus'
          - type: 'null'
        by:
          $ref: '#/components/schemas/ActorType'
        chatMessageId:
          oneOf:
          - $ref: '#/components/schemas/ChatMessageId'
          - type: 'null'
        commentId:
          oneOf:
          - $ref: '#/components/schemas/CommentId'
          - type: 'null'
        interactionId:
          oneOf:
          - $ref: '#/components/schemas/InteractionId'
          - type: 'null'
        issueIds:
          items:
            $ref: '#/components/schemas/IssueId'
          type: array
        note:
          description: The caller's own reason, or what the server wants the agent to know.
          type:
          - string
          - 'null'
        payload:
          additionalProperties: {}
          propertyNames:
            type: string
          type:
          - object
          - 'null'
        reason:
          $ref: '#/components/schemas/WakeReason'
        routineRunId:
          oneOf:
          - $ref: '#/components/schemas/RoutineRunId'
          - type: 'null'
        squadId:
          oneOf:
          - $ref: '#/components/schemas/SquadId'
            description: The squad that the comment mentions, and this agent leads.
          - type: 'null'
      required:
      - approvalId
      - approvalStatus
      - by
      - chatMessageId
      - commentId
      - interactionId
      - issueIds
      - note
      - payload
      - reason
      - routineRunId
      - squadId
      type: object
    ChangedFile:
      properties:
        added:
          description: In lines. `null` for a binary file.
          format: int64
          type:
          - integer
          - 'null'
        oldPath:
          description: Its path before it was renamed.
          type:
          - string
          - 'null'
        path:
          type: string
        removed:
          format: int64
          type:
          - integer
          - 'null'
      required:
      - added
      - oldPath
      - path
      - removed
      type: object
    Changes:
      properties:
        baseCommit:
          type:
          - string
          - 'null'
        branch:
          type:
          - string
          - 'null'
        commits:
          description: The newest 200.
          items:
            $ref: '#/components/schemas/Commit'
          type: array
        files:
          description: The first 1,000.
          items:
            $ref: '#/components/schemas/ChangedFile'
          type: array
        hasUncommitted:
          description: Whether the newest commit is one that Holdco made of uncommitted work.
          type: boolean
        headCommit:
          type:
          - string
          - 'null'
        isLanded:
          description: Whether these are on the target branch.
          type: boolean
        merges:
          description: The newest 50.
          items:
            $ref: '#/components/schemas/Merge'
          type: array
        target:
          type:
          - string
          - 'null'
      required:
      - baseCommit
      - branch
      - commits
      - files
      - hasUncommitted
      - headCommit
      - isLanded
      - merges
      - target
      type: object
    Chat:
      properties:
        agentId:
          $ref: '#/components/schemas/AgentId'
        companyId:
          $ref: '#/components/schemas/CompanyId'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        id:
          $ref: '#/components/schemas/ChatId'
        title:
          type: string
        updatedAt:
          $ref: '#/components/schemas/Timestamp'
        userId:
          $ref: '#/components/schemas/UserId'
      required:
      - agentId
      - companyId
      - createdAt
      - id
      - title
      - updatedAt
      - userId
      type: object
    ChatDetail:
      allOf:
      - $ref: '#/components/schemas/Chat'
      - properties:
          error:
            description: Why the last message got no reply.
            type:
            - string
            - 'null'
          liveRunId:
            oneOf:
            - $ref: '#/components/schemas/RunId'
              description: The run that is answering now. Its transcript is the reply as it streams.
            - type: 'null'
          waitingFor:
            oneOf:
            - $ref: '#/components/schemas/Waiting'
              description: Set while a message waits for a run.
            - type: 'null'
        required:
        - error
        - liveRunId
        - waitingFor
        type: object
    ChatFields:
      properties:
        title:
          oneOf:
          - $ref: '#/components/schemas/Name'
          - type: 'null'
      type: object
    ChatId:
      format: uuid
      type: string
    ChatMessage:
      properties:
        authorType:
          $ref: '#/components/schemas/ActorType'
        body:
          type: string
        chatId:
          $ref: '#/components/schemas/ChatId'
        companyId:
          $ref: '#/components/schemas/CompanyId'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        id:
          $ref: '#/components/schemas/ChatMessageId'
        issueId:
          oneOf:
          - $ref: '#/components/schemas/IssueId'
            description: On a `system` message, the issue that the agent has just created.
          - type: 'null'
        makeIssues:
          description: Whether it asks the agent to create issues.
          type: boolean
        runId:
          oneOf:
          - $ref: '#/components/schemas/RunId'
            description: The run that wrote it.
          - type: 'null'
      required:
      - authorType
      - body
      - chatId
      - companyId
      - createdAt
      - id
      - issueId
      - makeIssues
      - runId
      type: object
    ChatMessageId:
      format: uuid
      type: string
    Checkout:
      properties:
        agentId:
          $ref: '#/components/schemas/AgentId'
        expectedStatuses:
          description: The checkout fails unless the issue has one of these, or the caller holds it already.
          items:
            $ref: '#/components/schemas/IssueStatus'
          type: array
      required:
      - agentId
      - expectedStatuses
      type: object
    Choice:
      properties:
        description:
          type:
          - string
          - 'null'
        id:
          type: string
        label:
          type: string
      required:
      - description
      - id
      - label
      type: object
    CollisionStrategy:
      enum:
      - rename
      - skip
      - replace
      type: string
    Color:
      description: 'a colour such as #3b82f6'
      maxLength: 7
      minLength: 7
      type: string
    Comment:
      properties:
        authorAgentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
          - type: 'null'
        authorPlugin:
          description: The key of the plugin that wrote it. An agent or a person that is named too is whom it says it speaks for.
          type: string
        authorType:
          $ref: '#/components/schemas/ActorType'
        authorUserId:
          oneOf:
          - $ref: '#/components/schemas/UserId'
          - type: 'null'
        body:
          type: string
        companyId:
          $ref: '#/components/schemas/CompanyId'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        createdByRunId:
          oneOf:
          - $ref: '#/components/schemas/RunId'
          - type: 'null'
        id:
          $ref: '#/components/schemas/CommentId'
        issueId:
          $ref: '#/components/schemas/IssueId'
      required:
      - authorAgentId
      - authorType
      - authorUserId
      - body
      - companyId
      - createdAt
      - createdByRunId
      - id
      - issueId
      type: object
    CommentCursor:
      properties:
        latestCommentAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        latestCommentId:
          oneOf:
          - $ref: '#/components/schemas/CommentId'
          - type: 'null'
        totalComments:
          format: int64
          type: integer
      required:
      - latestCommentAt
      - latestCommentId
      - totalComments
      type: object
    CommentId:
      format: uuid
      type: string
    Commit:
      properties:
        author:
          type: string
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        id:
          type: string
        subject:
          type: string
      required:
      - author
      - createdAt
      - id
      - subject
      type: object
    Company:
      allOf:
      - $ref: '#/components/schemas/CompanyRecord'
      - properties:
          budgetMonthlyCents:
            format: int64
            type: integer
          budgetUnlimited:
            type: boolean
          logoUrl:
            type:
            - string
            - 'null'
          spentMonthlyCents:
            format: int64
            type: integer
        required:
        - budgetMonthlyCents
        - budgetUnlimited
        - logoUrl
        - spentMonthlyCents
        type: object
    CompanyFields:
      properties:
        budgetMonthlyCents:
          oneOf:
          - $ref: '#/components/schemas/BudgetCents'
            description: A company that is created with none, or with 0, gets $100 a month.
          - type: 'null'
        budgetUnlimited:
          description: The only way to have no monthly budget.
          type:
          - boolean
          - 'null'
        description:
          oneOf:
          - $ref: '#/components/schemas/Prose'
          - type: 'null'
        logoAssetId:
          oneOf:
          - $ref: '#/components/schemas/AttachmentId'
          - type: 'null'
        name:
          oneOf:
          - $ref: '#/components/schemas/Name'
            description: Required when creating.
          - type: 'null'
        requireBoardApprovalForNewAgents:
          type:
          - boolean
          - 'null'
        status:
          oneOf:
          - $ref: '#/components/schemas/CompanyStatus'
            description: '`paused` stops every run and starts no other until the company is `active` again.'
          - type: 'null'
        workingHours:
          oneOf:
          - $ref: '#/components/schemas/WorkingHours'
            description: When runs may start. With `null`, at any time.
          - type: 'null'
      type: object
    CompanyId:
      format: uuid
      type: string
    CompanyPlugin:
      description: A plugin, as a company sees it.
      properties:
        capabilities:
          items:
            type: string
          type: array
        configSchema:
          additionalProperties: {}
          propertyNames:
            type: string
          type:
          - object
          - 'null'
        description:
          type: string
        displayName:
          type: string
        enabled:
          description: Whether this company has enabled it.
          type: boolean
        pluginId:
          $ref: '#/components/schemas/PluginId'
        pluginKey:
          type: string
        status:
          $ref: '#/components/schemas/PluginStatus'
        version:
          type: string
        webhooks:
          items:
            $ref: '#/components/schemas/PluginWebhook'
          type: array
      required:
      - capabilities
      - configSchema
      - description
      - displayName
      - enabled
      - pluginId
      - pluginKey
      - status
      - version
      - webhooks
      type: object
    CompanyRecord:
      properties:
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        description:
          type:
          - string
          - 'null'
        id:
          $ref: '#/components/schemas/CompanyId'
        issueCounter:
          format: int64
          type: integer
        issuePrefix:
          type: string
        logoAssetId:
          oneOf:
          - $ref: '#/components/schemas/AttachmentId'
            description: An image attached to one of the company's issues.
          - type: 'null'
        name:
          type: string
        pauseReason:
          oneOf:
          - $ref: '#/components/schemas/PauseReason'
          - type: 'null'
        requireBoardApprovalForNewAgents:
          description: Whether a hire waits for the board.
          type: boolean
        status:
          $ref: '#/components/schemas/CompanyStatus'
        updatedAt:
          $ref: '#/components/schemas/Timestamp'
        workingHours:
          oneOf:
          - $ref: '#/components/schemas/WorkingHours'
            description: When runs may start, for the agents that have no working hours of their own.
          - type: 'null'
      required:
      - createdAt
      - description
      - id
      - issueCounter
      - issuePrefix
      - logoAssetId
      - name
      - pauseReason
      - requireBoardApprovalForNewAgents
      - status
      - updatedAt
      - workingHours
      type: object
    CompanyStats:
      properties:
        agentCount:
          format: int64
          type: integer
        issueCount:
          format: int64
          type: integer
      required:
      - agentCount
      - issueCount
      type: object
    CompanyStatus:
      enum:
      - active
      - paused
      - archived
      type: string
    Concerned:
      properties:
        agentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
          - type: 'null'
        approvalId:
          oneOf:
          - $ref: '#/components/schemas/ApprovalId'
          - type: 'null'
        destinationId:
          oneOf:
          - $ref: '#/components/schemas/DestinationId'
          - type: 'null'
        incidentId:
          oneOf:
          - $ref: '#/components/schemas/IncidentId'
          - type: 'null'
        interactionId:
          oneOf:
          - $ref: '#/components/schemas/InteractionId'
          - type: 'null'
        issueId:
          oneOf:
          - $ref: '#/components/schemas/IssueId'
          - type: 'null'
        issueIdentifier:
          type:
          - string
          - 'null'
        projectId:
          oneOf:
          - $ref: '#/components/schemas/ProjectId'
          - type: 'null'
        routineId:
          oneOf:
          - $ref: '#/components/schemas/RoutineId'
          - type: 'null'
        runId:
          oneOf:
          - $ref: '#/components/schemas/RunId'
          - type: 'null'
        secretId:
          oneOf:
          - $ref: '#/components/schemas/SecretId'
          - type: 'null'
        userIds:
          description: 'The people whom it is for: an issue''s reviewers, or whom a question is addressed to.'
          items:
            $ref: '#/components/schemas/UserId'
          type: array
      required:
      - agentId
      - approvalId
      - destinationId
      - incidentId
      - interactionId
      - issueId
      - issueIdentifier
      - projectId
      - routineId
      - runId
      - secretId
      - userIds
      type: object
    ConcurrencyPolicy:
      description: What a firing does while the work of an earlier one is under way.
      enum:
      - coalesce_if_active
      - always_enqueue
      - skip_if_active
      type: string
    Confirmation:
      description: The payload of `request_confirmation`, and with `options` that of `request_checkbox_confirmation`.
      properties:
        acceptLabel:
          type:
          - string
          - 'null'
        allowDeclineReason:
          type:
          - boolean
          - 'null'
        declineReasonPlaceholder:
          type:
          - string
          - 'null'
        defaultSelectedOptionIds:
          items:
            type: string
          type: array
        detailsMarkdown:
          type:
          - string
          - 'null'
        maxSelected:
          minimum: 0
          type:
          - integer
          - 'null'
        minSelected:
          minimum: 0
          type:
          - integer
          - 'null'
        options:
          items:
            $ref: '#/components/schemas/Choice'
          type: array
        prompt:
          type: string
        rejectLabel:
          type:
          - string
          - 'null'
        rejectReasonLabel:
          type:
          - string
          - 'null'
        rejectRequiresReason:
          type:
          - boolean
          - 'null'
        supersedeOnUserComment:
          description: Unless `false`, a person's comment on the issue takes the place of an answer.
          type:
          - boolean
          - 'null'
        target:
          oneOf:
          - $ref: '#/components/schemas/ConfirmationTarget'
          - type: 'null'
        version:
          description: Only 1.
          format: int32
          minimum: 0
          type:
          - integer
          - 'null'
      required:
      - acceptLabel
      - allowDeclineReason
      - declineReasonPlaceholder
      - detailsMarkdown
      - maxSelected
      - minSelected
      - prompt
      - rejectLabel
      - rejectReasonLabel
      - rejectRequiresReason
      - supersedeOnUserComment
      - target
      - version
      type: object
    ConfirmationTarget:
      description: What is to be confirmed. A document can be confirmed only while `revisionId` is its latest.
      properties:
        documentId:
          oneOf:
          - $ref: '#/components/schemas/DocumentId'
          - type: 'null'
        href:
          type:
          - string
          - 'null'
        issueId:
          oneOf:
          - $ref: '#/components/schemas/IssueId'
          - type: 'null'
        key:
          type: string
        label:
          type:
          - string
          - 'null'
        revisionId:
          type:
          - string
          - 'null'
        revisionNumber:
          format: int64
          type:
          - integer
          - 'null'
        type:
          $ref: '#/components/schemas/TargetType'
      required:
      - documentId
      - href
      - issueId
      - key
      - label
      - revisionId
      - revisionNumber
      - type
      type: object
    ContextMode:
      description: How much a run's prompt holds.
      enum:
      - thin
      - fat
      type: string
    ContextSnapshot:
      description: Why a run was woken. `causes` on the run has every cause; this has the latest of each kind.
      properties:
        approvalId:
          oneOf:
          - $ref: '#/components/schemas/ApprovalId'
          - type: 'null'
        approvalStatus:
          oneOf:
          - $ref: '#/components/schemas/ApprovalStatus'
          - type: 'null'
        commentId:
          oneOf:
          - $ref: '#/components/schemas/CommentId'
          - type: 'null'
        issueId:
          oneOf:
          - $ref: '#/components/schemas/IssueId'
          - type: 'null'
        issueIds:
          items:
            $ref: '#/components/schemas/IssueId'
          type: array
        paperclipWake:
          oneOf:
          - $ref: '#/components/schemas/WakePayload'
            description: Left out of lists.
          - type: 'null'
        projectId:
          oneOf:
          - $ref: '#/components/schemas/ProjectId'
          - type: 'null'
        taskId:
          oneOf:
          - $ref: '#/components/schemas/IssueId'
            description: The same as `issueId`.
          - type: 'null'
        wakeCommentId:
          oneOf:
          - $ref: '#/components/schemas/CommentId'
            description: The same as `commentId`.
          - type: 'null'
        wakeReason:
          type:
          - string
          - 'null'
        wakeSource:
          $ref: '#/components/schemas/InvocationSource'
      required:
      - approvalId
      - approvalStatus
      - commentId
      - issueId
      - issueIds
      - paperclipWake
      - projectId
      - taskId
      - wakeCommentId
      - wakeReason
      - wakeSource
      type: object
    ContinuationPolicy:
      enum:
      - none
      - wake_assignee
      - wake_assignee_on_accept
      type: string
    CostBasis:
      description: How the amount of a cost event is known.
      enum:
      - billed
      - metered
      - estimated
      - unpriced
      type: string
    CostCents:
      maximum: 100000000
      minimum: 0
      type: integer
    CostEvent:
      allOf:
      - $ref: '#/components/schemas/CostEventRecord'
      - properties:
          costCents:
            format: int64
            type: integer
        required:
        - costCents
        type: object
    CostEventId:
      format: uuid
      type: string
    CostEventRecord:
      properties:
        agentId:
          $ref: '#/components/schemas/AgentId'
        biller:
          type: string
        billingCode:
          type:
          - string
          - 'null'
        billingType:
          type: string
        cacheWriteTokens:
          format: int64
          type: integer
        cachedInputTokens:
          format: int64
          type: integer
        companyId:
          $ref: '#/components/schemas/CompanyId'
        costBasis:
          $ref: '#/components/schemas/CostBasis'
        costMicros:
          format: int64
          type: integer
        countedAt:
          $ref: '#/components/schemas/Timestamp'
          description: The time by which budgets and reports count the event.
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        goalId:
          oneOf:
          - $ref: '#/components/schemas/GoalId'
          - type: 'null'
        heartbeatRunId:
          oneOf:
          - $ref: '#/components/schemas/RunId'
          - type: 'null'
        id:
          $ref: '#/components/schemas/CostEventId'
        inputTokens:
          format: int64
          type: integer
        issueId:
          oneOf:
          - $ref: '#/components/schemas/IssueId'
          - type: 'null'
        model:
          type: string
        occurredAt:
          $ref: '#/components/schemas/Timestamp'
        outputTokens:
          format: int64
          type: integer
        projectId:
          oneOf:
          - $ref: '#/components/schemas/ProjectId'
          - type: 'null'
        provider:
          type: string
      required:
      - agentId
      - biller
      - billingCode
      - billingType
      - cacheWriteTokens
      - cachedInputTokens
      - companyId
      - costBasis
      - costMicros
      - countedAt
      - createdAt
      - goalId
      - heartbeatRunId
      - id
      - inputTokens
      - issueId
      - model
      - occurredAt
      - outputTokens
      - projectId
      - provider
      type: object
    CostMicros:
      maximum: 1000000000000
      minimum: 0
      type: integer
    CostSummary:
      allOf:
      - $ref: '#/components/schemas/Sums'
      - properties:
          budgetCents:
            description: The monthly budget, or 0 for none.
            format: int64
            type: integer
          companyId:
            $ref: '#/components/schemas/CompanyId'
          spendCents:
            format: int64
            type: integer
          utilizationPercent:
            format: double
            type: number
        required:
        - budgetCents
        - companyId
        - spendCents
        - utilizationPercent
        type: object
    CreatedTask:
      properties:
        clientKey:
          type: string
        identifier:
          type: string
        issueId:
          $ref: '#/components/schemas/IssueId'
        title:
          type: string
      required:
      - clientKey
      - identifier
      - issueId
      - title
      type: object
    Credential:
      description: A sign-in, token or key. Only the SHA-256 of its secret is kept.
      properties:
        agentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
          - type: 'null'
        companyId:
          oneOf:
          - $ref: '#/components/schemas/CompanyId'
          - type: 'null'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        expiresAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        id:
          $ref: '#/components/schemas/CredentialId'
        kind:
          $ref: '#/components/schemas/CredentialKind'
        name:
          type: string
        revokedAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        userId:
          oneOf:
          - $ref: '#/components/schemas/UserId'
          - type: 'null'
      required:
      - agentId
      - companyId
      - createdAt
      - expiresAt
      - id
      - kind
      - name
      - revokedAt
      - userId
      type: object
    CredentialId:
      format: uuid
      type: string
    CredentialKind:
      enum:
      - session
      - sign_in_link
      - board_token
      - agent_key
      type: string
    Dashboard:
      properties:
        agents:
          $ref: '#/components/schemas/AgentCounts'
        budgets:
          $ref: '#/components/schemas/BudgetCounts'
        companyId:
          $ref: '#/components/schemas/CompanyId'
        costs:
          $ref: '#/components/schemas/MonthCosts'
        pendingApprovals:
          format: int64
          type: integer
        runActivity:
          description: The last 14 UTC days, oldest first.
          items:
            $ref: '#/components/schemas/RunDay'
          type: array
        tasks:
          $ref: '#/components/schemas/IssueCounts'
      required:
      - agents
      - budgets
      - companyId
      - costs
      - pendingApprovals
      - runActivity
      - tasks
      type: object
    Date:
      description: a date such as 2027-01-31
      maxLength: 10
      minLength: 10
      type: string
    DayCost:
      allOf:
      - $ref: '#/components/schemas/Amounts'
      - properties:
          date:
            type: string
        required:
        - date
        type: object
    Decision:
      properties:
        amount:
          oneOf:
          - $ref: '#/components/schemas/BudgetCents'
            description: 'When approving a budget override: the new limit in cents, in place of the payload''s `amount`.'
          - type: 'null'
        decisionNote:
          oneOf:
          - $ref: '#/components/schemas/Note'
            description: Told to the requester.
          - type: 'null'
      type: object
    Delivery:
      description: One message to one destination, with all its attempts.
      properties:
        attempts:
          format: int64
          type: integer
        companyId:
          $ref: '#/components/schemas/CompanyId'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        destinationId:
          $ref: '#/components/schemas/DestinationId'
        error:
          description: Why the last attempt failed.
          type:
          - string
          - 'null'
        event:
          $ref: '#/components/schemas/Action'
        id:
          $ref: '#/components/schemas/DeliveryId'
        lastAttemptAt:
          $ref: '#/components/schemas/Timestamp'
        messageId:
          $ref: '#/components/schemas/ActivityId'
          description: The `webhook-id` header, and the start of a mail's `Message-ID`.
        seq:
          description: The activity row that it tells of. A test has none.
          format: int64
          type:
          - integer
          - 'null'
        status:
          $ref: '#/components/schemas/DeliveryStatus'
        title:
          type: string
      required:
      - attempts
      - companyId
      - createdAt
      - destinationId
      - error
      - event
      - id
      - lastAttemptAt
      - messageId
      - seq
      - status
      - title
      type: object
    DeliveryId:
      format: uuid
      type: string
    DeliveryStatus:
      enum:
      - delivered
      - retrying
      - skipped
      - failed
      type: string
    Destination:
      description: A receiver of notifications. Its URL, user name and password are never shown.
      properties:
        attention:
          description: Whether it gets every new attention item.
          type: boolean
        companyId:
          $ref: '#/components/schemas/CompanyId'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        events:
          items:
            $ref: '#/components/schemas/Action'
          type: array
        failingSince:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        failures:
          description: How many attempts in a row have failed.
          format: int64
          type: integer
        id:
          $ref: '#/components/schemas/DestinationId'
        kind:
          $ref: '#/components/schemas/DestinationKind'
        lastDeliveredAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        lastError:
          type:
          - string
          - 'null'
        mailFrom:
          type:
          - string
          - 'null'
        mailTo:
          items:
            type: string
          type: array
        name:
          type: string
        nextAttemptAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        status:
          $ref: '#/components/schemas/DestinationStatus'
        updatedAt:
          $ref: '#/components/schemas/Timestamp'
      required:
      - attention
      - companyId
      - createdAt
      - events
      - failingSince
      - failures
      - id
      - kind
      - lastDeliveredAt
      - lastError
      - mailFrom
      - mailTo
      - name
      - nextAttemptAt
      - status
      - updatedAt
      type: object
    DestinationFields:
      properties:
        attention:
          description: Whether it gets every new attention item. The default is true.
          type:
          - boolean
          - 'null'
        events:
          description: The other activity that it gets.
          items:
            $ref: '#/components/schemas/Action'
          type:
          - array
          - 'null'
        kind:
          oneOf:
          - $ref: '#/components/schemas/DestinationKind'
            description: The default is `webhook`. It cannot be changed later.
          - type: 'null'
        mailFrom:
          oneOf:
          - $ref: '#/components/schemas/Title'
          - type: 'null'
        mailTo:
          items:
            $ref: '#/components/schemas/Title'
          type:
          - array
          - 'null'
        name:
          oneOf:
          - $ref: '#/components/schemas/Name'
          - type: 'null'
        password:
          oneOf:
          - $ref: '#/components/schemas/SecretValue'
            description: Over HTTP, a password with no user name is sent as a bearer token.
          - type: 'null'
        url:
          oneOf:
          - $ref: '#/components/schemas/SecretValue'
            description: For email, `smtp://host:587` or `smtps://host:465`. A new URL drops the old user name and password.
          - type: 'null'
        username:
          oneOf:
          - $ref: '#/components/schemas/Name'
          - type: 'null'
      type: object
    DestinationId:
      format: uuid
      type: string
    DestinationKind:
      enum:
      - webhook
      - slack
      - discord
      - ntfy
      - email
      type: string
    DestinationStatus:
      enum:
      - active
      - paused
      - failing
      - gone
      type: string
    DestinationWithSecret:
      allOf:
      - $ref: '#/components/schemas/Destination'
      - properties:
          signingSecret:
            description: What a `webhook` is signed with. It is shown only this once.
            type:
            - string
            - 'null'
        required:
        - signingSecret
        type: object
    Diff:
      properties:
        isCut:
          description: Whether it was longer than 2 MiB.
          type: boolean
        patch:
          type: string
      required:
      - isCut
      - patch
      type: object
    Digest:
      properties:
        costMicros:
          format: int64
          type: integer
        createdCount:
          format: int64
          type: integer
        finishedCount:
          format: int64
          type: integer
        finishedIssues:
          description: The latest 20.
          items:
            $ref: '#/components/schemas/FinishedIssue'
          type: array
        runsFailed:
          format: int64
          type: integer
        runsSucceeded:
          format: int64
          type: integer
        since:
          $ref: '#/components/schemas/Timestamp'
      required:
      - costMicros
      - createdCount
      - finishedCount
      - finishedIssues
      - runsFailed
      - runsSucceeded
      - since
      type: object
    Direction:
      enum:
      - asc
      - desc
      type: string
    Directory:
      properties:
        agents:
          description: With the terminated, whose names history still needs.
          items:
            $ref: '#/components/schemas/Agent'
          type: array
        members:
          items:
            $ref: '#/components/schemas/Member'
          type: array
        pluginSlots:
          description: What the company's plugins add to its pages.
          items:
            $ref: '#/components/schemas/PluginSlot'
          type: array
        squads:
          items:
            $ref: '#/components/schemas/Squad'
          type: array
        unreadCount:
          description: How many issues in the caller's inbox have unread news, up to 100.
          minimum: 0
          type: integer
        userId:
          $ref: '#/components/schemas/UserId'
          description: The caller.
      required:
      - agents
      - members
      - pluginSlots
      - squads
      - unreadCount
      - userId
      type: object
    Document:
      properties:
        body:
          type: string
        companyId:
          $ref: '#/components/schemas/CompanyId'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        format:
          $ref: '#/components/schemas/DocumentFormat'
        id:
          $ref: '#/components/schemas/DocumentId'
        issueId:
          $ref: '#/components/schemas/IssueId'
        key:
          type: string
        latestRevisionId:
          $ref: '#/components/schemas/RevisionId'
        latestRevisionNumber:
          format: int64
          type: integer
        title:
          type:
          - string
          - 'null'
        updatedAt:
          $ref: '#/components/schemas/Timestamp'
      required:
      - body
      - companyId
      - createdAt
      - format
      - id
      - issueId
      - key
      - latestRevisionId
      - latestRevisionNumber
      - title
      - updatedAt
      type: object
    DocumentBody:
      maxLength: 1000000
      minLength: 0
      type: string
    DocumentDraft:
      properties:
        baseRevisionId:
          oneOf:
          - $ref: '#/components/schemas/RevisionId'
            description: The `latestRevisionId` that this version is based on. Required when the document exists.
          - type: 'null'
        body:
          $ref: '#/components/schemas/DocumentBody'
        changeSummary:
          oneOf:
          - $ref: '#/components/schemas/Note'
          - type: 'null'
        format:
          oneOf:
          - $ref: '#/components/schemas/DocumentFormat'
          - type: 'null'
        title:
          oneOf:
          - $ref: '#/components/schemas/Name'
            description: Left out, the title stays as it is.
          - type: 'null'
      required:
      - body
      type: object
    DocumentFormat:
      enum:
      - markdown
      type: string
    DocumentId:
      format: uuid
      type: string
    DocumentSummary:
      properties:
        id:
          $ref: '#/components/schemas/DocumentId'
        key:
          type: string
        latestRevisionId:
          $ref: '#/components/schemas/RevisionId'
        latestRevisionNumber:
          format: int64
          type: integer
        title:
          type:
          - string
          - 'null'
        updatedAt:
          $ref: '#/components/schemas/Timestamp'
      required:
      - id
      - key
      - latestRevisionId
      - latestRevisionNumber
      - title
      - updatedAt
      type: object
    Done:
      description: For an action that has nothing to show.
      properties:
        ok:
          type: boolean
      required:
      - ok
      type: object
    Email:
      description: an email address
      maxLength: 254
      minLength: 3
      type: string
    EntityType:
      enum:
      - invitation
      - attention_item
      - destination
      - squad
      - chat
      - note
      - provider_account
      - workspace
      - merge
      - plugin
      - company
      - goal
      - project
      - milestone
      - agent
      - issue
      - label
      - heartbeat_run
      - cost_event
      - budget_policy
      - approval
      - secret
      - routine
      - runner
      - skill
      - user
      - credential
      type: string
    Erasure:
      properties:
        digests:
          additionalProperties:
            type: string
          description: The log's rows that were changed, by `seq`, each with the SHA-256 of its details as they are now.
          propertyNames:
            type: string
          type: object
        rows:
          additionalProperties:
            minimum: 0
            type: integer
          description: How many rows of each table held the text.
          propertyNames:
            type: string
          type: object
      required:
      - digests
      - rows
      type: object
    ErasureReport:
      allOf:
      - $ref: '#/components/schemas/Erasure'
      - properties:
          runFiles:
            description: How many files of run output held the text.
            minimum: 0
            type: integer
        required:
        - runFiles
        type: object
    ErasureRequest:
      properties:
        text:
          $ref: '#/components/schemas/SecretValue'
          description: Exactly as it was written, and at least 8 characters. It is not stored.
      required:
      - text
      type: object
    Error:
      properties:
        code:
          type: string
        details: {}
        error:
          description: What went wrong, and what to do next.
          type: string
      required:
      - code
      - details
      - error
      type: object
    ExportCounts:
      properties:
        agents:
          minimum: 0
          type: integer
        files:
          minimum: 0
          type: integer
        issues:
          description: With the routines.
          minimum: 0
          type: integer
        projects:
          minimum: 0
          type: integer
        skills:
          minimum: 0
          type: integer
      required:
      - agents
      - files
      - issues
      - projects
      - skills
      type: object
    ExportFidelity:
      description: What an export of everything would lose.
      properties:
        companyId:
          $ref: '#/components/schemas/CompanyId'
        counts:
          $ref: '#/components/schemas/ExportCounts'
        generatedAt:
          $ref: '#/components/schemas/Timestamp'
        schema:
          type: string
        warnings:
          items:
            $ref: '#/components/schemas/FidelityWarning'
          type: array
      required:
      - companyId
      - counts
      - generatedAt
      - schema
      - warnings
      type: object
    ExportRequest:
      properties:
        agents:
          description: Only these agents, by id or name. Like the next four, it includes its part unless it is empty.
          items:
            type: string
          type:
          - array
          - 'null'
        expandReferencedSkills:
          description: Skills always leave whole, so this changes nothing.
          type:
          - boolean
          - 'null'
        include:
          oneOf:
          - $ref: '#/components/schemas/PackageParts'
          - type: 'null'
        issues:
          description: Only these issues, by id or identifier, and these routines, by id.
          items:
            type: string
          type:
          - array
          - 'null'
        projectIssues:
          description: Only the issues and routines of these projects.
          items:
            type: string
          type:
          - array
          - 'null'
        projects:
          description: Only these projects, by id or name.
          items:
            type: string
          type:
          - array
          - 'null'
        selectedFiles:
          description: Only these files.
          items:
            type: string
          type:
          - array
          - 'null'
        sidebarOrder:
          additionalProperties: {}
          description: Holdco has no such order, so this changes nothing.
          propertyNames:
            type: string
          type:
          - object
          - 'null'
        skills:
          description: Only these skills, by name. Without `include.skills`, the default is those that the agents have.
          items:
            type: string
          type:
          - array
          - 'null'
      type: object
    ExportedFile:
      properties:
        kind:
          type: string
        path:
          type: string
      required:
      - kind
      - path
      type: object
    ExportedPackage:
      properties:
        counts:
          $ref: '#/components/schemas/ExportCounts'
        fileInventory:
          items:
            $ref: '#/components/schemas/ExportedFile'
          type: array
        files:
          additionalProperties:
            $ref: '#/components/schemas/PackageFile'
          propertyNames:
            type: string
          type: object
        manifest:
          $ref: '#/components/schemas/PackageManifest'
        paperclipExtensionPath:
          type: string
        rootPath:
          type: string
        warnings:
          description: What was left out or masked.
          items:
            type: string
          type: array
      required:
      - counts
      - fileInventory
      - files
      - manifest
      - paperclipExtensionPath
      - rootPath
      - warnings
      type: object
    Fallback:
      description: Another model or adapter, for when the agent's own fails or is held.
      properties:
        adapterConfig:
          additionalProperties: {}
          description: Laid over the agent's own settings, or over its `env` alone if the adapter is another.
          propertyNames:
            type: string
          type: object
        adapterType:
          type: string
      required:
      - adapterConfig
      - adapterType
      type: object
    FallbackFields:
      properties:
        adapterConfig:
          additionalProperties: {}
          description: Laid over the agent's own settings, or over its `env` alone if the adapter is another.
          propertyNames:
            type: string
          type:
          - object
          - 'null'
        adapterType:
          oneOf:
          - $ref: '#/components/schemas/Name'
            description: The default is the agent's own.
          - type: 'null'
      type: object
    Fault:
      properties:
        kind:
          $ref: '#/components/schemas/FaultKind'
        message:
          type: string
        seq:
          format: int64
          type: integer
      required:
      - kind
      - message
      - seq
      type: object
    FaultKind:
      enum:
      - altered
      - missing
      - reordered
      - rewritten
      type: string
    FidelityWarning:
      properties:
        code:
          type: string
        message:
          type: string
        severity:
          type: string
      required:
      - code
      - message
      - severity
      type: object
    FileEncoding:
      enum:
      - base64
      type: string
    FinishedIssue:
      allOf:
      - $ref: '#/components/schemas/IssueSummary'
      - properties:
          completedAt:
            oneOf:
            - $ref: '#/components/schemas/Timestamp'
            - type: 'null'
        required:
        - completedAt
        type: object
    ForceReleased:
      properties:
        issue:
          $ref: '#/components/schemas/Issue'
        previous:
          $ref: '#/components/schemas/PreviousLock'
      required:
      - issue
      - previous
      type: object
    FoundAdapter:
      properties:
        label:
          type: string
        type:
          type: string
        version:
          type:
          - string
          - 'null'
      required:
      - label
      - type
      - version
      type: object
    Goal:
      allOf:
      - $ref: '#/components/schemas/GoalRecord'
      - properties:
          costMicros:
            description: What its own issues have cost, in millionths of a dollar.
            format: int64
            type: integer
          progress:
            $ref: '#/components/schemas/Progress'
            description: Of the goal's own issues, without those of the goals below it.
        required:
        - costMicros
        - progress
        type: object
    GoalCost:
      allOf:
      - $ref: '#/components/schemas/Amounts'
      - properties:
          goalId:
            oneOf:
            - $ref: '#/components/schemas/GoalId'
            - type: 'null'
          goalTitle:
            type:
            - string
            - 'null'
        required:
        - goalId
        - goalTitle
        type: object
      description: The row with no id has what belongs to no goal.
    GoalFields:
      properties:
        description:
          oneOf:
          - $ref: '#/components/schemas/Prose'
          - type: 'null'
        level:
          oneOf:
          - $ref: '#/components/schemas/GoalLevel'
          - type: 'null'
        ownerAgentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
          - type: 'null'
        parentId:
          oneOf:
          - $ref: '#/components/schemas/GoalId'
          - type: 'null'
        status:
          oneOf:
          - $ref: '#/components/schemas/GoalStatus'
          - type: 'null'
        title:
          oneOf:
          - $ref: '#/components/schemas/Title'
            description: Required when creating.
          - type: 'null'
      type: object
    GoalId:
      format: uuid
      type: string
    GoalLevel:
      enum:
      - company
      - team
      - agent
      - task
      type: string
    GoalRecord:
      properties:
        companyId:
          $ref: '#/components/schemas/CompanyId'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        description:
          type:
          - string
          - 'null'
        id:
          $ref: '#/components/schemas/GoalId'
        level:
          $ref: '#/components/schemas/GoalLevel'
        ownerAgentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
          - type: 'null'
        parentId:
          oneOf:
          - $ref: '#/components/schemas/GoalId'
          - type: 'null'
        status:
          $ref: '#/components/schemas/GoalStatus'
        title:
          type: string
        updatedAt:
          $ref: '#/components/schemas/Timestamp'
      required:
      - companyId
      - createdAt
      - description
      - id
      - level
      - ownerAgentId
      - parentId
      - status
      - title
      - updatedAt
      type: object
    GoalStatus:
      enum:
      - planned
      - active
      - achieved
      - cancelled
      type: string
    GoalSummary:
      properties:
        id:
          $ref: '#/components/schemas/GoalId'
        title:
          type: string
      required:
      - id
      - title
      type: object
    Guarantee:
      properties:
        detail:
          description: What that means for this agent, and how it could have a ceiling.
          type: string
        kind:
          $ref: '#/components/schemas/GuaranteeKind'
      required:
      - detail
      - kind
      type: object
    GuaranteeKind:
      enum:
      - ceiling
      - margin
      - reported
      type: string
    Health:
      properties:
        authReady:
          type: boolean
        bootstrapStatus:
          type: string
        deploymentExposure:
          description: '`public` with a public URL, else `private`.'
          type: string
        deploymentMode:
          description: Always `authenticated`.
          type: string
        disk:
          description: 'The data folder''s: `ok`, `full` or `read-only`.'
          type: string
        lastBackupAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
            description: When the newest good backup was made.
          - type: 'null'
        status:
          description: Always `ok`.
          type: string
        version:
          type: string
      required:
      - authReady
      - bootstrapStatus
      - deploymentExposure
      - deploymentMode
      - disk
      - lastBackupAt
      - status
      - version
      type: object
    HeartbeatConfig:
      description: What may wake an agent.
      properties:
        enabled:
          default: false
          description: Whether the timer runs.
          type: boolean
        intervalSec:
          default: 0
          format: int32
          minimum: 0
          type: integer
        maxConcurrentRuns:
          default: 1
          description: From 1 to 50.
          format: int32
          minimum: 0
          type: integer
        skipTimerWhenNoActionableWork:
          default: true
          description: With `false`, every tick starts a run, and pays for it, even when the agent has no work.
          type: boolean
        wakeOnAssignment:
          default: null
          description: Overrides `wakeOnDemand` for assignments.
          type:
          - boolean
          - 'null'
        wakeOnAutomation:
          default: null
          description: Overrides `wakeOnDemand` for comments, mentions, decisions and follow-up runs.
          type:
          - boolean
          - 'null'
        wakeOnDemand:
          default: true
          description: With `false`, only the timer wakes the agent.
          type: boolean
        wakeOnOnDemand:
          default: null
          description: Overrides `wakeOnDemand` for "run now".
          type:
          - boolean
          - 'null'
      type: object
    HeartbeatContext:
      properties:
        ancestors:
          description: The parent first.
          items:
            $ref: '#/components/schemas/IssueSummary'
          type: array
        attachments:
          items:
            $ref: '#/components/schemas/Attachment'
          type: array
        commentCursor:
          $ref: '#/components/schemas/CommentCursor'
        documentSummaries:
          items:
            $ref: '#/components/schemas/DocumentSummary'
          type: array
        goal:
          oneOf:
          - $ref: '#/components/schemas/GoalRecord'
          - type: 'null'
        goalAncestors:
          description: The goals above `goal`, nearest first.
          items:
            $ref: '#/components/schemas/GoalRecord'
          type: array
        issue:
          $ref: '#/components/schemas/LinkedIssue'
        project:
          oneOf:
          - $ref: '#/components/schemas/ProjectRecord'
          - type: 'null'
        wakeComment:
          oneOf:
          - $ref: '#/components/schemas/Comment'
          - type: 'null'
      required:
      - ancestors
      - attachments
      - commentCursor
      - documentSummaries
      - goal
      - goalAncestors
      - issue
      - project
      - wakeComment
      type: object
    HireRequest:
      properties:
        agent:
          $ref: '#/components/schemas/Agent'
        approval:
          oneOf:
          - $ref: '#/components/schemas/Approval'
            description: '`null` if the hire needed none.'
          - type: 'null'
      required:
      - agent
      - approval
      type: object
    HoldKind:
      description: Why an agent is given no work.
      enum:
      - unchecked
      - unusable
      - quota_spent
      - out_of_credit
      - authentication
      type: string
    Hours:
      maximum: 8784
      minimum: 1
      type: integer
    ImportAction:
      enum:
      - created
      - updated
      - skipped
      - unchanged
      type: string
    ImportOutcome:
      enum:
      - created
      - updated
      - unchanged
      type: string
    ImportPlan:
      properties:
        agentPlans:
          items:
            $ref: '#/components/schemas/PlannedAgent'
          type: array
        budgetMonthlyCents:
          format: int64
          type: integer
        companyAction:
          $ref: '#/components/schemas/PlannedAction'
        companyName:
          type: string
        goalPlans:
          items:
            $ref: '#/components/schemas/PlannedRecord'
          type: array
        issuePlans:
          items:
            $ref: '#/components/schemas/PlannedTask'
          type: array
        projectPlans:
          items:
            $ref: '#/components/schemas/PlannedProject'
          type: array
        skillPlans:
          items:
            $ref: '#/components/schemas/PlannedRecord'
          type: array
        squadPlans:
          items:
            $ref: '#/components/schemas/PlannedRecord'
          type: array
      required:
      - agentPlans
      - budgetMonthlyCents
      - companyAction
      - companyName
      - goalPlans
      - issuePlans
      - projectPlans
      - skillPlans
      - squadPlans
      type: object
    ImportPreview:
      properties:
        collisionStrategy:
          $ref: '#/components/schemas/CollisionStrategy'
        envInputs:
          items:
            $ref: '#/components/schemas/ImportedInput'
          type: array
        errors:
          description: With any, the import would be refused.
          items:
            type: string
          type: array
        files:
          additionalProperties:
            $ref: '#/components/schemas/PackageFile'
          propertyNames:
            type: string
          type: object
        include:
          $ref: '#/components/schemas/PackageParts'
        manifest:
          $ref: '#/components/schemas/PackageManifest'
        plan:
          $ref: '#/components/schemas/ImportPlan'
        selectedAgentSlugs:
          items:
            type: string
          type: array
        targetCompanyId:
          oneOf:
          - $ref: '#/components/schemas/CompanyId'
          - type: 'null'
        targetCompanyName:
          type:
          - string
          - 'null'
        warnings:
          items:
            type: string
          type: array
      required:
      - collisionStrategy
      - envInputs
      - errors
      - files
      - include
      - manifest
      - plan
      - selectedAgentSlugs
      - targetCompanyId
      - targetCompanyName
      - warnings
      type: object
    ImportRequest:
      properties:
        adapterOverrides:
          additionalProperties:
            $ref: '#/components/schemas/AdapterChoice'
          description: By an agent's slug.
          propertyNames:
            type: string
          type:
          - object
          - 'null'
        agents:
          oneOf:
          - $ref: '#/components/schemas/AgentSelection'
          - type: 'null'
        collisionStrategy:
          oneOf:
          - $ref: '#/components/schemas/CollisionStrategy'
            description: What to do with a name that the company has already. The default is `rename`.
          - type: 'null'
        defaultAdapter:
          oneOf:
          - $ref: '#/components/schemas/AdapterChoice'
            description: For the agents that name no adapter, or one that this server lacks. The default is `claude_local`.
          - type: 'null'
        include:
          oneOf:
          - $ref: '#/components/schemas/PackageParts'
          - type: 'null'
        nameOverrides:
          additionalProperties:
            $ref: '#/components/schemas/Name'
          description: Other names for agents and projects, by slug.
          propertyNames:
            type: string
          type:
          - object
          - 'null'
        pauseAutomations:
          description: Agents and routines always arrive paused, so this changes nothing.
          type:
          - boolean
          - 'null'
        secretValues:
          additionalProperties:
            type: string
          description: Values for the `envInputs`, under `NAME`, `agent:<slug>:NAME` or `project:<slug>:NAME`.
          propertyNames:
            type: string
          type:
          - object
          - 'null'
        selectedFiles:
          description: Only these files of the package.
          items:
            type: string
          type:
          - array
          - 'null'
        source:
          oneOf:
          - $ref: '#/components/schemas/PackageSource'
            description: Left out when the package is an archive in the request's body.
          - type: 'null'
        target:
          oneOf:
          - $ref: '#/components/schemas/ImportTarget'
            description: The default is a new company, or the one in the path.
          - type: 'null'
      type: object
    ImportResult:
      allOf:
      - $ref: '#/components/schemas/ImportedRecords'
      - properties:
          company:
            $ref: '#/components/schemas/ImportedCompany'
        required:
        - company
        type: object
    ImportTarget:
      oneOf:
      - properties:
          mode:
            enum:
            - new_company
            type: string
          newCompanyName:
            oneOf:
            - $ref: '#/components/schemas/Name'
            - type: 'null'
        required:
        - mode
        type: object
      - properties:
          companyId:
            $ref: '#/components/schemas/CompanyId'
          mode:
            enum:
            - existing_company
            type: string
        required:
        - companyId
        - mode
        type: object
    ImportedAgent:
      allOf:
      - $ref: '#/components/schemas/ImportedRecord'
      - properties:
          approvalId:
            oneOf:
            - $ref: '#/components/schemas/ApprovalId'
              description: The hire's approval, in a company that gates hires.
            - type: 'null'
          runtime:
            oneOf:
            - $ref: '#/components/schemas/PlannedRuntime'
            - type: 'null'
        required:
        - approvalId
        - runtime
        type: object
    ImportedCompany:
      properties:
        action:
          $ref: '#/components/schemas/ImportAction'
        budgetMonthlyCents:
          format: int64
          type: integer
        id:
          $ref: '#/components/schemas/CompanyId'
        issuePrefix:
          type: string
        name:
          type: string
      required:
      - action
      - budgetMonthlyCents
      - id
      - issuePrefix
      - name
      type: object
    ImportedInput:
      allOf:
      - $ref: '#/components/schemas/PackagedInput'
      - properties:
          source:
            $ref: '#/components/schemas/InputSource'
            description: Where its value comes from.
        required:
        - source
        type: object
    ImportedPackageSkill:
      allOf:
      - $ref: '#/components/schemas/ImportedRecord'
      - properties:
          key:
            description: The same as `name`.
            type: string
          originalKey:
            type: string
          originalSlug:
            type: string
        required:
        - key
        - originalKey
        - originalSlug
        type: object
    ImportedRecord:
      properties:
        action:
          $ref: '#/components/schemas/ImportAction'
        id:
          format: uuid
          type:
          - string
          - 'null'
        name:
          type: string
        reason:
          type:
          - string
          - 'null'
        slug:
          type: string
      required:
      - action
      - id
      - name
      - reason
      - slug
      type: object
    ImportedRecords:
      properties:
        agents:
          items:
            $ref: '#/components/schemas/ImportedAgent'
          type: array
        envInputs:
          items:
            $ref: '#/components/schemas/ImportedInput'
          type: array
        goals:
          items:
            $ref: '#/components/schemas/ImportedRecord'
          type: array
        issues:
          items:
            $ref: '#/components/schemas/ImportedRecord'
          type: array
        projects:
          items:
            $ref: '#/components/schemas/ImportedRecord'
          type: array
        routines:
          items:
            $ref: '#/components/schemas/ImportedRoutine'
          type: array
        skills:
          items:
            $ref: '#/components/schemas/ImportedPackageSkill'
          type: array
        squads:
          items:
            $ref: '#/components/schemas/ImportedRecord'
          type: array
        warnings:
          items:
            type: string
          type: array
      required:
      - agents
      - envInputs
      - goals
      - issues
      - projects
      - routines
      - skills
      - squads
      - warnings
      type: object
    ImportedRoutine:
      allOf:
      - $ref: '#/components/schemas/ImportedRecord'
      - properties:
          status:
            $ref: '#/components/schemas/RoutineStatus'
          title:
            description: The same as `name`.
            type: string
        required:
        - status
        - title
        type: object
    ImportedSkill:
      allOf:
      - $ref: '#/components/schemas/Skill'
      - properties:
          outcome:
            $ref: '#/components/schemas/ImportOutcome'
        required:
        - outcome
        type: object
    InboxEntry:
      properties:
        issue:
          $ref: '#/components/schemas/IssueSummary'
        notice:
          $ref: '#/components/schemas/Notice'
          description: The latest news. An unread mention or assignment stays until it is read.
        notifiedAt:
          $ref: '#/components/schemas/Timestamp'
        unreadCount:
          format: int64
          type: integer
      required:
      - issue
      - notice
      - notifiedAt
      - unreadCount
      type: object
    InboxItem:
      properties:
        activeRun:
          oneOf:
          - $ref: '#/components/schemas/RunRecord'
          - type: 'null'
        dependencyReady:
          type: boolean
        goalId:
          oneOf:
          - $ref: '#/components/schemas/GoalId'
          - type: 'null'
        id:
          $ref: '#/components/schemas/IssueId'
        identifier:
          type: string
        parentId:
          oneOf:
          - $ref: '#/components/schemas/IssueId'
          - type: 'null'
        priority:
          $ref: '#/components/schemas/Priority'
        projectId:
          oneOf:
          - $ref: '#/components/schemas/ProjectId'
          - type: 'null'
        status:
          $ref: '#/components/schemas/IssueStatus'
        title:
          type: string
        unresolvedBlockerCount:
          minimum: 0
          type: integer
        unresolvedBlockerIssueIds:
          items:
            $ref: '#/components/schemas/IssueId'
          type: array
        updatedAt:
          $ref: '#/components/schemas/Timestamp'
      required:
      - activeRun
      - dependencyReady
      - goalId
      - id
      - identifier
      - parentId
      - priority
      - projectId
      - status
      - title
      - unresolvedBlockerCount
      - unresolvedBlockerIssueIds
      - updatedAt
      type: object
    InboxSettings:
      properties:
        mutedKinds:
          description: The kinds of news that stay out of the inbox.
          items:
            $ref: '#/components/schemas/NoticeKind'
          type: array
      required:
      - mutedKinds
      type: object
    Incident:
      description: A budget that passed its warning or its limit.
      properties:
        amountLimit:
          description: In the budget's cents, tokens or runs.
          format: int64
          type: integer
        amountObserved:
          format: int64
          type: integer
        approvalId:
          oneOf:
          - $ref: '#/components/schemas/ApprovalId'
          - type: 'null'
        companyId:
          $ref: '#/components/schemas/CompanyId'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        id:
          $ref: '#/components/schemas/IncidentId'
        policyId:
          $ref: '#/components/schemas/PolicyId'
        resolvedAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        scopeId:
          format: uuid
          type: string
        scopeType:
          $ref: '#/components/schemas/BudgetScope'
        status:
          $ref: '#/components/schemas/IncidentStatus'
        thresholdType:
          $ref: '#/components/schemas/Threshold'
      required:
      - amountLimit
      - amountObserved
      - approvalId
      - companyId
      - createdAt
      - id
      - policyId
      - resolvedAt
      - scopeId
      - scopeType
      - status
      - thresholdType
      type: object
    IncidentId:
      format: uuid
      type: string
    IncidentStatus:
      enum:
      - open
      - resolved
      - dismissed
      type: string
    InputKind:
      enum:
      - secret
      - plain
      type: string
    InputRequirement:
      enum:
      - required
      - optional
      type: string
    InputSource:
      enum:
      - request
      - package
      - company
      - missing
      type: string
    Interaction:
      properties:
        addresseeAgentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
          - type: 'null'
        addresseeUserId:
          oneOf:
          - $ref: '#/components/schemas/UserId'
          - type: 'null'
        companyId:
          $ref: '#/components/schemas/CompanyId'
        continuationPolicy:
          $ref: '#/components/schemas/ContinuationPolicy'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        createdByAgentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
          - type: 'null'
        createdByUserId:
          oneOf:
          - $ref: '#/components/schemas/UserId'
          - type: 'null'
        id:
          $ref: '#/components/schemas/InteractionId'
        issueId:
          $ref: '#/components/schemas/IssueId'
        kind:
          $ref: '#/components/schemas/InteractionKind'
        payload:
          $ref: '#/components/schemas/InteractionPayload'
        resolvedAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        resolvedByAgentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
          - type: 'null'
        resolvedByUserId:
          oneOf:
          - $ref: '#/components/schemas/UserId'
          - type: 'null'
        resolverPolicy:
          $ref: '#/components/schemas/ResolverPolicy'
        result:
          oneOf:
          - $ref: '#/components/schemas/InteractionResult'
          - type: 'null'
        sourceCommentId:
          oneOf:
          - $ref: '#/components/schemas/CommentId'
          - type: 'null'
        sourceRunId:
          oneOf:
          - $ref: '#/components/schemas/RunId'
          - type: 'null'
        status:
          $ref: '#/components/schemas/InteractionStatus'
        summary:
          type:
          - string
          - 'null'
        title:
          type:
          - string
          - 'null'
        updatedAt:
          $ref: '#/components/schemas/Timestamp'
      required:
      - addresseeAgentId
      - addresseeUserId
      - companyId
      - continuationPolicy
      - createdAt
      - createdByAgentId
      - createdByUserId
      - id
      - issueId
      - kind
      - payload
      - resolvedAt
      - resolvedByAgentId
      - resolvedByUserId
      - resolverPolicy
      - result
      - sourceCommentId
      - sourceRunId
      - status
      - summary
      - title
      - updatedAt
      type: object
    InteractionId:
      format: uuid
      type: string
    InteractionKind:
      enum:
      - suggest_tasks
      - ask_user_questions
      - request_confirmation
      - request_checkbox_confirmation
      type: string
    InteractionOutcome:
      enum:
      - accepted
      - rejected
      - answered
      - withdrawn
      - superseded_by_comment
      - stale_target
      - issue_closed
      type: string
    InteractionPayload:
      oneOf:
      - $ref: '#/components/schemas/TaskSuggestions'
      - $ref: '#/components/schemas/Questionnaire'
      - $ref: '#/components/schemas/Confirmation'
    InteractionResult:
      properties:
        answers:
          items:
            $ref: '#/components/schemas/Answer'
          type: array
        commentId:
          oneOf:
          - $ref: '#/components/schemas/CommentId'
            description: The comment that holds the answer, or that took its place.
          - type: 'null'
        createdTasks:
          items:
            $ref: '#/components/schemas/CreatedTask'
          type: array
        outcome:
          $ref: '#/components/schemas/InteractionOutcome'
        reason:
          type:
          - string
          - 'null'
        selectedOptionIds:
          items:
            type: string
          type: array
        skippedClientKeys:
          items:
            type: string
          type: array
        version:
          description: Always 1.
          format: int32
          minimum: 0
          type: integer
      required:
      - answers
      - commentId
      - createdTasks
      - outcome
      - reason
      - selectedOptionIds
      - skippedClientKeys
      - version
      type: object
    InteractionStatus:
      enum:
      - pending
      - accepted
      - rejected
      - answered
      - cancelled
      - expired
      type: string
    Invitation:
      description: A link that lets one person join. It is deleted when it is used or revoked.
      properties:
        companyId:
          $ref: '#/components/schemas/CompanyId'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        email:
          description: The only address that may use it.
          type:
          - string
          - 'null'
        expiresAt:
          $ref: '#/components/schemas/Timestamp'
        id:
          $ref: '#/components/schemas/InvitationId'
        invitedByUserId:
          $ref: '#/components/schemas/UserId'
        role:
          $ref: '#/components/schemas/Role'
      required:
      - companyId
      - createdAt
      - email
      - expiresAt
      - id
      - invitedByUserId
      - role
      type: object
    InvitationId:
      format: uuid
      type: string
    InvitationPreview:
      description: What the holder of a link is told before joining.
      properties:
        companyName:
          type: string
        email:
          type:
          - string
          - 'null'
        invitedBy:
          type: string
        issuePrefix:
          type: string
        role:
          $ref: '#/components/schemas/Role'
      required:
      - companyName
      - email
      - invitedBy
      - issuePrefix
      - role
      type: object
    InvitationToken:
      properties:
        token:
          description: From the `#token=` of an invitation's link.
          type: string
      required:
      - token
      type: object
    InvitedRunner:
      allOf:
      - $ref: '#/components/schemas/Runner'
      - properties:
          command:
            description: What to run on the machine.
            type: string
          joinToken:
            description: Works once, within a day.
            type: string
        required:
        - command
        - joinToken
        type: object
      description: This is the only time that the token is shown.
    InvocationSource:
      enum:
      - timer
      - assignment
      - on_demand
      - automation
      type: string
    Issue:
      allOf:
      - $ref: '#/components/schemas/IssueRecord'
      - properties:
          blockedByIssueIds:
            items:
              $ref: '#/components/schemas/IssueId'
            type: array
          dependencyReady:
            type: boolean
          descriptionTruncated:
            description: Lists cut `description` to 1,200 characters.
            type: boolean
          executionRunId:
            oneOf:
            - $ref: '#/components/schemas/RunId'
              description: The live run on the issue, which need not be its assignee's.
            - type: 'null'
          labelIds:
            items:
              $ref: '#/components/schemas/LabelId'
            type: array
          labels:
            items:
              $ref: '#/components/schemas/Label'
            type: array
          unresolvedBlockerIssueIds:
            items:
              $ref: '#/components/schemas/IssueId'
            type: array
          waitingFor:
            oneOf:
            - $ref: '#/components/schemas/Waiting'
              description: '`null` for a closed issue.'
            - type: 'null'
        required:
        - blockedByIssueIds
        - dependencyReady
        - descriptionTruncated
        - executionRunId
        - labelIds
        - labels
        - unresolvedBlockerIssueIds
        - waitingFor
        type: object
    IssueCost:
      allOf:
      - $ref: '#/components/schemas/Amounts'
      - properties:
          identifier:
            type:
            - string
            - 'null'
          issueId:
            oneOf:
            - $ref: '#/components/schemas/IssueId'
            - type: 'null'
          parentId:
            oneOf:
            - $ref: '#/components/schemas/IssueId'
            - type: 'null'
          title:
            type:
            - string
            - 'null'
          totalCostCents:
            format: int64
            type: integer
          totalCostMicros:
            description: With its sub-issues at every depth.
            format: int64
            type: integer
        required:
        - identifier
        - issueId
        - parentId
        - title
        - totalCostCents
        - totalCostMicros
        type: object
      description: The row with no id has what belongs to no issue, and what lies beyond the 500 dearest.
    IssueCounts:
      properties:
        blocked:
          format: int64
          type: integer
        done:
          format: int64
          type: integer
        inProgress:
          format: int64
          type: integer
        open:
          format: int64
          type: integer
      required:
      - blocked
      - done
      - inProgress
      - open
      type: object
    IssueDetail:
      allOf:
      - $ref: '#/components/schemas/Issue'
      - properties:
          ancestors:
            description: The parent first.
            items:
              $ref: '#/components/schemas/IssueSummary'
            type: array
          blockedBy:
            items:
              $ref: '#/components/schemas/IssueSummary'
            type: array
          blocks:
            items:
              $ref: '#/components/schemas/IssueSummary'
            type: array
          documentSummaries:
            items:
              $ref: '#/components/schemas/DocumentSummary'
            type: array
          goal:
            oneOf:
            - $ref: '#/components/schemas/GoalRecord'
            - type: 'null'
          planDocument:
            oneOf:
            - $ref: '#/components/schemas/Document'
            - type: 'null'
          project:
            oneOf:
            - $ref: '#/components/schemas/ProjectRecord'
            - type: 'null'
        required:
        - ancestors
        - blockedBy
        - blocks
        - documentSummaries
        - goal
        - planDocument
        - project
        type: object
    IssueFields:
      properties:
        allowDuplicate:
          description: Equal titles are never merged, so this changes nothing.
          type:
          - boolean
          - 'null'
        assigneeAgentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
          - type: 'null'
        assigneeSquadId:
          oneOf:
          - $ref: '#/components/schemas/SquadId'
            description: Assigns the squad's leader, who is told the roster.
          - type: 'null'
        assigneeUserId:
          oneOf:
          - $ref: '#/components/schemas/UserId'
          - type: 'null'
        billingCode:
          oneOf:
          - $ref: '#/components/schemas/Name'
            description: A new issue takes its parent's.
          - type: 'null'
        blockedByIssueIds:
          description: The whole set of blockers.
          items:
            $ref: '#/components/schemas/IssueId'
          type:
          - array
          - 'null'
        comment:
          oneOf:
          - $ref: '#/components/schemas/Message'
            description: A comment to add with the change.
          - type: 'null'
        description:
          oneOf:
          - $ref: '#/components/schemas/Prose'
          - type: 'null'
        goalId:
          oneOf:
          - $ref: '#/components/schemas/GoalId'
            description: A new issue takes its parent's, or else its project's.
          - type: 'null'
        hiddenAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
            description: Hides the issue from lists. Only the board sets it.
          - type: 'null'
        interrupt:
          description: Stops the issue's live run, so that the comment is read at once. Only for people.
          type:
          - boolean
          - 'null'
        labelIds:
          description: The whole set of labels.
          items:
            $ref: '#/components/schemas/LabelId'
          type:
          - array
          - 'null'
        milestoneId:
          oneOf:
          - $ref: '#/components/schemas/MilestoneId'
          - type: 'null'
        parentId:
          oneOf:
          - $ref: '#/components/schemas/IssueId'
          - type: 'null'
        priority:
          oneOf:
          - $ref: '#/components/schemas/Priority'
          - type: 'null'
        projectId:
          oneOf:
          - $ref: '#/components/schemas/ProjectId'
            description: A new issue takes its parent's.
          - type: 'null'
        reopen:
          description: Moves a closed issue back to `todo`.
          type:
          - boolean
          - 'null'
        requestDepth:
          oneOf:
          - $ref: '#/components/schemas/Offset'
            description: The server works the depth out; a greater one given here counts.
          - type: 'null'
        resume:
          description: The same as `reopen`.
          type:
          - boolean
          - 'null'
        reviewers:
          oneOf:
          - $ref: '#/components/schemas/Team'
            description: Who must review the issue, in place of its project's reviewers. Only the board changes a rule that is in effect.
          - type: 'null'
        status:
          oneOf:
          - $ref: '#/components/schemas/IssueStatus'
            description: A new issue is `todo` with an assignee, else `backlog`.
          - type: 'null'
        title:
          oneOf:
          - $ref: '#/components/schemas/Title'
            description: Required when creating.
          - type: 'null'
        wakeAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
            description: When to wake the assignee. Until then the issue counts as waiting.
          - type: 'null'
        workMode:
          oneOf:
          - $ref: '#/components/schemas/WorkMode'
            description: Only `standard`.
          - type: 'null'
      type: object
    IssueId:
      format: uuid
      type: string
    IssueOverview:
      properties:
        approvals:
          items:
            $ref: '#/components/schemas/Approval'
          type: array
        attachments:
          items:
            $ref: '#/components/schemas/Attachment'
          type: array
        blockerGraph:
          $ref: '#/components/schemas/BlockerGraph'
        children:
          items:
            $ref: '#/components/schemas/IssueSummary'
          type: array
        cost:
          $ref: '#/components/schemas/IssueSpend'
        interactions:
          description: 'The open questions, and the latest of the settled ones: 100 in all.'
          items:
            $ref: '#/components/schemas/Interaction'
          type: array
        milestone:
          oneOf:
          - $ref: '#/components/schemas/MilestoneRecord'
          - type: 'null'
        runs:
          description: The latest 500.
          items:
            $ref: '#/components/schemas/IssueRun'
          type: array
        subscription:
          oneOf:
          - $ref: '#/components/schemas/Subscription'
            description: The caller's, if that is a person.
          - type: 'null'
      required:
      - approvals
      - attachments
      - blockerGraph
      - children
      - cost
      - interactions
      - milestone
      - runs
      - subscription
      type: object
    IssueRecord:
      properties:
        assigneeAgentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
          - type: 'null'
        assigneeSquadId:
          oneOf:
          - $ref: '#/components/schemas/SquadId'
            description: Set when the assignee has the issue as this squad's leader.
          - type: 'null'
        assigneeUserId:
          oneOf:
          - $ref: '#/components/schemas/UserId'
          - type: 'null'
        billingCode:
          type:
          - string
          - 'null'
        cancelledAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        checkoutRunId:
          oneOf:
          - $ref: '#/components/schemas/RunId'
            description: The live run that holds the issue.
          - type: 'null'
        companyId:
          $ref: '#/components/schemas/CompanyId'
        completedAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        createdByAgentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
          - type: 'null'
        createdByUserId:
          oneOf:
          - $ref: '#/components/schemas/UserId'
          - type: 'null'
        description:
          type:
          - string
          - 'null'
        goalId:
          oneOf:
          - $ref: '#/components/schemas/GoalId'
          - type: 'null'
        hiddenAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        holdReason:
          description: Why no run starts until a person acts.
          type:
          - string
          - 'null'
        id:
          $ref: '#/components/schemas/IssueId'
        identifier:
          type: string
        issueNumber:
          format: int64
          type: integer
        leaseExpiresAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
            description: Set while the assignee holds the issue with a key and no run.
          - type: 'null'
        mergeStatus:
          oneOf:
          - $ref: '#/components/schemas/MergeStatus'
            description: Set while its work is in the merge queue. Its status is then `in_review`.
          - type: 'null'
        milestoneId:
          oneOf:
          - $ref: '#/components/schemas/MilestoneId'
          - type: 'null'
        openQuestions:
          format: int64
          type: integer
        originId:
          type:
          - string
          - 'null'
        originKind:
          type: string
        parentId:
          oneOf:
          - $ref: '#/components/schemas/IssueId'
          - type: 'null'
        priority:
          $ref: '#/components/schemas/Priority'
        projectId:
          oneOf:
          - $ref: '#/components/schemas/ProjectId'
          - type: 'null'
        requestDepth:
          format: int64
          type: integer
        requestedByAgentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
            description: The agent that gave the issue to its assignee.
          - type: 'null'
        reviewers:
          oneOf:
          - $ref: '#/components/schemas/Team'
            description: Who must review it. With `null`, its project's reviewers must.
          - type: 'null'
        startedAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        status:
          $ref: '#/components/schemas/IssueStatus'
        title:
          type: string
        updatedAt:
          $ref: '#/components/schemas/Timestamp'
        wakeAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
            description: When the assignee wants to be woken.
          - type: 'null'
      required:
      - assigneeAgentId
      - assigneeSquadId
      - assigneeUserId
      - billingCode
      - cancelledAt
      - checkoutRunId
      - companyId
      - completedAt
      - createdAt
      - createdByAgentId
      - createdByUserId
      - description
      - goalId
      - hiddenAt
      - holdReason
      - id
      - identifier
      - issueNumber
      - leaseExpiresAt
      - mergeStatus
      - milestoneId
      - openQuestions
      - originId
      - originKind
      - parentId
      - priority
      - projectId
      - requestDepth
      - requestedByAgentId
      - reviewers
      - startedAt
      - status
      - title
      - updatedAt
      - wakeAt
      type: object
    IssueRun:
      allOf:
      - $ref: '#/components/schemas/Run'
      - properties:
          runId:
            $ref: '#/components/schemas/RunId'
        required:
        - runId
        type: object
    IssueSpend:
      properties:
        own:
          $ref: '#/components/schemas/Amounts'
        withSubIssues:
          $ref: '#/components/schemas/Amounts'
      required:
      - own
      - withSubIssues
      type: object
    IssueStatus:
      enum:
      - backlog
      - todo
      - in_progress
      - in_review
      - blocked
      - done
      - cancelled
      type: string
    IssueSummary:
      properties:
        assigneeAgentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
          - type: 'null'
        id:
          $ref: '#/components/schemas/IssueId'
        identifier:
          type: string
        priority:
          $ref: '#/components/schemas/Priority'
        status:
          $ref: '#/components/schemas/IssueStatus'
        title:
          type: string
      required:
      - assigneeAgentId
      - id
      - identifier
      - priority
      - status
      - title
      type: object
    IssuedCredential:
      allOf:
      - $ref: '#/components/schemas/Credential'
      - properties:
          token:
            type: string
        required:
        - token
        type: object
      description: A new credential. This is the only time that its token is shown.
    IssuedInvitation:
      allOf:
      - $ref: '#/components/schemas/Invitation'
      - properties:
          url:
            description: Shown only now. It works once.
            type: string
        required:
        - url
        type: object
    Joining:
      properties:
        email:
          $ref: '#/components/schemas/Email'
        name:
          oneOf:
          - $ref: '#/components/schemas/Name'
            description: Required for a new account.
          - type: 'null'
        password:
          $ref: '#/components/schemas/Password'
        token:
          description: From the `#token=` of an invitation's link.
          type: string
      required:
      - token
      - email
      - password
      type: object
    Keywords:
      maxLength: 2000
      minLength: 0
      type: string
    Label:
      properties:
        color:
          type: string
        companyId:
          $ref: '#/components/schemas/CompanyId'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        id:
          $ref: '#/components/schemas/LabelId'
        name:
          type: string
      required:
      - color
      - companyId
      - createdAt
      - id
      - name
      type: object
    LabelId:
      format: uuid
      type: string
    Limit:
      maximum: 1000
      minimum: 1
      type: integer
    LinkedIssue:
      allOf:
      - $ref: '#/components/schemas/Issue'
      - properties:
          blockedBy:
            items:
              $ref: '#/components/schemas/IssueSummary'
            type: array
          blocks:
            items:
              $ref: '#/components/schemas/IssueSummary'
            type: array
        required:
        - blockedBy
        - blocks
        type: object
    LiveServer:
      properties:
        id:
          $ref: '#/components/schemas/ServerId'
          description: It is new at each start.
        isThisOne:
          description: Whether it is the one that answered.
          type: boolean
        maxRuns:
          format: int32
          minimum: 0
          type: integer
        name:
          type: string
        runs:
          description: How many runs it has now.
          minimum: 0
          type: integer
        startedAt:
          $ref: '#/components/schemas/Timestamp'
        status:
          $ref: '#/components/schemas/ServerStatus'
        version:
          type: string
      required:
      - id
      - isThisOne
      - maxRuns
      - name
      - runs
      - startedAt
      - status
      - version
      type: object
    LongContext:
      additionalProperties: false
      description: A call with more than `above` tokens of input pays these multiples for all its tokens.
      properties:
        above:
          format: int32
          minimum: 0
          type: integer
        inputFactor:
          format: double
          type: number
        outputFactor:
          format: double
          type: number
      required:
      - above
      - inputFactor
      - outputFactor
      type: object
    Manager:
      properties:
        id:
          $ref: '#/components/schemas/AgentId'
        name:
          type: string
        role:
          $ref: '#/components/schemas/AgentRole'
        title:
          type:
          - string
          - 'null'
      required:
      - id
      - name
      - role
      - title
      type: object
    Member:
      properties:
        email:
          description: Agents see `null`.
          type:
          - string
          - 'null'
        id:
          $ref: '#/components/schemas/UserId'
          description: The same as `userId`.
        isInstanceOwner:
          type: boolean
        joinedAt:
          $ref: '#/components/schemas/Timestamp'
        name:
          type: string
        role:
          $ref: '#/components/schemas/Role'
        userId:
          $ref: '#/components/schemas/UserId'
      required:
      - email
      - id
      - isInstanceOwner
      - joinedAt
      - name
      - role
      - userId
      type: object
    Membership:
      properties:
        companyId:
          $ref: '#/components/schemas/CompanyId'
        role:
          $ref: '#/components/schemas/Role'
      required:
      - companyId
      - role
      type: object
    Merge:
      allOf:
      - $ref: '#/components/schemas/MergeRecord'
      - properties:
          issueIdentifier:
            description: Empty once the issue has been deleted.
            type: string
          issueTitle:
            type: string
        required:
        - issueIdentifier
        - issueTitle
        type: object
    MergeDetail:
      allOf:
      - $ref: '#/components/schemas/Merge'
      - properties:
          checkOutput:
            description: The last 64 KiB that the check printed, with secrets masked. It is kept as long as run output.
            type:
            - string
            - 'null'
        required:
        - checkOutput
        type: object
    MergeFigures:
      properties:
        agentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
          - type: 'null'
        agentName:
          type:
          - string
          - 'null'
        attempts:
          description: Merges that landed or failed. Empty, withdrawn and skipped ones do not count.
          format: int64
          type: integer
        conflicts:
          format: int64
          type: integer
        costMicros:
          description: All that the landed issues had cost, with their reviews and conflicts.
          format: int64
          type: integer
        costPerLandedMicros:
          format: int64
          type:
          - integer
          - 'null'
        escalations:
          format: int64
          type: integer
        failedChecks:
          format: int64
          type: integer
        landed:
          format: int64
          type: integer
        model:
          description: The adapter's type, for an agent that names no model.
          type:
          - string
          - 'null'
        retriesPerLanded:
          description: Failed attempts for each landed issue.
          format: double
          type:
          - number
          - 'null'
        successRate:
          description: '`landed` over `attempts`.'
          format: double
          type:
          - number
          - 'null'
      required:
      - agentId
      - agentName
      - attempts
      - conflicts
      - costMicros
      - costPerLandedMicros
      - escalations
      - failedChecks
      - landed
      - model
      - retriesPerLanded
      - successRate
      type: object
    MergeId:
      format: uuid
      type: string
    MergePolicy:
      description: What becomes of work that has passed its check.
      enum:
      - land
      - approve
      - push_branch
      type: string
    MergeRecord:
      description: One attempt to land an issue's work.
      properties:
        agentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
            description: Whose work it is.
          - type: 'null'
        approvalId:
          oneOf:
          - $ref: '#/components/schemas/ApprovalId'
          - type: 'null'
        attempt:
          description: Counts the failures in a row before it, from 1.
          format: int64
          type: integer
        baseCommit:
          description: The tip of the target branch that it was rebased on.
          type:
          - string
          - 'null'
        checkMillis:
          format: int64
          type:
          - integer
          - 'null'
        companyId:
          $ref: '#/components/schemas/CompanyId'
        conflicts:
          description: The paths that conflict.
          items:
            type: string
          type: array
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        finishedAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        headCommit:
          description: What was handed in.
          type:
          - string
          - 'null'
        id:
          $ref: '#/components/schemas/MergeId'
        issueId:
          $ref: '#/components/schemas/IssueId'
        notBefore:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        problem:
          description: Why it is postponed, or why it did not land.
          type:
          - string
          - 'null'
        projectId:
          $ref: '#/components/schemas/ProjectId'
        resultCommit:
          description: What was checked, and lands.
          type:
          - string
          - 'null'
        runId:
          oneOf:
          - $ref: '#/components/schemas/RunId'
            description: The run that was live when the work was handed in. What it changes until it ends is part of the merge.
          - type: 'null'
        status:
          $ref: '#/components/schemas/MergeStatus'
        updatedAt:
          $ref: '#/components/schemas/Timestamp'
      required:
      - agentId
      - approvalId
      - attempt
      - baseCommit
      - checkMillis
      - companyId
      - conflicts
      - createdAt
      - finishedAt
      - headCommit
      - id
      - issueId
      - notBefore
      - problem
      - projectId
      - resultCommit
      - runId
      - status
      - updatedAt
      type: object
    MergeStats:
      properties:
        byAgent:
          items:
            $ref: '#/components/schemas/MergeFigures'
          type: array
        byModel:
          items:
            $ref: '#/components/schemas/MergeFigures'
          type: array
        total:
          $ref: '#/components/schemas/MergeFigures'
      required:
      - byAgent
      - byModel
      - total
      type: object
    MergeStatus:
      enum:
      - queued
      - checking
      - awaiting_approval
      - landing
      - landed
      - pushed
      - checked
      - empty
      - conflict
      - check_failed
      - unusable
      - rejected
      - withdrawn
      - skipped
      type: string
    Message:
      maxLength: 500000
      minLength: 1
      type: string
    Milestone:
      allOf:
      - $ref: '#/components/schemas/MilestoneRecord'
      - properties:
          progress:
            $ref: '#/components/schemas/Progress'
        required:
        - progress
        type: object
    MilestoneFields:
      properties:
        description:
          oneOf:
          - $ref: '#/components/schemas/Prose'
          - type: 'null'
        name:
          oneOf:
          - $ref: '#/components/schemas/Name'
            description: Required when creating.
          - type: 'null'
        targetDate:
          oneOf:
          - $ref: '#/components/schemas/Date'
          - type: 'null'
      type: object
    MilestoneId:
      format: uuid
      type: string
    MilestoneRecord:
      properties:
        companyId:
          $ref: '#/components/schemas/CompanyId'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        description:
          type:
          - string
          - 'null'
        id:
          $ref: '#/components/schemas/MilestoneId'
        name:
          type: string
        projectId:
          $ref: '#/components/schemas/ProjectId'
        targetDate:
          type:
          - string
          - 'null'
        updatedAt:
          $ref: '#/components/schemas/Timestamp'
      required:
      - companyId
      - createdAt
      - description
      - id
      - name
      - projectId
      - targetDate
      - updatedAt
      type: object
    ModelCost:
      allOf:
      - $ref: '#/components/schemas/Amounts'
      - properties:
          model:
            type:
            - string
            - 'null'
        required:
        - model
        type: object
    ModelProvider:
      description: Whose API a key is for. Other hosts offer the same APIs.
      enum:
      - anthropic
      - openai
      - gemini
      type: string
    MonthCosts:
      properties:
        monthBudgetCents:
          format: int64
          type: integer
        monthSpendCents:
          format: int64
          type: integer
        monthUtilizationPercent:
          format: double
          type: number
      required:
      - monthBudgetCents
      - monthSpendCents
      - monthUtilizationPercent
      type: object
    MonthlyBudget:
      properties:
        budgetMonthlyCents:
          $ref: '#/components/schemas/BudgetCents'
      required:
      - budgetMonthlyCents
      type: object
    Name:
      maxLength: 200
      minLength: 1
      type: string
    NewApproval:
      properties:
        issueIds:
          description: The issues that wait for the decision. The default is the calling run's.
          items:
            $ref: '#/components/schemas/IssueId'
          type:
          - array
          - 'null'
        payload:
          additionalProperties: {}
          description: Any JSON object. `docs/approvals.md` says which keys each type acts on.
          propertyNames:
            type: string
          type: object
        requestedByAgentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
            description: Who is woken by the decision. An agent can name only itself.
          - type: 'null'
        type:
          $ref: '#/components/schemas/ApprovalType'
      required:
      - type
      - payload
      type: object
    NewApprovalComment:
      properties:
        body:
          $ref: '#/components/schemas/Message'
          description: Markdown. A person's comment on an undecided approval wakes its requester.
      required:
      - body
      type: object
    NewChat:
      properties:
        agentId:
          $ref: '#/components/schemas/AgentId'
        body:
          $ref: '#/components/schemas/Message'
          description: The first message. It gives the chat its title.
        makeIssues:
          description: Asks the agent to create well-formed issues from the message.
          type:
          - boolean
          - 'null'
      required:
      - agentId
      - body
      type: object
    NewChatMessage:
      properties:
        body:
          oneOf:
          - $ref: '#/components/schemas/Message'
            description: Markdown. It may be left out with `makeIssues`.
          - type: 'null'
        makeIssues:
          description: Asks the agent to create well-formed issues from the talk so far.
          type:
          - boolean
          - 'null'
      type: object
    NewComment:
      properties:
        attachmentIds:
          description: Attachments of this issue that belong with the comment.
          items:
            $ref: '#/components/schemas/AttachmentId'
          type:
          - array
          - 'null'
        body:
          $ref: '#/components/schemas/Message'
          description: Markdown. `@Name` or `[@Name](agent://id)` wakes that agent, and the mention of a squad its leader.
        interrupt:
          description: Stops the issue's live run, so that the comment is read at once. Only for people.
          type:
          - boolean
          - 'null'
        reopen:
          description: Moves a closed issue back to `todo`.
          type:
          - boolean
          - 'null'
        resume:
          description: The same as `reopen`.
          type:
          - boolean
          - 'null'
      required:
      - body
      type: object
    NewCost:
      properties:
        agentId:
          $ref: '#/components/schemas/AgentId'
        biller:
          oneOf:
          - $ref: '#/components/schemas/Name'
          - type: 'null'
        billingCode:
          oneOf:
          - $ref: '#/components/schemas/Name'
          - type: 'null'
        billingType:
          oneOf:
          - $ref: '#/components/schemas/Name'
          - type: 'null'
        cacheWriteTokens:
          oneOf:
          - $ref: '#/components/schemas/Tokens'
          - type: 'null'
        cachedInputTokens:
          oneOf:
          - $ref: '#/components/schemas/Tokens'
          - type: 'null'
        costCents:
          oneOf:
          - $ref: '#/components/schemas/CostCents'
            description: With none or 0, the tokens are priced from the price table.
          - type: 'null'
        costMicros:
          oneOf:
          - $ref: '#/components/schemas/CostMicros'
            description: In millionths of a dollar, for amounts below a cent. It wins over `costCents`.
          - type: 'null'
        goalId:
          oneOf:
          - $ref: '#/components/schemas/GoalId'
          - type: 'null'
        heartbeatRunId:
          oneOf:
          - $ref: '#/components/schemas/RunId'
            description: The default is the calling run.
          - type: 'null'
        inputTokens:
          oneOf:
          - $ref: '#/components/schemas/Tokens'
            description: Without the cached ones.
          - type: 'null'
        issueId:
          oneOf:
          - $ref: '#/components/schemas/IssueId'
            description: The default is the run's issue. The event takes its project, goal and billing code.
          - type: 'null'
        model:
          $ref: '#/components/schemas/Name'
        occurredAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
            description: The default is now. An agent's report counts when it is booked, whatever this says.
          - type: 'null'
        outputTokens:
          oneOf:
          - $ref: '#/components/schemas/Tokens'
          - type: 'null'
        projectId:
          oneOf:
          - $ref: '#/components/schemas/ProjectId'
          - type: 'null'
        provider:
          $ref: '#/components/schemas/Name'
      required:
      - agentId
      - provider
      - model
      type: object
    NewInteraction:
      properties:
        addresseeAgentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
            description: Is woken, and is the only agent that may answer.
          - type: 'null'
        addresseeUserId:
          oneOf:
          - $ref: '#/components/schemas/UserId'
            description: Whom it is meant for. Any person may answer.
          - type: 'null'
        continuationPolicy:
          oneOf:
          - $ref: '#/components/schemas/ContinuationPolicy'
            description: Whether the answer also wakes an assignee who is not the asker. The asker is always woken.
          - type: 'null'
        kind:
          $ref: '#/components/schemas/InteractionKind'
        payload:
          additionalProperties: {}
          description: 'An InteractionPayload, such as `{prompt}`, `{questions: [{id, prompt, options: [{id, label}]}]}` or `{tasks: [{clientKey, title}]}`.'
          propertyNames:
            type: string
          type: object
        resolverPolicy:
          oneOf:
          - $ref: '#/components/schemas/ResolverPolicy'
            description: The default is `board_only`, or `board_or_agents` with `addresseeAgentId`.
          - type: 'null'
        sourceCommentId:
          oneOf:
          - $ref: '#/components/schemas/CommentId'
          - type: 'null'
        sourceRunId:
          oneOf:
          - $ref: '#/components/schemas/RunId'
            description: The default is the calling run.
          - type: 'null'
        summary:
          oneOf:
          - $ref: '#/components/schemas/Note'
          - type: 'null'
        title:
          oneOf:
          - $ref: '#/components/schemas/Note'
          - type: 'null'
      required:
      - kind
      - payload
      type: object
    NewInvitation:
      properties:
        email:
          oneOf:
          - $ref: '#/components/schemas/Email'
            description: 'With one, only that address can use the link. Holdco sends no mail: pass the link on yourself.'
          - type: 'null'
        role:
          oneOf:
          - $ref: '#/components/schemas/Role'
            description: The default is `member`. An owner is made from someone who has joined.
          - type: 'null'
      type: object
    NewKey:
      properties:
        name:
          oneOf:
          - $ref: '#/components/schemas/Name'
          - type: 'null'
      type: object
    NewLabel:
      properties:
        color:
          $ref: '#/components/schemas/Color'
        name:
          $ref: '#/components/schemas/Name'
      required:
      - name
      - color
      type: object
    NewNote:
      properties:
        body:
          $ref: '#/components/schemas/NoteBody'
        issueId:
          oneOf:
          - $ref: '#/components/schemas/IssueId'
            description: The issue on which it was learnt. The default is the calling run's.
          - type: 'null'
        kind:
          oneOf:
          - $ref: '#/components/schemas/NoteKind'
            description: The default is `discovery`.
          - type: 'null'
      required:
      - body
      type: object
    NewPlan:
      properties:
        autoApprove:
          description: Approves the first plan unseen, unless it needs more rights than the planner has. Only for the board.
          type:
          - boolean
          - 'null'
        goal:
          $ref: '#/components/schemas/Message'
          description: What is wanted, in a sentence or more.
        plannerAgentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
            description: The default is the project's lead, or else the CEO, or else the first worker.
          - type: 'null'
        projectId:
          oneOf:
          - $ref: '#/components/schemas/ProjectId'
            description: May be left out if the company has only one project.
          - type: 'null'
        workerAgentIds:
          description: Sets the project's workers. A project that has none gets the engineers, or with no engineer all agents.
          items:
            $ref: '#/components/schemas/AgentId'
          type:
          - array
          - 'null'
      required:
      - goal
      type: object
    NewSecret:
      properties:
        description:
          oneOf:
          - $ref: '#/components/schemas/Note'
          - type: 'null'
        key:
          oneOf:
          - $ref: '#/components/schemas/Name'
            description: What `${secret:...}` refers to, in any case. The default is the name.
          - type: 'null'
        name:
          $ref: '#/components/schemas/Name'
        provider:
          description: Only `local_encrypted`.
          type:
          - string
          - 'null'
        value:
          $ref: '#/components/schemas/SecretValue'
      required:
      - name
      - value
      type: object
    NewToken:
      properties:
        expiresAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
            description: The default is in 90 days. With `null`, it works until it is revoked.
          - type: 'null'
        name:
          oneOf:
          - $ref: '#/components/schemas/Name'
          - type: 'null'
      type: object
    Note:
      maxLength: 20000
      minLength: 0
      type: string
    NoteBody:
      maxLength: 2000
      minLength: 1
      type: string
    NoteFields:
      properties:
        body:
          oneOf:
          - $ref: '#/components/schemas/NoteBody'
          - type: 'null'
        kind:
          oneOf:
          - $ref: '#/components/schemas/NoteKind'
          - type: 'null'
      type: object
    NoteId:
      format: uuid
      type: string
    NoteKind:
      enum:
      - discovery
      - trap
      type: string
    Notice:
      description: The latest thing that a person was told about an issue.
      properties:
        byAgentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
          - type: 'null'
        byUserId:
          oneOf:
          - $ref: '#/components/schemas/UserId'
          - type: 'null'
        commentId:
          oneOf:
          - $ref: '#/components/schemas/CommentId'
          - type: 'null'
        kind:
          $ref: '#/components/schemas/NoticeKind'
      required:
      - byAgentId
      - byUserId
      - commentId
      - kind
      type: object
    NoticeKind:
      enum:
      - assigned
      - mentioned
      - asked
      - review_requested
      - commented
      - status_changed
      type: string
    Offset:
      maximum: 1000000000
      minimum: 0
      type: integer
    OrgNode:
      properties:
        id:
          $ref: '#/components/schemas/AgentId'
        name:
          type: string
        reports:
          items:
            $ref: '#/components/schemas/OrgNode'
          type: array
        role:
          $ref: '#/components/schemas/AgentRole'
        status:
          $ref: '#/components/schemas/AgentStatus'
        title:
          type:
          - string
          - 'null'
      required:
      - id
      - name
      - reports
      - role
      - status
      - title
      type: object
    PackageFile:
      description: A file's text, or its bytes in Base64.
      oneOf:
      - type: string
      - properties:
          data:
            type: string
          encoding:
            $ref: '#/components/schemas/FileEncoding'
        required:
        - encoding
        - data
        type: object
    PackageManifest:
      properties:
        agents:
          items:
            $ref: '#/components/schemas/PackagedAgent'
          type: array
        company:
          $ref: '#/components/schemas/PackagedCompany'
        envInputs:
          items:
            $ref: '#/components/schemas/PackagedInput'
          type: array
        goals:
          items:
            $ref: '#/components/schemas/PackagedGoal'
          type: array
        issues:
          description: Routines too.
          items:
            $ref: '#/components/schemas/PackagedTask'
          type: array
        labels:
          items:
            $ref: '#/components/schemas/PackagedLabel'
          type: array
        projects:
          items:
            $ref: '#/components/schemas/PackagedProject'
          type: array
        schemaVersion:
          format: int64
          type: integer
        skills:
          items:
            $ref: '#/components/schemas/PackagedSkill'
          type: array
        teams:
          items:
            $ref: '#/components/schemas/PackagedTeam'
          type: array
      required:
      - agents
      - company
      - envInputs
      - goals
      - issues
      - labels
      - projects
      - schemaVersion
      - skills
      - teams
      type: object
    PackageParts:
      description: The parts of a package to take. Only `company` and `agents` default to `true`.
      properties:
        agents:
          default: true
          description: With their teams and the package's skills.
          type: boolean
        company:
          default: true
          description: Its profile, budgets and goals.
          type: boolean
        issues:
          default: false
          description: With routines and labels.
          type: boolean
        projects:
          default: false
          type: boolean
        skills:
          default: false
          type: boolean
      type: object
    PackageSource:
      oneOf:
      - properties:
          expectedFileCount:
            description: Refuses the package if it has fewer files.
            minimum: 0
            type:
            - integer
            - 'null'
          files:
            additionalProperties:
              $ref: '#/components/schemas/PackageFile'
            description: By path. A folder that wraps them all is found without `rootPath`.
            propertyNames:
              type: string
            type: object
          rootPath:
            type:
            - string
            - 'null'
          type:
            enum:
            - inline
            type: string
        required:
        - files
        - type
        type: object
      - description: A git repository on any host. Paperclip's `github` means the same.
        properties:
          path:
            description: The package's folder in the repository.
            type:
            - string
            - 'null'
          ref:
            description: A branch, a tag or a whole commit id.
            type:
            - string
            - 'null'
          type:
            enum:
            - git
            type: string
          url:
            type: string
        required:
        - url
        - type
        type: object
      - description: The absolute path of a folder on the server's machine. Only for the server's owner.
        properties:
          path:
            type: string
          type:
            enum:
            - folder
            type: string
        required:
        - path
        - type
        type: object
      - description: One of `GET /api/starters`.
        properties:
          slug:
            type: string
          type:
            enum:
            - starter
            type: string
        required:
        - slug
        - type
        type: object
    PackagedAgent:
      properties:
        adapterConfig:
          additionalProperties: {}
          description: Without `env` and `headers`, which are among the `envInputs`.
          propertyNames:
            type: string
          type: object
        adapterType:
          description: '`null` if the package names none.'
          type:
          - string
          - 'null'
        budgets:
          items:
            $ref: '#/components/schemas/PackagedBudget'
          type: array
        bundledSkills:
          description: Which of the bundled skills it has. `null` is the usual ones.
          items:
            type: string
          type:
          - array
          - 'null'
        canCreateAgents:
          type:
          - boolean
          - 'null'
        capabilities:
          type:
          - string
          - 'null'
        contextMode:
          oneOf:
          - $ref: '#/components/schemas/ContextMode'
          - type: 'null'
        icon:
          type:
          - string
          - 'null'
        metadata:
          additionalProperties: {}
          propertyNames:
            type: string
          type:
          - object
          - 'null'
        name:
          type: string
        path:
          type: string
        private:
          description: It works only for whoever imports it.
          type: boolean
        promptTemplate:
          type:
          - string
          - 'null'
        reportsToSlug:
          type:
          - string
          - 'null'
        role:
          $ref: '#/components/schemas/AgentRole'
        runtimeConfig:
          $ref: '#/components/schemas/RuntimeConfig'
        skills:
          description: As the package names them.
          items:
            type: string
          type: array
        slug:
          type: string
        title:
          type:
          - string
          - 'null'
        workingHours:
          oneOf:
          - $ref: '#/components/schemas/WorkingHours'
          - type: 'null'
      required:
      - adapterConfig
      - adapterType
      - budgets
      - bundledSkills
      - canCreateAgents
      - capabilities
      - contextMode
      - icon
      - metadata
      - name
      - path
      - private
      - promptTemplate
      - reportsToSlug
      - role
      - runtimeConfig
      - skills
      - slug
      - title
      - workingHours
      type: object
    PackagedBudget:
      properties:
        amount:
          description: In cents, tokens or runs.
          format: int64
          type: integer
        hardStopEnabled:
          type:
          - boolean
          - 'null'
        metric:
          oneOf:
          - $ref: '#/components/schemas/BudgetMetric'
            description: '`null` is money.'
          - type: 'null'
        warnPercent:
          format: int64
          type:
          - integer
          - 'null'
        windowHours:
          format: int64
          type:
          - integer
          - 'null'
        windowKind:
          oneOf:
          - $ref: '#/components/schemas/BudgetWindow'
            description: '`null` is the calendar month.'
          - type: 'null'
      required:
      - amount
      - hardStopEnabled
      - metric
      - warnPercent
      - windowHours
      - windowKind
      type: object
    PackagedCompany:
      properties:
        budgets:
          items:
            $ref: '#/components/schemas/PackagedBudget'
          type: array
        description:
          type:
          - string
          - 'null'
        name:
          type: string
        path:
          type: string
        requireBoardApprovalForNewAgents:
          type:
          - boolean
          - 'null'
        workingHours:
          oneOf:
          - $ref: '#/components/schemas/WorkingHours'
          - type: 'null'
      required:
      - budgets
      - description
      - name
      - path
      - requireBoardApprovalForNewAgents
      - workingHours
      type: object
    PackagedGoal:
      properties:
        description:
          type:
          - string
          - 'null'
        level:
          $ref: '#/components/schemas/GoalLevel'
        ownerAgentSlug:
          type:
          - string
          - 'null'
        parentSlug:
          type:
          - string
          - 'null'
        slug:
          type: string
        status:
          $ref: '#/components/schemas/GoalStatus'
        title:
          type: string
      required:
      - description
      - level
      - ownerAgentSlug
      - parentSlug
      - slug
      - status
      - title
      type: object
    PackagedInput:
      description: A variable or a header that an agent or a project needs a value for.
      properties:
        agentSlug:
          type:
          - string
          - 'null'
        defaultValue:
          type:
          - string
          - 'null'
        description:
          type:
          - string
          - 'null'
        isHeader:
          type: boolean
        key:
          type: string
        kind:
          $ref: '#/components/schemas/InputKind'
        projectSlug:
          type:
          - string
          - 'null'
        requirement:
          $ref: '#/components/schemas/InputRequirement'
        scheme:
          description: What a header has before the value, such as `Bearer`.
          type:
          - string
          - 'null'
        secret:
          description: The company's secret that holds the value. The default is one named as the input.
          type:
          - string
          - 'null'
      required:
      - agentSlug
      - defaultValue
      - description
      - isHeader
      - key
      - kind
      - projectSlug
      - requirement
      - scheme
      - secret
      type: object
    PackagedLabel:
      properties:
        color:
          type: string
        name:
          type: string
      required:
      - color
      - name
      type: object
    PackagedMilestone:
      properties:
        description:
          type:
          - string
          - 'null'
        name:
          type: string
        targetDate:
          type:
          - string
          - 'null'
      required:
      - description
      - name
      - targetDate
      type: object
    PackagedProject:
      properties:
        budgets:
          items:
            $ref: '#/components/schemas/PackagedBudget'
          type: array
        color:
          type:
          - string
          - 'null'
        description:
          type:
          - string
          - 'null'
        goalSlugs:
          items:
            type: string
          type: array
        leadAgentSlug:
          type:
          - string
          - 'null'
        milestones:
          items:
            $ref: '#/components/schemas/PackagedMilestone'
          type: array
        name:
          type: string
        path:
          type: string
        reviewerSlugs:
          items:
            type: string
          type: array
        slug:
          type: string
        status:
          oneOf:
          - $ref: '#/components/schemas/ProjectStatus'
          - type: 'null'
        targetDate:
          type:
          - string
          - 'null'
        workerSlugs:
          items:
            type: string
          type: array
      required:
      - budgets
      - color
      - description
      - goalSlugs
      - leadAgentSlug
      - milestones
      - name
      - path
      - reviewerSlugs
      - slug
      - status
      - targetDate
      - workerSlugs
      type: object
    PackagedRoutine:
      properties:
        catchUpPolicy:
          oneOf:
          - $ref: '#/components/schemas/CatchUpPolicy'
          - type: 'null'
        concurrencyPolicy:
          oneOf:
          - $ref: '#/components/schemas/ConcurrencyPolicy'
          - type: 'null'
        mode:
          oneOf:
          - $ref: '#/components/schemas/RoutineMode'
          - type: 'null'
        status:
          $ref: '#/components/schemas/RoutineStatus'
          description: What it is once the import has been started.
        triggers:
          items:
            $ref: '#/components/schemas/PackagedTrigger'
          type: array
        variables:
          items:
            $ref: '#/components/schemas/RoutineVariable'
          type: array
      required:
      - catchUpPolicy
      - concurrencyPolicy
      - mode
      - status
      - triggers
      - variables
      type: object
    PackagedSkill:
      properties:
        description:
          type: string
        key:
          type: string
        name:
          description: Its name in the catalogue.
          type: string
        path:
          type: string
        slug:
          type: string
        upstream:
          oneOf:
          - $ref: '#/components/schemas/SkillSource'
            description: Where a refresh finds the skill, if the package has only a stub of it.
          - type: 'null'
      required:
      - description
      - key
      - name
      - path
      - slug
      - upstream
      type: object
    PackagedTask:
      properties:
        assigneeAgentSlug:
          type:
          - string
          - 'null'
        assigneeTeamSlug:
          type:
          - string
          - 'null'
        billingCode:
          type:
          - string
          - 'null'
        blockedBySlugs:
          items:
            type: string
          type: array
        description:
          type:
          - string
          - 'null'
        goalSlug:
          type:
          - string
          - 'null'
        identifier:
          type:
          - string
          - 'null'
        labelNames:
          items:
            type: string
          type: array
        milestone:
          type:
          - string
          - 'null'
        parentSlug:
          type:
          - string
          - 'null'
        path:
          type: string
        priority:
          $ref: '#/components/schemas/Priority'
        projectSlug:
          type:
          - string
          - 'null'
        recurring:
          type: boolean
        reviewerSlugs:
          items:
            type: string
          type:
          - array
          - 'null'
        routine:
          oneOf:
          - $ref: '#/components/schemas/PackagedRoutine'
          - type: 'null'
        slug:
          type: string
        status:
          $ref: '#/components/schemas/IssueStatus'
        title:
          type: string
      required:
      - assigneeAgentSlug
      - assigneeTeamSlug
      - billingCode
      - blockedBySlugs
      - description
      - goalSlug
      - identifier
      - labelNames
      - milestone
      - parentSlug
      - path
      - priority
      - projectSlug
      - recurring
      - reviewerSlugs
      - routine
      - slug
      - status
      - title
      type: object
    PackagedTeam:
      properties:
        description:
          type:
          - string
          - 'null'
        managerSlug:
          type:
          - string
          - 'null'
        memberSlugs:
          items:
            type: string
          type: array
        name:
          type: string
        path:
          type: string
        slug:
          type: string
      required:
      - description
      - managerSlug
      - memberSlugs
      - name
      - path
      - slug
      type: object
    PackagedTrigger:
      properties:
        cronExpression:
          type:
          - string
          - 'null'
        enabled:
          type: boolean
        kind:
          $ref: '#/components/schemas/TriggerKind'
        label:
          type:
          - string
          - 'null'
        replayWindowSec:
          format: int64
          type:
          - integer
          - 'null'
        signingMode:
          oneOf:
          - $ref: '#/components/schemas/SigningMode'
          - type: 'null'
        timezone:
          type:
          - string
          - 'null'
      required:
      - cronExpression
      - enabled
      - kind
      - label
      - replayWindowSec
      - signingMode
      - timezone
      type: object
    Password:
      description: at least 8 characters
      maxLength: 1000
      minLength: 8
      type: string
    PasswordChange:
      properties:
        currentPassword:
          description: Required with a session cookie, once there is a password.
          type:
          - string
          - 'null'
        password:
          $ref: '#/components/schemas/Password'
      required:
      - password
      type: object
    PasswordReset:
      properties:
        email:
          oneOf:
          - $ref: '#/components/schemas/Email'
            description: The default is the instance's owner.
          - type: 'null'
      type: object
    PastState:
      additionalProperties: {}
      description: A record's own fields at a past time.
      properties:
        asOf:
          $ref: '#/components/schemas/Timestamp'
        seq:
          description: The row of the log that last changed it before then.
          format: int64
          type: integer
      required:
      - asOf
      - seq
      type: object
    PauseReason:
      enum:
      - manual
      - budget
      - company_archived
      - imported
      type: string
    Percent:
      maximum: 100
      minimum: 1
      type: integer
    Permissions:
      properties:
        canCreateAgents:
          default: false
          description: Lets the agent hire copies of its own set-up without approval, where the company does not require one.
          type: boolean
      type: object
    PlanRequest:
      allOf:
      - $ref: '#/components/schemas/Issue'
        description: The planner's issue. The plan is an approval of it, and the planned issues become its sub-issues.
      - properties:
          workerAgentIds:
            items:
              $ref: '#/components/schemas/AgentId'
            type: array
        required:
        - workerAgentIds
        type: object
    PlannedAction:
      enum:
      - create
      - update
      - skip
      - none
      type: string
    PlannedAgent:
      allOf:
      - $ref: '#/components/schemas/PlannedRecord'
      - properties:
          existingAgentId:
            format: uuid
            type:
            - string
            - 'null'
          needsApproval:
            description: The company gates hires, so it would wait for the board.
            type: boolean
          runtime:
            oneOf:
            - $ref: '#/components/schemas/PlannedRuntime'
            - type: 'null'
        required:
        - existingAgentId
        - needsApproval
        - runtime
        type: object
    PlannedProject:
      allOf:
      - $ref: '#/components/schemas/PlannedRecord'
      - properties:
          existingProjectId:
            format: uuid
            type:
            - string
            - 'null'
        required:
        - existingProjectId
        type: object
    PlannedRecord:
      properties:
        action:
          $ref: '#/components/schemas/PlannedAction'
        plannedName:
          type: string
        reason:
          type:
          - string
          - 'null'
        slug:
          type: string
      required:
      - action
      - plannedName
      - reason
      - slug
      type: object
    PlannedRuntime:
      description: How an agent would be run.
      properties:
        adapterConfig:
          additionalProperties: {}
          description: With the values of `env` and `headers` hidden.
          propertyNames:
            type: string
          type: object
        adapterType:
          type: string
        command:
          description: The program with its arguments, or the webhook's URL.
          type:
          - string
          - 'null'
        dangerousFlags:
          description: The `dangerously*` settings that are on.
          items:
            type: string
          type: array
        isDefault:
          description: The package names no adapter that this server has, so this is the request's `defaultAdapter`.
          type: boolean
      required:
      - adapterConfig
      - adapterType
      - command
      - dangerousFlags
      - isDefault
      type: object
    PlannedTask:
      allOf:
      - $ref: '#/components/schemas/PlannedRecord'
      - properties:
          isRoutine:
            type: boolean
          plannedTitle:
            description: The same as `plannedName`.
            type: string
        required:
        - isRoutine
        - plannedTitle
        type: object
    Plugin:
      properties:
        capabilities:
          description: Those that the owner has accepted.
          items:
            type: string
          type: array
        description:
          type: string
        displayName:
          type: string
        id:
          $ref: '#/components/schemas/PluginId'
        installedAt:
          $ref: '#/components/schemas/Timestamp'
        isLocalPath:
          type: boolean
        manifestJson:
          additionalProperties: {}
          propertyNames:
            type: string
          type: object
        packageName:
          type: string
        pluginKey:
          type: string
        request:
          oneOf:
          - $ref: '#/components/schemas/PluginRequest'
            description: What waits for the owner to accept it.
          - type: 'null'
        status:
          $ref: '#/components/schemas/PluginStatus'
        updatedAt:
          $ref: '#/components/schemas/Timestamp'
        version:
          type: string
        warnings:
          description: What it declares that this server does not do.
          items:
            type: string
          type: array
      required:
      - capabilities
      - description
      - displayName
      - id
      - installedAt
      - isLocalPath
      - manifestJson
      - packageName
      - pluginKey
      - request
      - status
      - updatedAt
      - version
      - warnings
      type: object
    PluginAcceptance:
      properties:
        digest:
          description: The plugin's `request.digest`, so that what is accepted is what was shown.
          type: string
      required:
      - digest
      type: object
    PluginBacklog:
      properties:
        companyId:
          $ref: '#/components/schemas/CompanyId'
        eventsBehind:
          description: The rows of the company's activity log that are still to be looked at for it.
          format: int64
          type: integer
        name:
          type: string
      required:
      - companyId
      - eventsBehind
      - name
      type: object
    PluginCall:
      properties:
        params:
          additionalProperties: {}
          description: Its `companyId` is always the path's.
          propertyNames:
            type: string
          type:
          - object
          - 'null'
        renderEnvironment:
          additionalProperties: {}
          propertyNames:
            type: string
          type:
          - object
          - 'null'
      type: object
    PluginCapability:
      properties:
        description:
          type: string
        isNew:
          type: boolean
        isSupported:
          type: boolean
        name:
          type: string
      required:
      - description
      - isNew
      - isSupported
      - name
      type: object
    PluginConfig:
      properties:
        configJson:
          additionalProperties: {}
          description: |-
            It must fit the plugin's `configSchema`. A `secret-ref` field takes a secret's id, or
            `{"type": "secret_ref", "secretId"}`.
          propertyNames:
            type: string
          type: object
      required:
      - configJson
      type: object
    PluginConfigVerdict:
      properties:
        message:
          type:
          - string
          - 'null'
        supported:
          description: Whether the worker had an opinion. If not, only the schema was checked.
          type: boolean
        valid:
          type: boolean
      required:
      - message
      - supported
      - valid
      type: object
    PluginData:
      properties:
        data: {}
      required:
      - data
      type: object
    PluginDelivery:
      properties:
        deliveryId:
          format: uuid
          type: string
        status:
          description: Always `success`.
          type: string
      required:
      - deliveryId
      - status
      type: object
    PluginEnabling:
      properties:
        configJson:
          additionalProperties: {}
          description: In place of the saved settings.
          propertyNames:
            type: string
          type:
          - object
          - 'null'
      type: object
    PluginHealth:
      properties:
        companies:
          description: Those that have enabled it.
          items:
            $ref: '#/components/schemas/PluginBacklog'
          type: array
        healthy:
          type: boolean
        message:
          description: What the worker says is wrong with it, or why it last failed.
          type:
          - string
          - 'null'
        metrics:
          description: The latest value of each.
          items:
            $ref: '#/components/schemas/PluginMetric'
          type: array
        nextStartAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        pluginId:
          $ref: '#/components/schemas/PluginId'
        restarts:
          description: How often it has failed since this server started.
          format: int32
          minimum: 0
          type: integer
        startedAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        status:
          $ref: '#/components/schemas/PluginStatus'
        worker:
          $ref: '#/components/schemas/PluginWorkerState'
      required:
      - companies
      - healthy
      - message
      - metrics
      - nextStartAt
      - pluginId
      - restarts
      - startedAt
      - status
      - worker
      type: object
    PluginId:
      format: uuid
      type: string
    PluginJob:
      properties:
        description:
          type:
          - string
          - 'null'
        displayName:
          type: string
        id:
          description: The same as `jobKey`.
          type: string
        jobKey:
          type: string
        lastRunAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        nextRunAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        schedule:
          description: A cron expression, in UTC.
          type:
          - string
          - 'null'
      required:
      - description
      - displayName
      - id
      - jobKey
      - lastRunAt
      - nextRunAt
      - schedule
      type: object
    PluginJobRun:
      properties:
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        durationMs:
          format: int64
          type:
          - integer
          - 'null'
        error:
          type:
          - string
          - 'null'
        id:
          $ref: '#/components/schemas/PluginJobRunId'
        jobKey:
          type: string
        pluginId:
          $ref: '#/components/schemas/PluginId'
        status:
          $ref: '#/components/schemas/PluginJobStatus'
        trigger:
          $ref: '#/components/schemas/PluginJobTrigger'
      required:
      - createdAt
      - durationMs
      - error
      - id
      - jobKey
      - pluginId
      - status
      - trigger
      type: object
    PluginJobRunId:
      format: uuid
      type: string
    PluginJobStatus:
      enum:
      - queued
      - running
      - succeeded
      - failed
      type: string
    PluginJobTrigger:
      enum:
      - schedule
      - manual
      type: string
    PluginLog:
      properties:
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        id:
          $ref: '#/components/schemas/PluginLogId'
        level:
          $ref: '#/components/schemas/PluginLogLevel'
        message:
          type: string
        meta:
          additionalProperties: {}
          propertyNames:
            type: string
          type:
          - object
          - 'null'
        pluginId:
          $ref: '#/components/schemas/PluginId'
      required:
      - createdAt
      - id
      - level
      - message
      - meta
      - pluginId
      type: object
    PluginLogId:
      format: uuid
      type: string
    PluginLogLevel:
      enum:
      - debug
      - info
      - warn
      - error
      type: string
    PluginMetric:
      properties:
        at:
          $ref: '#/components/schemas/Timestamp'
        name:
          type: string
        value:
          format: double
          type: number
      required:
      - at
      - name
      - value
      type: object
    PluginRequest:
      properties:
        capabilities:
          items:
            $ref: '#/components/schemas/PluginCapability'
          type: array
        digest:
          description: The SHA-256 of its files.
          type: string
        version:
          type: string
        warnings:
          items:
            type: string
          type: array
      required:
      - capabilities
      - digest
      - version
      - warnings
      type: object
    PluginSlot:
      properties:
        capabilities:
          items:
            type: string
          type: array
        displayName:
          type: string
        entityTypes:
          items:
            type: string
          type: array
        entryUrl:
          description: It changes with the plugin's files.
          type: string
        exportName:
          description: The component's name in the module at `entryUrl`.
          type: string
        id:
          type: string
        order:
          format: int64
          type: integer
        pluginId:
          $ref: '#/components/schemas/PluginId'
        pluginKey:
          type: string
        pluginName:
          type: string
        routePath:
          type:
          - string
          - 'null'
        type:
          description: Such as `page`, `dashboardWidget` or `detailTab`.
          type: string
      required:
      - capabilities
      - displayName
      - entityTypes
      - entryUrl
      - exportName
      - id
      - order
      - pluginId
      - pluginKey
      - pluginName
      - routePath
      - type
      type: object
    PluginSource:
      properties:
        isLocalPath:
          type:
          - boolean
          - 'null'
        packageName:
          oneOf:
          - $ref: '#/components/schemas/Title'
            description: |-
              An npm package's name, or with `isLocalPath` the absolute path of a folder or a tarball. For an upgrade, the
              default is where the plugin came from.
          - type: 'null'
        version:
          oneOf:
          - $ref: '#/components/schemas/Name'
            description: A version, a range or a tag. The default is `latest`.
          - type: 'null'
      type: object
    PluginStatus:
      enum:
      - installed
      - ready
      - upgrade_pending
      - disabled
      type: string
    PluginTool:
      properties:
        description:
          type: string
        displayName:
          type: string
        name:
          description: '`KEY:TOOL`.'
          type: string
        parametersSchema:
          additionalProperties: {}
          propertyNames:
            type: string
          type: object
        pluginId:
          $ref: '#/components/schemas/PluginId'
      required:
      - description
      - displayName
      - name
      - parametersSchema
      - pluginId
      type: object
    PluginToolCall:
      properties:
        parameters:
          additionalProperties: {}
          propertyNames:
            type: string
          type:
          - object
          - 'null'
        tool:
          $ref: '#/components/schemas/Title'
          description: '`KEY:TOOL`, as it is listed.'
      required:
      - tool
      type: object
    PluginToolResult:
      properties:
        pluginId:
          $ref: '#/components/schemas/PluginId'
        result:
          description: '`{content?, data?, error?}`.'
        toolName:
          type: string
      required:
      - pluginId
      - result
      - toolName
      type: object
    PluginWebhook:
      properties:
        displayName:
          type: string
        endpointKey:
          type: string
        url:
          type: string
      required:
      - displayName
      - endpointKey
      - url
      type: object
    PluginWorkerState:
      enum:
      - stopped
      - starting
      - running
      - restarting
      type: string
    Policy:
      allOf:
      - $ref: '#/components/schemas/PolicyRecord'
      - properties:
          amount:
            format: int64
            type: integer
          amountText:
            description: Such as `$12.50` or `40 runs`.
            type: string
          neededAmount:
            description: 'For a budget that stopped below its limit: what the next model calls could cost.'
            format: int64
            type:
            - integer
            - 'null'
          observedAmount:
            format: int64
            type: integer
          observedText:
            type: string
          paused:
            type: boolean
          policyId:
            $ref: '#/components/schemas/PolicyId'
          remainingAmount:
            format: int64
            type: integer
          scopeName:
            type: string
          utilizationPercent:
            format: double
            type: number
          windowEnd:
            oneOf:
            - $ref: '#/components/schemas/Timestamp'
            - type: 'null'
          windowStart:
            oneOf:
            - $ref: '#/components/schemas/Timestamp'
            - type: 'null'
        required:
        - amount
        - amountText
        - neededAmount
        - observedAmount
        - observedText
        - paused
        - policyId
        - remainingAmount
        - scopeName
        - utilizationPercent
        - windowEnd
        - windowStart
        type: object
      description: Amounts are in cents, tokens or runs, as `metric` says.
    PolicyFields:
      properties:
        amount:
          $ref: '#/components/schemas/BudgetCents'
          description: In cents, tokens or runs. 0 removes the budget.
        hardStopEnabled:
          description: With `false`, the budget only warns.
          type:
          - boolean
          - 'null'
        metric:
          oneOf:
          - $ref: '#/components/schemas/BudgetMetric'
            description: The default is `billed_cents`.
          - type: 'null'
        scopeId:
          format: uuid
          type: string
        scopeType:
          $ref: '#/components/schemas/BudgetScope'
        warnPercent:
          oneOf:
          - $ref: '#/components/schemas/Percent'
            description: The default is 80.
          - type: 'null'
        windowHours:
          oneOf:
          - $ref: '#/components/schemas/Hours'
            description: Required for a `rolling` window.
          - type: 'null'
        windowKind:
          oneOf:
          - $ref: '#/components/schemas/BudgetWindow'
            description: |-
              A scope has one budget for each metric and kind of window. The default is `calendar_month_utc`, and
              for an issue `lifetime`.
          - type: 'null'
      required:
      - scopeType
      - scopeId
      - amount
      type: object
    PolicyId:
      format: uuid
      type: string
    PolicyRecord:
      properties:
        amountMicros:
          description: In millionths of a dollar, a token or a run.
          format: int64
          type: integer
        companyId:
          $ref: '#/components/schemas/CompanyId'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        hardStopEnabled:
          type: boolean
        id:
          $ref: '#/components/schemas/PolicyId'
        metric:
          $ref: '#/components/schemas/BudgetMetric'
        scopeId:
          format: uuid
          type: string
        scopeType:
          $ref: '#/components/schemas/BudgetScope'
        status:
          $ref: '#/components/schemas/BudgetStatus'
        updatedAt:
          $ref: '#/components/schemas/Timestamp'
        warnPercent:
          format: int64
          type: integer
        windowHours:
          description: The length of a rolling window.
          format: int64
          type:
          - integer
          - 'null'
        windowKind:
          $ref: '#/components/schemas/BudgetWindow'
      required:
      - amountMicros
      - companyId
      - createdAt
      - hardStopEnabled
      - id
      - metric
      - scopeId
      - scopeType
      - status
      - updatedAt
      - warnPercent
      - windowHours
      - windowKind
      type: object
    PreviousLock:
      properties:
        checkoutRunId:
          oneOf:
          - $ref: '#/components/schemas/RunId'
          - type: 'null'
        executionRunId:
          oneOf:
          - $ref: '#/components/schemas/RunId'
          - type: 'null'
      required:
      - checkoutRunId
      - executionRunId
      type: object
    Price:
      additionalProperties: false
      properties:
        audioFactor:
          description: Audio input, as a multiple of `input`.
          format: double
          type:
          - number
          - 'null'
        cacheRead:
          format: double
          type: number
        cacheWrite:
          format: double
          type: number
        contextWindow:
          description: The most tokens of input that one call takes.
          format: int32
          minimum: 0
          type:
          - integer
          - 'null'
        input:
          format: double
          type: number
        longCacheFactor:
          description: A write to a cache that lasts an hour or more, as a multiple of `input`.
          format: double
          type:
          - number
          - 'null'
        longContext:
          oneOf:
          - $ref: '#/components/schemas/LongContext'
          - type: 'null'
        maxOutput:
          description: The most tokens of output that one call gives.
          format: int32
          minimum: 0
          type:
          - integer
          - 'null'
        output:
          format: double
          type: number
        priorityFactor:
          description: Multiplies all rates in the priority or fast tier.
          format: double
          type:
          - number
          - 'null'
        regionalFactor:
          description: Multiplies all rates of a call that is kept within a region.
          format: double
          type:
          - number
          - 'null'
        ultrafastFactor:
          description: Multiplies all rates in the ultrafast tier.
          format: double
          type:
          - number
          - 'null'
      required:
      - audioFactor
      - cacheRead
      - cacheWrite
      - contextWindow
      - input
      - longCacheFactor
      - longContext
      - maxOutput
      - output
      - priorityFactor
      - regionalFactor
      - ultrafastFactor
      type: object
    PriceTable:
      properties:
        asOf:
          description: The date of the built-in prices.
          type: string
        models:
          additionalProperties:
            $ref: '#/components/schemas/Price'
          propertyNames:
            type: string
          type: object
      required:
      - asOf
      - models
      type: object
    Priority:
      enum:
      - critical
      - high
      - medium
      - low
      type: string
    Progress:
      description: How many of some issues are finished. Cancelled ones are not counted.
      properties:
        done:
          format: int64
          type: integer
        total:
          format: int64
          type: integer
      required:
      - done
      - total
      type: object
    Project:
      allOf:
      - $ref: '#/components/schemas/ProjectRecord'
      - properties:
          goalId:
            oneOf:
            - $ref: '#/components/schemas/GoalId'
              description: The first of `goalIds`, which the project's issues take as their goal.
            - type: 'null'
          goals:
            items:
              $ref: '#/components/schemas/GoalSummary'
            type: array
          primaryWorkspace:
            oneOf:
            - $ref: '#/components/schemas/Workspace'
            - type: 'null'
          progress:
            $ref: '#/components/schemas/Progress'
          workspaces:
            description: At most one.
            items:
              $ref: '#/components/schemas/Workspace'
            type: array
        required:
        - goalId
        - goals
        - primaryWorkspace
        - progress
        - workspaces
        type: object
    ProjectCost:
      allOf:
      - $ref: '#/components/schemas/Amounts'
      - properties:
          projectId:
            oneOf:
            - $ref: '#/components/schemas/ProjectId'
            - type: 'null'
          projectName:
            type:
            - string
            - 'null'
        required:
        - projectId
        - projectName
        type: object
      description: The row with no id has what belongs to no project.
    ProjectFields:
      properties:
        archivedAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        color:
          oneOf:
          - $ref: '#/components/schemas/Name'
          - type: 'null'
        description:
          oneOf:
          - $ref: '#/components/schemas/Prose'
          - type: 'null'
        env:
          additionalProperties: {}
          description: Variables for runs on the project's issues, merged by name; `null` removes one. Only the board sets these.
          propertyNames:
            type: string
          type:
          - object
          - 'null'
        goalId:
          oneOf:
          - $ref: '#/components/schemas/GoalId'
            description: Short for `goalIds` with one goal.
          - type: 'null'
        goalIds:
          items:
            $ref: '#/components/schemas/GoalId'
          type:
          - array
          - 'null'
        leadAgentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
          - type: 'null'
        name:
          oneOf:
          - $ref: '#/components/schemas/Name'
            description: Required when creating.
          - type: 'null'
        reviewers:
          oneOf:
          - $ref: '#/components/schemas/Team'
            description: Who must review the project's issues before they are done. Once set, only the board changes it.
          - type: 'null'
        status:
          oneOf:
          - $ref: '#/components/schemas/ProjectStatus'
          - type: 'null'
        targetDate:
          oneOf:
          - $ref: '#/components/schemas/Date'
          - type: 'null'
        workerAgentIds:
          description: All the agents that pull its unassigned `todo` issues when they are idle.
          items:
            $ref: '#/components/schemas/AgentId'
          type:
          - array
          - 'null'
        workspace:
          oneOf:
          - $ref: '#/components/schemas/WorkspaceFields'
            description: Its repository, set-up and check. Only the board gives this, and only when creating.
          - type: 'null'
      type: object
    ProjectId:
      format: uuid
      type: string
    ProjectNote:
      properties:
        authorAgentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
          - type: 'null'
        authorUserId:
          oneOf:
          - $ref: '#/components/schemas/UserId'
          - type: 'null'
        body:
          type: string
        companyId:
          $ref: '#/components/schemas/CompanyId'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        createdByRunId:
          oneOf:
          - $ref: '#/components/schemas/RunId'
          - type: 'null'
        id:
          $ref: '#/components/schemas/NoteId'
        issueId:
          oneOf:
          - $ref: '#/components/schemas/IssueId'
            description: The issue on which it was learnt.
          - type: 'null'
        kind:
          $ref: '#/components/schemas/NoteKind'
        projectId:
          $ref: '#/components/schemas/ProjectId'
        updatedAt:
          $ref: '#/components/schemas/Timestamp'
      required:
      - authorAgentId
      - authorUserId
      - body
      - companyId
      - createdAt
      - createdByRunId
      - id
      - issueId
      - kind
      - projectId
      - updatedAt
      type: object
    ProjectRecord:
      properties:
        archivedAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        color:
          type:
          - string
          - 'null'
        companyId:
          $ref: '#/components/schemas/CompanyId'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        description:
          type:
          - string
          - 'null'
        env:
          additionalProperties: {}
          description: Variables for runs on the project's issues, with their values hidden.
          propertyNames:
            type: string
          type:
          - object
          - 'null'
        goalIds:
          items:
            $ref: '#/components/schemas/GoalId'
          type: array
        id:
          $ref: '#/components/schemas/ProjectId'
        leadAgentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
          - type: 'null'
        name:
          type: string
        pauseReason:
          oneOf:
          - $ref: '#/components/schemas/PauseReason'
          - type: 'null'
        reviewers:
          oneOf:
          - $ref: '#/components/schemas/Team'
            description: Who must review the project's issues before they are done.
          - type: 'null'
        status:
          $ref: '#/components/schemas/ProjectStatus'
        targetDate:
          type:
          - string
          - 'null'
        updatedAt:
          $ref: '#/components/schemas/Timestamp'
        urlKey:
          type: string
        workerAgentIds:
          description: The agents that pull its unassigned `todo` issues when they are idle.
          items:
            $ref: '#/components/schemas/AgentId'
          type:
          - array
          - 'null'
      required:
      - archivedAt
      - color
      - companyId
      - createdAt
      - description
      - env
      - goalIds
      - id
      - leadAgentId
      - name
      - pauseReason
      - reviewers
      - status
      - targetDate
      - updatedAt
      - urlKey
      - workerAgentIds
      type: object
    ProjectStatus:
      enum:
      - backlog
      - planned
      - in_progress
      - completed
      - cancelled
      type: string
    Prose:
      maxLength: 500000
      minLength: 0
      type: string
    ProviderAccount:
      description: A company's key for a model provider.
      properties:
        baseUrl:
          description: With none, the provider's own API.
          type:
          - string
          - 'null'
        companyId:
          $ref: '#/components/schemas/CompanyId'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        id:
          $ref: '#/components/schemas/ProviderAccountId'
        provider:
          $ref: '#/components/schemas/ModelProvider'
        updatedAt:
          $ref: '#/components/schemas/Timestamp'
      required:
      - baseUrl
      - companyId
      - createdAt
      - id
      - provider
      - updatedAt
      type: object
    ProviderAccountFields:
      properties:
        baseUrl:
          oneOf:
          - $ref: '#/components/schemas/Title'
            description: For another host of the provider's API, in the form that the provider's SDK takes.
          - type: 'null'
        key:
          $ref: '#/components/schemas/SecretValue'
          description: It is never shown again, and no run is given it.
        provider:
          $ref: '#/components/schemas/ModelProvider'
      required:
      - provider
      - key
      type: object
    ProviderAccountId:
      format: uuid
      type: string
    Question:
      properties:
        helpText:
          type:
          - string
          - 'null'
        id:
          type: string
        options:
          description: A question can always be answered in words, so it needs none.
          items:
            $ref: '#/components/schemas/Choice'
          type: array
        prompt:
          type: string
        required:
          type:
          - boolean
          - 'null'
        selectionMode:
          oneOf:
          - $ref: '#/components/schemas/SelectionMode'
            description: The default is `single`.
          - type: 'null'
      required:
      - helpText
      - id
      - prompt
      - required
      - selectionMode
      type: object
    Questionnaire:
      description: The payload of `ask_user_questions`.
      properties:
        questions:
          items:
            $ref: '#/components/schemas/Question'
          type: array
        submitLabel:
          type:
          - string
          - 'null'
        supersedeOnUserComment:
          description: Unless `false`, a person's comment on the issue takes the place of an answer.
          type:
          - boolean
          - 'null'
        title:
          type:
          - string
          - 'null'
        version:
          description: Only 1.
          format: int32
          minimum: 0
          type:
          - integer
          - 'null'
      required:
      - questions
      - submitLabel
      - supersedeOnUserComment
      - title
      - version
      type: object
    Refusal:
      properties:
        reason:
          oneOf:
          - $ref: '#/components/schemas/Note'
          - type: 'null'
      type: object
    ReplayWindow:
      maximum: 86400
      minimum: 30
      type: integer
    Resolution:
      properties:
        action:
          $ref: '#/components/schemas/ResolutionAction'
        amount:
          oneOf:
          - $ref: '#/components/schemas/BudgetCents'
            description: The new limit in the budget's cents, tokens or runs, for `raise_budget_and_resume`. It must exceed the spend.
          - type: 'null'
        decisionNote:
          oneOf:
          - $ref: '#/components/schemas/Note'
          - type: 'null'
      required:
      - action
      type: object
    ResolutionAction:
      enum:
      - keep_paused
      - raise_budget_and_resume
      type: string
    ResolverPolicy:
      description: 'Who may answer a question: only people, or also agents other than the asker.'
      enum:
      - board_only
      - board_or_agents
      type: string
    Response:
      properties:
        answers:
          items:
            $ref: '#/components/schemas/Answer'
          type: array
        summaryMarkdown:
          oneOf:
          - $ref: '#/components/schemas/Note'
            description: Added below the answers.
          - type: 'null'
      required:
      - answers
      type: object
    Resubmission:
      properties:
        payload:
          additionalProperties: {}
          description: Replaces the payload. Hidden values that are sent back stay as they are.
          propertyNames:
            type: string
          type:
          - object
          - 'null'
      type: object
    ReviewDecision:
      enum:
      - approve
      - request_changes
      type: string
    Revision:
      properties:
        body:
          type: string
        changeSummary:
          type:
          - string
          - 'null'
        companyId:
          $ref: '#/components/schemas/CompanyId'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        createdByAgentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
          - type: 'null'
        createdByUserId:
          oneOf:
          - $ref: '#/components/schemas/UserId'
          - type: 'null'
        documentId:
          $ref: '#/components/schemas/DocumentId'
        id:
          $ref: '#/components/schemas/RevisionId'
        key:
          type: string
        revisionNumber:
          format: int64
          type: integer
        title:
          type:
          - string
          - 'null'
      required:
      - body
      - changeSummary
      - companyId
      - createdAt
      - createdByAgentId
      - createdByUserId
      - documentId
      - id
      - key
      - revisionNumber
      - title
      type: object
    RevisionId:
      format: uuid
      type: string
    Role:
      description: Each role may do all that those before it may. Admins and owners are the board.
      enum:
      - viewer
      - member
      - admin
      - owner
      type: string
    RoleChange:
      properties:
        role:
          $ref: '#/components/schemas/Role'
      required:
      - role
      type: object
    Roster:
      description: A squad as its leader is told of it.
      properties:
        id:
          $ref: '#/components/schemas/SquadId'
        instructions:
          type:
          - string
          - 'null'
        members:
          items:
            $ref: '#/components/schemas/RosterEntry'
          type: array
        name:
          type: string
      required:
      - id
      - instructions
      - members
      - name
      type: object
    RosterEntry:
      properties:
        agentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
          - type: 'null'
        capabilities:
          type:
          - string
          - 'null'
        name:
          type: string
        position:
          description: An agent's title or role, or `person`.
          type: string
        status:
          oneOf:
          - $ref: '#/components/schemas/AgentStatus'
          - type: 'null'
        userId:
          oneOf:
          - $ref: '#/components/schemas/UserId'
          - type: 'null'
      required:
      - agentId
      - capabilities
      - name
      - position
      - status
      - userId
      type: object
    Rotation:
      properties:
        value:
          $ref: '#/components/schemas/SecretValue'
      required:
      - value
      type: object
    Routine:
      allOf:
      - $ref: '#/components/schemas/RoutineRecord'
      - properties:
          lastRun:
            oneOf:
            - $ref: '#/components/schemas/RoutineRun'
            - type: 'null'
          triggers:
            items:
              $ref: '#/components/schemas/RoutineTrigger'
            type: array
        required:
        - lastRun
        - triggers
        type: object
    RoutineDetail:
      allOf:
      - $ref: '#/components/schemas/Routine'
      - properties:
          activeIssue:
            oneOf:
            - $ref: '#/components/schemas/IssueSummary'
              description: The latest of its issues that is under way.
            - type: 'null'
          recentRuns:
            description: The last 25, newest first.
            items:
              $ref: '#/components/schemas/RoutineRun'
            type: array
        required:
        - activeIssue
        - recentRuns
        type: object
    RoutineFields:
      properties:
        assigneeAgentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
          - type: 'null'
        catchUpPolicy:
          oneOf:
          - $ref: '#/components/schemas/CatchUpPolicy'
            description: The default is `skip_missed`.
          - type: 'null'
        concurrencyPolicy:
          oneOf:
          - $ref: '#/components/schemas/ConcurrencyPolicy'
            description: The default is `coalesce_if_active`.
          - type: 'null'
        description:
          oneOf:
          - $ref: '#/components/schemas/Prose'
            description: What the agent is to do. It may hold `{{variables}}`.
          - type: 'null'
        goalId:
          oneOf:
          - $ref: '#/components/schemas/GoalId'
          - type: 'null'
        mode:
          oneOf:
          - $ref: '#/components/schemas/RoutineMode'
            description: The default is `create_issue`.
          - type: 'null'
        parentIssueId:
          oneOf:
          - $ref: '#/components/schemas/IssueId'
          - type: 'null'
        priority:
          oneOf:
          - $ref: '#/components/schemas/Priority'
          - type: 'null'
        projectId:
          oneOf:
          - $ref: '#/components/schemas/ProjectId'
          - type: 'null'
        schedules:
          description: The whole set of its schedule triggers.
          items:
            $ref: '#/components/schemas/ScheduleFields'
          type:
          - array
          - 'null'
        status:
          oneOf:
          - $ref: '#/components/schemas/RoutineStatus'
            description: A new routine is `active` with an assignee, else `paused`.
          - type: 'null'
        title:
          oneOf:
          - $ref: '#/components/schemas/Title'
            description: Required when creating. It may hold `{{variables}}`.
          - type: 'null'
        variables:
          description: The whole set of its variables.
          items:
            $ref: '#/components/schemas/RoutineVariable'
          type:
          - array
          - 'null'
      type: object
    RoutineId:
      format: uuid
      type: string
    RoutineMode:
      enum:
      - create_issue
      - run_agent
      type: string
    RoutineRecord:
      properties:
        assigneeAgentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
          - type: 'null'
        catchUpPolicy:
          $ref: '#/components/schemas/CatchUpPolicy'
        companyId:
          $ref: '#/components/schemas/CompanyId'
        concurrencyPolicy:
          $ref: '#/components/schemas/ConcurrencyPolicy'
        consecutiveFailures:
          format: int64
          type: integer
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        description:
          type:
          - string
          - 'null'
        goalId:
          oneOf:
          - $ref: '#/components/schemas/GoalId'
          - type: 'null'
        id:
          $ref: '#/components/schemas/RoutineId'
        lastTriggeredAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        mode:
          $ref: '#/components/schemas/RoutineMode'
        parentIssueId:
          oneOf:
          - $ref: '#/components/schemas/IssueId'
          - type: 'null'
        pauseReason:
          description: Why the routine paused itself.
          type:
          - string
          - 'null'
        priority:
          $ref: '#/components/schemas/Priority'
        projectId:
          oneOf:
          - $ref: '#/components/schemas/ProjectId'
          - type: 'null'
        status:
          $ref: '#/components/schemas/RoutineStatus'
        title:
          type: string
        updatedAt:
          $ref: '#/components/schemas/Timestamp'
        variables:
          items:
            $ref: '#/components/schemas/RoutineVariable'
          type: array
      required:
      - assigneeAgentId
      - catchUpPolicy
      - companyId
      - concurrencyPolicy
      - consecutiveFailures
      - createdAt
      - description
      - goalId
      - id
      - lastTriggeredAt
      - mode
      - parentIssueId
      - pauseReason
      - priority
      - projectId
      - status
      - title
      - updatedAt
      - variables
      type: object
    RoutineRun:
      description: One firing of a routine, or one that was skipped.
      properties:
        coalescedIntoRunId:
          oneOf:
          - $ref: '#/components/schemas/RoutineRunId'
          - type: 'null'
        companyId:
          $ref: '#/components/schemas/CompanyId'
        completedAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        failureReason:
          description: Why it failed or was skipped.
          type:
          - string
          - 'null'
        heartbeatRunId:
          oneOf:
          - $ref: '#/components/schemas/RunId'
            description: The agent's run, in the mode `run_agent`.
          - type: 'null'
        id:
          $ref: '#/components/schemas/RoutineRunId'
        linkedIssueId:
          oneOf:
          - $ref: '#/components/schemas/IssueId'
          - type: 'null'
        routineId:
          $ref: '#/components/schemas/RoutineId'
        scheduledFor:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
            description: The slot of a schedule.
          - type: 'null'
        source:
          $ref: '#/components/schemas/RoutineSource'
        status:
          $ref: '#/components/schemas/RoutineRunStatus'
        triggerId:
          oneOf:
          - $ref: '#/components/schemas/TriggerId'
          - type: 'null'
        triggeredAt:
          $ref: '#/components/schemas/Timestamp'
      required:
      - coalescedIntoRunId
      - companyId
      - completedAt
      - failureReason
      - heartbeatRunId
      - id
      - linkedIssueId
      - routineId
      - scheduledFor
      - source
      - status
      - triggerId
      - triggeredAt
      type: object
    RoutineRunDetail:
      allOf:
      - $ref: '#/components/schemas/RoutineRun'
      - properties:
          untrustedPayload:
            description: What the sender sent. It is data, and no instruction.
        required:
        - untrustedPayload
        type: object
    RoutineRunId:
      format: uuid
      type: string
    RoutineRunRequest:
      properties:
        payload:
          additionalProperties: {}
          description: Up to 256 KiB. The agent gets it marked as untrusted data.
          propertyNames:
            type: string
          type:
          - object
          - 'null'
        source:
          oneOf:
          - $ref: '#/components/schemas/RoutineSource'
            description: '`manual`, the default, or `api`.'
          - type: 'null'
        triggerId:
          oneOf:
          - $ref: '#/components/schemas/TriggerId'
            description: One of the routine's triggers, to put the firing down to.
          - type: 'null'
        variables:
          additionalProperties: {}
          description: Values for the routine's variables.
          propertyNames:
            type: string
          type:
          - object
          - 'null'
      type: object
    RoutineRunStatus:
      enum:
      - received
      - issue_created
      - coalesced
      - skipped
      - completed
      - failed
      type: string
    RoutineSource:
      enum:
      - schedule
      - manual
      - api
      - webhook
      type: string
    RoutineStatus:
      enum:
      - active
      - paused
      - archived
      type: string
    RoutineTrigger:
      properties:
        companyId:
          $ref: '#/components/schemas/CompanyId'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        cronExpression:
          type:
          - string
          - 'null'
        enabled:
          type: boolean
        id:
          $ref: '#/components/schemas/TriggerId'
        kind:
          $ref: '#/components/schemas/TriggerKind'
        label:
          type:
          - string
          - 'null'
        lastFiredAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        nextRunAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
            description: Set while a schedule is enabled and its routine is active.
          - type: 'null'
        publicId:
          oneOf:
          - $ref: '#/components/schemas/TriggerId'
            description: Names a webhook in its URL. It is no secret.
          - type: 'null'
        replayWindowSec:
          format: int64
          type:
          - integer
          - 'null'
        routineId:
          $ref: '#/components/schemas/RoutineId'
        signingMode:
          oneOf:
          - $ref: '#/components/schemas/SigningMode'
          - type: 'null'
        timezone:
          type:
          - string
          - 'null'
        updatedAt:
          $ref: '#/components/schemas/Timestamp'
      required:
      - companyId
      - createdAt
      - cronExpression
      - enabled
      - id
      - kind
      - label
      - lastFiredAt
      - nextRunAt
      - publicId
      - replayWindowSec
      - routineId
      - signingMode
      - timezone
      - updatedAt
      type: object
    RoutineVariable:
      description: What `{{name}}` stands for in a routine's title and description.
      properties:
        defaultValue: {}
        label:
          default: null
          type:
          - string
          - 'null'
        name:
          default: ''
          type: string
        options:
          default: []
          description: The choices of a `select`.
          items:
            type: string
          type: array
        required:
          default: true
          type: boolean
        type:
          $ref: '#/components/schemas/VariableType'
          default: text
      required:
      - name
      type: object
    Run:
      allOf:
      - $ref: '#/components/schemas/RunRecord'
      - properties:
          adapterType:
            type: string
          agentName:
            type: string
          contextSnapshot:
            $ref: '#/components/schemas/ContextSnapshot'
          issueIdentifier:
            type:
            - string
            - 'null'
          issueTitle:
            type:
            - string
            - 'null'
          waitingFor:
            oneOf:
            - $ref: '#/components/schemas/Waiting'
              description: Why a queued run has not started.
            - type: 'null'
          wakeupRequestId:
            $ref: '#/components/schemas/RunId'
            description: A wake and its run are one record, so this is `id`.
        required:
        - adapterType
        - agentName
        - contextSnapshot
        - issueIdentifier
        - issueTitle
        - waitingFor
        - wakeupRequestId
        type: object
    RunDay:
      properties:
        date:
          type: string
        failed:
          format: int64
          type: integer
        other:
          format: int64
          type: integer
        succeeded:
          format: int64
          type: integer
        total:
          format: int64
          type: integer
      required:
      - date
      - failed
      - other
      - succeeded
      - total
      type: object
    RunDetail:
      allOf:
      - $ref: '#/components/schemas/Run'
      - properties:
          resultJson: {}
          stderrExcerpt:
            type:
            - string
            - 'null'
          stdoutExcerpt:
            description: The end of the output.
            type:
            - string
            - 'null'
        required:
        - resultJson
        - stderrExcerpt
        - stdoutExcerpt
        type: object
    RunId:
      format: uuid
      type: string
    RunLog:
      properties:
        content:
          type: string
        logRef:
          $ref: '#/components/schemas/RunId'
        nextOffset:
          description: Left out at the end of the log.
          format: int64
          minimum: 0
          type: integer
        runId:
          $ref: '#/components/schemas/RunId'
        store:
          description: Always `local_file`.
          type: string
      required:
      - content
      - logRef
      - runId
      - store
      type: object
    RunMessage:
      description: One entry in a run's transcript.
      oneOf:
      - properties:
          text:
            type: string
          type:
            enum:
            - text
            type: string
        required:
        - text
        - type
        type: object
      - properties:
          text:
            type: string
          type:
            enum:
            - thinking
            type: string
        required:
        - text
        - type
        type: object
      - properties:
          id:
            type: string
          input: {}
          name:
            type: string
          type:
            enum:
            - tool_call
            type: string
        required:
        - id
        - name
        - input
        - type
        type: object
      - properties:
          id:
            type: string
          isError:
            type: boolean
          output:
            type: string
          type:
            enum:
            - tool_result
            type: string
        required:
        - id
        - output
        - isError
        - type
        type: object
      - properties:
          text:
            type: string
          type:
            enum:
            - status
            type: string
        required:
        - text
        - type
        type: object
      - properties:
          text:
            type: string
          type:
            enum:
            - error
            type: string
        required:
        - text
        - type
        type: object
      - properties:
          chunk:
            type: string
          stream:
            $ref: '#/components/schemas/Stream'
          type:
            enum:
            - log
            type: string
        required:
        - stream
        - chunk
        - type
        type: object
      - allOf:
        - $ref: '#/components/schemas/Usage'
        - properties:
            type:
              enum:
              - usage
              type: string
          required:
          - type
          type: object
      - description: The conversation that a later run can resume.
        properties:
          id:
            type: string
          type:
            enum:
            - conversation
            type: string
        required:
        - id
        - type
        type: object
    RunRecord:
      properties:
        agentId:
          $ref: '#/components/schemas/AgentId'
        causes:
          items:
            $ref: '#/components/schemas/Cause'
          type: array
        chatId:
          oneOf:
          - $ref: '#/components/schemas/ChatId'
            description: The chat that it answers. Its output is then private to that chat.
          - type: 'null'
        companyId:
          $ref: '#/components/schemas/CompanyId'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        error:
          type:
          - string
          - 'null'
        errorCode:
          type:
          - string
          - 'null'
        exitCode:
          format: int64
          type:
          - integer
          - 'null'
        failedAttempts:
          description: How many runs in a row failed before this one.
          format: int64
          type: integer
        finishedAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        id:
          $ref: '#/components/schemas/RunId'
        invocationSource:
          $ref: '#/components/schemas/InvocationSource'
        issueId:
          oneOf:
          - $ref: '#/components/schemas/IssueId'
          - type: 'null'
        notBefore:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        onFallback:
          description: Whether it runs on the agent's fallback.
          type: boolean
        retryOfRunId:
          oneOf:
          - $ref: '#/components/schemas/RunId'
          - type: 'null'
        runnerId:
          oneOf:
          - $ref: '#/components/schemas/RunnerId'
            description: '`null` for a run on a server, and for a wake.'
          - type: 'null'
        serverId:
          oneOf:
          - $ref: '#/components/schemas/ServerId'
            description: The server that started its process.
          - type: 'null'
        signal:
          type:
          - string
          - 'null'
        startedAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
        status:
          $ref: '#/components/schemas/RunStatus'
        triggerDetail:
          oneOf:
          - $ref: '#/components/schemas/TriggerDetail'
          - type: 'null'
        updatedAt:
          $ref: '#/components/schemas/Timestamp'
        usageJson:
          oneOf:
          - $ref: '#/components/schemas/RunUsage'
          - type: 'null'
      required:
      - agentId
      - causes
      - chatId
      - companyId
      - createdAt
      - error
      - errorCode
      - exitCode
      - failedAttempts
      - finishedAt
      - id
      - invocationSource
      - issueId
      - notBefore
      - onFallback
      - retryOfRunId
      - runnerId
      - serverId
      - signal
      - startedAt
      - status
      - triggerDetail
      - updatedAt
      - usageJson
      type: object
    RunStatus:
      enum:
      - queued
      - running
      - succeeded
      - failed
      - cancelled
      - timed_out
      - interrupted
      type: string
    RunUsage:
      properties:
        cacheWriteTokens:
          format: int64
          type: integer
        cachedInputTokens:
          format: int64
          type: integer
        costMicros:
          format: int64
          type: integer
        inputTokens:
          format: int64
          type: integer
        outputTokens:
          format: int64
          type: integer
      required:
      - cacheWriteTokens
      - cachedInputTokens
      - costMicros
      - inputTokens
      - outputTokens
      type: object
    Runner:
      allOf:
      - $ref: '#/components/schemas/RunnerRecord'
      - properties:
          lastSeenAt:
            oneOf:
            - $ref: '#/components/schemas/Timestamp'
              description: Up to a few seconds behind.
            - type: 'null'
          liveRuns:
            minimum: 0
            type: integer
          status:
            $ref: '#/components/schemas/RunnerStatus'
        required:
        - lastSeenAt
        - liveRuns
        - status
        type: object
    RunnerAssignment:
      properties:
        assignment:
          type: object
      required:
      - assignment
      type: object
    RunnerBatch:
      description: A piece of a run's transcript. An empty one only says that the runner has the run.
      properties:
        after:
          description: How many messages the run had before these.
          format: int32
          minimum: 0
          type: integer
        entries:
          items:
            $ref: '#/components/schemas/RunnerEntry'
          type: array
      required:
      - after
      - entries
      type: object
    RunnerClaim:
      properties:
        url:
          description: Where the runner reaches the server, without `/api`.
          type: string
      required:
      - url
      type: object
    RunnerCommits:
      properties:
        present:
          description: The pack leaves out what these have.
          items:
            type: string
          type: array
        wanted:
          items:
            type: string
          type: array
      required:
      - wanted
      - present
      type: object
    RunnerEntry:
      properties:
        at:
          $ref: '#/components/schemas/Timestamp'
        message:
          $ref: '#/components/schemas/RunMessage'
      required:
      - at
      - message
      type: object
    RunnerFields:
      properties:
        labels:
          description: All the pools that it is in. Case does not matter.
          items:
            $ref: '#/components/schemas/Name'
          type:
          - array
          - 'null'
        name:
          oneOf:
          - $ref: '#/components/schemas/Name'
            description: Required when creating.
          - type: 'null'
      type: object
    RunnerHello:
      properties:
        earlierSessions:
          description: The sessions that this folder had before, one of which the server may still take for alive.
          items:
            format: uuid
            type: string
          type: array
        held:
          description: The runs that it has on disk from those.
          items:
            $ref: '#/components/schemas/RunId'
          type: array
        offer:
          $ref: '#/components/schemas/RunnerOffer'
        protocol:
          format: int32
          minimum: 0
          type: integer
        session:
          format: uuid
          type: string
      required:
      - protocol
      - session
      - earlierSessions
      - held
      - offer
      type: object
    RunnerId:
      format: uuid
      type: string
    RunnerJoin:
      properties:
        token:
          description: The token that the runner has made up, and uses from now on.
          type: string
      required:
      - token
      type: object
    RunnerLeave:
      properties:
        session:
          format: uuid
          type: string
      required:
      - session
      type: object
    RunnerOffer:
      description: What a runner has, and what its owner lets the server ask of it.
      properties:
        adapters:
          description: The adapters that its owner permits.
          items:
            type: string
          type: array
        allowsCommands:
          description: Whether the server may choose what is executed.
          type: boolean
        folders:
          description: Where a run may work besides the runner's own folder.
          items:
            type: string
          type: array
        isSandboxed:
          type: boolean
        maxRuns:
          format: int32
          minimum: 0
          type: integer
        obstacle:
          description: Why it can start no command at all.
          type:
          - string
          - 'null'
        runtimes:
          description: Those of the adapters that it has found.
          items:
            $ref: '#/components/schemas/RunnerRuntime'
          type: array
        system:
          description: Such as `linux x86_64`.
          type: string
        variables:
          description: The variables that a run may set besides credentials and models.
          items:
            type: string
          type: array
        version:
          description: Of its `holdco` program.
          type: string
      required:
      - version
      - system
      - maxRuns
      - adapters
      - runtimes
      - allowsCommands
      - variables
      - folders
      - isSandboxed
      type: object
    RunnerOrders:
      properties:
        leaseSeconds:
          format: int32
          minimum: 0
          type: integer
        start:
          items:
            $ref: '#/components/schemas/RunId'
          type: array
        stop:
          items:
            $ref: '#/components/schemas/RunId'
          type: array
      required:
      - leaseSeconds
      - start
      - stop
      type: object
    RunnerPoll:
      properties:
        ending:
          description: The runs that it is stopping, or whose results it has yet to deliver.
          items:
            $ref: '#/components/schemas/RunId'
          type: array
        leaseSeconds:
          description: As the runner knows it, which decides how long it waits for the answer.
          format: int32
          minimum: 0
          type: integer
        protocol:
          description: A session can outlast an upgrade of the server.
          format: int32
          minimum: 0
          type: integer
        running:
          items:
            $ref: '#/components/schemas/RunId'
          type: array
        session:
          format: uuid
          type: string
      required:
      - protocol
      - session
      - leaseSeconds
      - running
      - ending
      type: object
    RunnerRecord:
      properties:
        companyId:
          $ref: '#/components/schemas/CompanyId'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        id:
          $ref: '#/components/schemas/RunnerId'
        joinExpiresAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
            description: Set while it has a join token that has not been used.
          - type: 'null'
        labels:
          description: The pools that it is in.
          items:
            type: string
          type: array
        name:
          type: string
        offer:
          oneOf:
          - $ref: '#/components/schemas/RunnerOffer'
            description: '`null` until it has connected.'
          - type: 'null'
        updatedAt:
          $ref: '#/components/schemas/Timestamp'
      required:
      - companyId
      - createdAt
      - id
      - joinExpiresAt
      - labels
      - name
      - offer
      - updatedAt
      type: object
    RunnerResult:
      properties:
        finished:
          type: object
        heard:
          type: object
      required:
      - finished
      - heard
      type: object
    RunnerRuntime:
      properties:
        adapterType:
          type: string
        detail:
          description: What was found, or what to fix.
          type: string
        isSignedOut:
          description: It is then still of use to an agent that brings a key.
          type: boolean
        usable:
          type: boolean
        version:
          type:
          - string
          - 'null'
      required:
      - adapterType
      - usable
      - isSignedOut
      - detail
      type: object
    RunnerSkill:
      properties:
        files:
          additionalProperties:
            type: string
          description: In Base64, by path.
          propertyNames:
            type: string
          type: object
      required:
      - files
      type: object
    RunnerSpentTrees:
      properties:
        spent:
          items:
            type: object
          type: array
      required:
      - spent
      type: object
    RunnerStatus:
      enum:
      - unjoined
      - online
      - stale
      - offline
      type: string
    RunnerTrees:
      properties:
        places:
          items:
            type: object
          type: array
      required:
      - places
      type: object
    RunnerWelcome:
      properties:
        id:
          $ref: '#/components/schemas/RunnerId'
        leaseSeconds:
          format: int32
          minimum: 0
          type: integer
        name:
          type: string
      required:
      - id
      - leaseSeconds
      - name
      type: object
    RuntimeConfig:
      properties:
        heartbeat:
          $ref: '#/components/schemas/HeartbeatConfig'
          default:
            enabled: false
            intervalSec: 0
            maxConcurrentRuns: 1
            skipTimerWhenNoActionableWork: true
            wakeOnAssignment: null
            wakeOnAutomation: null
            wakeOnDemand: true
            wakeOnOnDemand: null
      type: object
    RuntimeProblem:
      enum:
      - misconfigured
      - missing
      - broken
      - too_old
      - signed_out
      type: string
    RuntimeStatus:
      properties:
        detail:
          description: What was found, or what to fix.
          type: string
        problem:
          oneOf:
          - $ref: '#/components/schemas/RuntimeProblem'
            description: Set exactly when the runtime is not usable.
          - type: 'null'
        usable:
          type: boolean
        version:
          type:
          - string
          - 'null'
      required:
      - detail
      - problem
      - usable
      - version
      type: object
    SandboxState:
      enum:
      - on
      - off
      - unavailable
      type: string
    SandboxStatus:
      properties:
        detail:
          description: The same in words, with what to do about it.
          type: string
        shortfalls:
          description: What this machine does less well than the newest would.
          items:
            type: string
          type: array
        state:
          $ref: '#/components/schemas/SandboxState'
      required:
      - detail
      - shortfalls
      - state
      type: object
    ScheduleFields:
      properties:
        cronExpression:
          $ref: '#/components/schemas/Title'
          description: Minute, hour, day of the month, month and day of the week, such as `0 9 * * mon-fri`.
        timezone:
          oneOf:
          - $ref: '#/components/schemas/Name'
            description: An IANA name, such as `Europe/Berlin`. The default is `UTC`.
          - type: 'null'
      required:
      - cronExpression
      type: object
    SchedulePreview:
      properties:
        nextRunAt:
          description: The next ten slots.
          items:
            $ref: '#/components/schemas/Timestamp'
          type: array
        timezone:
          type: string
      required:
      - nextRunAt
      - timezone
      type: object
    SearchResult:
      properties:
        href:
          type: string
        id:
          $ref: '#/components/schemas/IssueId'
        issue:
          $ref: '#/components/schemas/IssueSummary'
        matchedFields:
          description: '`identifier`, `title`, `description`, or `text` for words further into the description or in a comment.'
          items:
            type: string
          type: array
        score:
          minimum: 0
          type: integer
        snippet:
          type: string
        title:
          type: string
        type:
          description: Always `issue`.
          type: string
      required:
      - href
      - id
      - issue
      - matchedFields
      - score
      - snippet
      - title
      - type
      type: object
    SearchResults:
      properties:
        hasMore:
          type: boolean
        query:
          type: string
        results:
          items:
            $ref: '#/components/schemas/SearchResult'
          type: array
      required:
      - hasMore
      - query
      - results
      type: object
    Seconds:
      maximum: 86400
      minimum: 1
      type: integer
    Secret:
      properties:
        companyId:
          $ref: '#/components/schemas/CompanyId'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        description:
          type:
          - string
          - 'null'
        id:
          $ref: '#/components/schemas/SecretId'
        key:
          description: What `${secret:...}` refers to.
          type: string
        latestVersion:
          format: int64
          type: integer
        name:
          type: string
        provider:
          type: string
        status:
          $ref: '#/components/schemas/SecretStatus'
        updatedAt:
          $ref: '#/components/schemas/Timestamp'
      required:
      - companyId
      - createdAt
      - description
      - id
      - key
      - latestVersion
      - name
      - provider
      - status
      - updatedAt
      type: object
    SecretFields:
      properties:
        description:
          oneOf:
          - $ref: '#/components/schemas/Note'
          - type: 'null'
        name:
          oneOf:
          - $ref: '#/components/schemas/Name'
          - type: 'null'
        status:
          oneOf:
          - $ref: '#/components/schemas/SecretStatus'
            description: '`active` or `disabled`. A run that needs a `disabled` secret fails, unless that has never had a value.'
          - type: 'null'
      type: object
    SecretId:
      format: uuid
      type: string
    SecretMaterial:
      properties:
        webhookSecret:
          type: string
        webhookUrl:
          type: string
      required:
      - webhookSecret
      - webhookUrl
      type: object
    SecretStatus:
      enum:
      - active
      - disabled
      - missing
      - optional
      type: string
    SecretValue:
      maxLength: 65536
      minLength: 1
      type: string
    SelectionMode:
      enum:
      - single
      - multi
      type: string
    ServerId:
      format: uuid
      type: string
    ServerStatus:
      enum:
      - online
      - draining
      - silent
      type: string
    SignIn:
      properties:
        email:
          oneOf:
          - $ref: '#/components/schemas/Email'
            description: The instance's owner may leave it out.
          - type: 'null'
        linkToken:
          description: From the `#token=` of a sign-in link.
          type:
          - string
          - 'null'
        password:
          type:
          - string
          - 'null'
      type: object
    SignInLink:
      properties:
        url:
          type: string
      required:
      - url
      type: object
    SigningMode:
      description: How a delivery proves a webhook's secret. With `none`, the secret is in the URL.
      enum:
      - bearer
      - hmac_sha256
      - github_hmac
      - standard_webhooks
      - none
      type: string
    SigningSecret:
      properties:
        secret:
          type: string
      required:
      - secret
      type: object
    Skill:
      properties:
        contentHash:
          description: SHA-256 over the paths and contents of its files.
          type: string
        description:
          description: When to use it. An agent that has the skill reads this on every run.
          type: string
        edited:
          description: Whether it has been changed here since it was imported.
          type: boolean
        files:
          items:
            $ref: '#/components/schemas/SkillFileSummary'
          type: array
        id:
          oneOf:
          - $ref: '#/components/schemas/SkillId'
            description: '`null` for a bundled skill.'
          - type: 'null'
        name:
          type: string
        source:
          $ref: '#/components/schemas/SkillSource'
        updatedAt:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
      required:
      - contentHash
      - description
      - edited
      - files
      - id
      - name
      - source
      - updatedAt
      type: object
    SkillFile:
      properties:
        binary:
          type: boolean
        content:
          description: The text, or Base64 if the file is `binary`.
          type: string
        path:
          type: string
      required:
      - binary
      - content
      - path
      type: object
    SkillFileSummary:
      properties:
        byteSize:
          minimum: 0
          type: integer
        path:
          type: string
      required:
      - byteSize
      - path
      type: object
    SkillFiles:
      properties:
        files:
          additionalProperties:
            type:
            - string
            - 'null'
          description: |-
            Text by path. `null` removes a file, and one that is left out stays. The front matter of `SKILL.md` gives the
            skill its `name` and `description`.
          propertyNames:
            type: string
          type: object
      required:
      - files
      type: object
    SkillId:
      format: uuid
      type: string
    SkillImport:
      properties:
        folder:
          oneOf:
          - $ref: '#/components/schemas/Title'
            description: The absolute path of a folder on the server's machine. Give this or `url`.
          - type: 'null'
        path:
          oneOf:
          - $ref: '#/components/schemas/Title'
            description: Only the skills in this folder of the source.
          - type: 'null'
        ref:
          oneOf:
          - $ref: '#/components/schemas/Name'
            description: A branch, a tag or a whole commit id. The default is the default branch.
          - type: 'null'
        replace:
          description: Overwrites skills of the same names whose files differ.
          type:
          - boolean
          - 'null'
        url:
          oneOf:
          - $ref: '#/components/schemas/Title'
            description: 'A git repository: `https://`, `http://`, `ssh://`, `file://` or `user@host:path`.'
          - type: 'null'
      type: object
    SkillRefresh:
      properties:
        discardEdits:
          description: Needed for a skill that has been edited here.
          type:
          - boolean
          - 'null'
      type: object
    SkillSource:
      description: Where a skill came from.
      oneOf:
      - description: It ships with Holdco, and cannot be changed.
        properties:
          kind:
            enum:
            - bundled
            type: string
        required:
        - kind
        type: object
      - description: It was written through the API.
        properties:
          kind:
            enum:
            - written
            type: string
        required:
        - kind
        type: object
      - properties:
          kind:
            enum:
            - archive
            type: string
        required:
        - kind
        type: object
      - properties:
          kind:
            enum:
            - folder
            type: string
          path:
            type: string
        required:
        - path
        - kind
        type: object
      - properties:
          commit:
            type: string
          kind:
            enum:
            - git
            type: string
          path:
            description: The skill's folder in the repository.
            type: string
          ref:
            description: What a refresh follows. `null` is the default branch.
            type:
            - string
            - 'null'
          url:
            type: string
        required:
        - url
        - path
        - commit
        - kind
        type: object
    SkippedWake:
      properties:
        message:
          type: string
        reason:
          type: string
        status:
          description: Always `skipped`.
          type: string
      required:
      - message
      - reason
      - status
      type: object
    Skipping:
      properties:
        all:
          description: Gives up every message that waits.
          type:
          - boolean
          - 'null'
      type: object
    SnapshotImport:
      properties:
        company:
          $ref: '#/components/schemas/Company'
          description: It is paused, unless it was archived.
        rows:
          additionalProperties:
            minimum: 0
            type: integer
          description: How many rows each table got.
          propertyNames:
            type: string
          type: object
        toDo:
          description: What stayed behind, and what to do about it.
          items:
            type: string
          type: array
      required:
      - company
      - rows
      - toDo
      type: object
    SortField:
      enum:
      - updated
      - id
      type: string
    SourceType:
      enum:
      - local_path
      - git_repo
      - non_git_path
      type: string
    Squad:
      properties:
        companyId:
          $ref: '#/components/schemas/CompanyId'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        description:
          type:
          - string
          - 'null'
        id:
          $ref: '#/components/schemas/SquadId'
        instructions:
          description: Told to the leader whenever it is woken for the squad.
          type:
          - string
          - 'null'
        leaderAgentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
            description: '`null` once the leader has been terminated. The squad then takes no work until it has another.'
          - type: 'null'
        members:
          $ref: '#/components/schemas/Team'
        name:
          type: string
        updatedAt:
          $ref: '#/components/schemas/Timestamp'
        urlKey:
          type: string
      required:
      - companyId
      - createdAt
      - description
      - id
      - instructions
      - leaderAgentId
      - members
      - name
      - updatedAt
      - urlKey
      type: object
    SquadFields:
      properties:
        description:
          oneOf:
          - $ref: '#/components/schemas/Note'
          - type: 'null'
        instructions:
          oneOf:
          - $ref: '#/components/schemas/Note'
          - type: 'null'
        leaderAgentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
            description: Required when creating. A new leader takes over the squad's open issues.
          - type: 'null'
        members:
          oneOf:
          - $ref: '#/components/schemas/Team'
            description: The whole set, without the leader.
          - type: 'null'
        name:
          oneOf:
          - $ref: '#/components/schemas/Name'
            description: Required when creating.
          - type: 'null'
      type: object
    SquadId:
      format: uuid
      type: string
    Started:
      properties:
        agents:
          minimum: 0
          type: integer
        routines:
          minimum: 0
          type: integer
        warnings:
          description: What could not be started, and why. It stays paused.
          items:
            type: string
          type: array
      required:
      - agents
      - routines
      - warnings
      type: object
    Starter:
      properties:
        agents:
          description: The names of its agents.
          items:
            type: string
          type: array
        description:
          type:
          - string
          - 'null'
        name:
          type: string
        slug:
          type: string
      required:
      - agents
      - description
      - name
      - slug
      type: object
    StatsByCompany:
      additionalProperties:
        $ref: '#/components/schemas/CompanyStats'
      propertyNames:
        type: string
      type: object
    Stream:
      enum:
      - stdout
      - stderr
      type: string
    Subscription:
      properties:
        state:
          $ref: '#/components/schemas/SubscriptionState'
        unreadCount:
          format: int64
          type: integer
      required:
      - state
      - unreadCount
      type: object
    SubscriptionChange:
      properties:
        state:
          $ref: '#/components/schemas/SubscriptionState'
      required:
      - state
      type: object
    SubscriptionState:
      enum:
      - default
      - following
      - muted
      type: string
    SuggestedTask:
      properties:
        assigneeAgentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
          - type: 'null'
        assigneeUserId:
          oneOf:
          - $ref: '#/components/schemas/UserId'
          - type: 'null'
        billingCode:
          type:
          - string
          - 'null'
        clientKey:
          type: string
        description:
          type:
          - string
          - 'null'
        goalId:
          oneOf:
          - $ref: '#/components/schemas/GoalId'
          - type: 'null'
        hiddenInPreview:
          description: Whoever accepts is shown every task, so this changes nothing.
          type:
          - boolean
          - 'null'
        labels:
          description: Names. A label that the company lacks is created.
          items:
            type: string
          type:
          - array
          - 'null'
        parentClientKey:
          description: Another task of this suggestion.
          type:
          - string
          - 'null'
        parentId:
          oneOf:
          - $ref: '#/components/schemas/IssueId'
          - type: 'null'
        priority:
          oneOf:
          - $ref: '#/components/schemas/Priority'
          - type: 'null'
        projectId:
          oneOf:
          - $ref: '#/components/schemas/ProjectId'
          - type: 'null'
        title:
          type: string
        workMode:
          description: Only `standard`.
          type:
          - string
          - 'null'
      required:
      - assigneeAgentId
      - assigneeUserId
      - billingCode
      - clientKey
      - description
      - goalId
      - hiddenInPreview
      - labels
      - parentClientKey
      - parentId
      - priority
      - projectId
      - title
      - workMode
      type: object
    Sums:
      properties:
        cacheWriteTokens:
          format: int64
          type: integer
        cachedInputTokens:
          format: int64
          type: integer
        costMicros:
          description: In millionths of a dollar.
          format: int64
          type: integer
        estimatedMicros:
          description: The part that was priced from reported tokens, or set cautiously for calls that were cut.
          format: int64
          type: integer
        inputTokens:
          format: int64
          type: integer
        outputTokens:
          format: int64
          type: integer
        unpricedMicros:
          description: The part for models that have no price, counted at the dearest rate.
          format: int64
          type: integer
      required:
      - cacheWriteTokens
      - cachedInputTokens
      - costMicros
      - estimatedMicros
      - inputTokens
      - outputTokens
      - unpricedMicros
      type: object
    TakenIssue:
      properties:
        issue:
          oneOf:
          - $ref: '#/components/schemas/Issue'
            description: '`null` if none is ready.'
          - type: 'null'
      required:
      - issue
      type: object
    Talk:
      description: What a run is told of its chat.
      properties:
        id:
          $ref: '#/components/schemas/ChatId'
        messages:
          description: The last 20 messages that caused the run, oldest first.
          items:
            $ref: '#/components/schemas/ChatMessage'
          type: array
      required:
      - id
      - messages
      type: object
    TargetType:
      enum:
      - issue_document
      - custom
      type: string
    TaskSuggestions:
      description: The payload of `suggest_tasks`.
      properties:
        defaultParentId:
          oneOf:
          - $ref: '#/components/schemas/IssueId'
            description: Left out, the tasks become sub-issues of the issue that they were suggested on.
          - type: 'null'
        tasks:
          items:
            $ref: '#/components/schemas/SuggestedTask'
          type: array
        version:
          description: Only 1.
          format: int32
          minimum: 0
          type:
          - integer
          - 'null'
      required:
      - defaultParentId
      - tasks
      - version
      type: object
    Team:
      description: Some agents and some people.
      properties:
        agentIds:
          default: []
          items:
            $ref: '#/components/schemas/AgentId'
          type: array
        userIds:
          default: []
          items:
            $ref: '#/components/schemas/UserId'
          type: array
      type: object
    Threshold:
      enum:
      - soft
      - hard
      type: string
    Timestamp:
      description: ISO 8601 with a time zone, or a plain date for midnight UTC. Replies are in UTC, with milliseconds.
      format: date-time
      type: string
    Title:
      maxLength: 1000
      minLength: 1
      type: string
    Tokens:
      maximum: 10000000000
      minimum: 0
      type: integer
    TranscriptEvent:
      properties:
        agentId:
          $ref: '#/components/schemas/AgentId'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        eventType:
          description: The payload's `type`.
          type: string
        id:
          description: The same as `seq`.
          format: int64
          minimum: 0
          type: integer
        level:
          description: '`info` or `error`.'
          type: string
        message:
          description: The text of a status or an error.
          type:
          - string
          - 'null'
        payload:
          $ref: '#/components/schemas/RunMessage'
        runId:
          $ref: '#/components/schemas/RunId'
        seq:
          format: int64
          minimum: 0
          type: integer
        stream:
          oneOf:
          - $ref: '#/components/schemas/Stream'
          - type: 'null'
      required:
      - agentId
      - createdAt
      - eventType
      - id
      - level
      - message
      - payload
      - runId
      - seq
      - stream
      type: object
    Transfer:
      properties:
        percent:
          description: Of this stage.
          format: int64
          minimum: 0
          type: integer
        stage:
          description: '`packing`, `checking` or `storing`.'
          type: string
      required:
      - percent
      - stage
      type: object
    TriggerDetail:
      enum:
      - manual
      - ping
      - callback
      - system
      type: string
    TriggerFields:
      properties:
        cronExpression:
          oneOf:
          - $ref: '#/components/schemas/Title'
            description: 'Required for a schedule: minute, hour, day of the month, month and day of the week.'
          - type: 'null'
        enabled:
          type:
          - boolean
          - 'null'
        kind:
          oneOf:
          - $ref: '#/components/schemas/TriggerKind'
            description: Required when creating, and fixed from then on.
          - type: 'null'
        label:
          oneOf:
          - $ref: '#/components/schemas/Name'
          - type: 'null'
        replayWindowSec:
          oneOf:
          - $ref: '#/components/schemas/ReplayWindow'
            description: 'For a webhook: how far a signed timestamp may be from the server''s time. The default is 300.'
          - type: 'null'
        signingMode:
          oneOf:
          - $ref: '#/components/schemas/SigningMode'
            description: For a webhook. The default is `bearer`.
          - type: 'null'
        timezone:
          oneOf:
          - $ref: '#/components/schemas/Name'
            description: 'For a schedule: an IANA name. The default is `UTC`.'
          - type: 'null'
      type: object
    TriggerId:
      format: uuid
      type: string
    TriggerKind:
      enum:
      - schedule
      - webhook
      - api
      type: string
    TriggerWithSecret:
      properties:
        secretMaterial:
          oneOf:
          - $ref: '#/components/schemas/SecretMaterial'
            description: For a webhook. It is shown only this once.
          - type: 'null'
        trigger:
          $ref: '#/components/schemas/RoutineTrigger'
      required:
      - secretMaterial
      - trigger
      type: object
    UpdatedIssue:
      allOf:
      - $ref: '#/components/schemas/Issue'
      - properties:
          changes:
            additionalProperties: {}
            description: Each field that changed, as `{from, to}`.
            propertyNames:
              type: string
            type: object
          comment:
            oneOf:
            - $ref: '#/components/schemas/Comment'
            - type: 'null'
        required:
        - changes
        - comment
        type: object
    Usage:
      description: Tokens spent. The counts are disjoint, and each token is reported exactly once.
      properties:
        cacheReadTokens:
          format: int64
          type: integer
        cacheWriteTokens:
          format: int64
          type: integer
        inputTokens:
          format: int64
          type: integer
        model:
          type: string
        outputTokens:
          format: int64
          type: integer
        provider:
          type: string
      required:
      - provider
      - model
      type: object
    User:
      properties:
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        email:
          description: What they sign in with, in lower case. The instance's owner may have none.
          type:
          - string
          - 'null'
        id:
          $ref: '#/components/schemas/UserId'
        isInstanceOwner:
          description: Whoever set the server up. They own every company on it.
          type: boolean
        name:
          type: string
      required:
      - createdAt
      - email
      - id
      - isInstanceOwner
      - name
      type: object
    UserId:
      format: uuid
      type: string
    VariableType:
      enum:
      - text
      - textarea
      - number
      - boolean
      - select
      - date
      type: string
    Verdict:
      properties:
        comment:
          oneOf:
          - $ref: '#/components/schemas/Message'
            description: The reasons. Required for `request_changes`.
          - type: 'null'
        decision:
          $ref: '#/components/schemas/ReviewDecision'
      required:
      - decision
      type: object
    Verification:
      properties:
        fault:
          oneOf:
          - $ref: '#/components/schemas/Fault'
            description: The first one.
          - type: 'null'
        head:
          description: With no fault, `seq:hash` of the last row. Keep it somewhere else.
          type:
          - string
          - 'null'
        rows:
          description: How many rows were found to be sound.
          format: int64
          type: integer
      required:
      - fault
      - head
      - rows
      type: object
    WaitKind:
      enum:
      - running
      - starting
      - budget
      - company_paused
      - agent_paused
      - hire_approval
      - account
      - runtime
      - sandbox
      - disk
      - working_hours
      - hold
      - blockers
      - backoff
      - issue_busy
      - chat_busy
      - lease
      - agent_busy
      - server_busy
      - runner
      - runner_busy
      - backlog
      - approval
      - question
      - sub_issues
      - time
      - timer
      - person
      - review
      - merge
      - assignee
      - worker
      - no_worker
      - nothing
      type: string
    Waiting:
      description: What an issue or a wake is waiting for.
      properties:
        kind:
          $ref: '#/components/schemas/WaitKind'
        message:
          type: string
        until:
          oneOf:
          - $ref: '#/components/schemas/Timestamp'
          - type: 'null'
      required:
      - kind
      - message
      - until
      type: object
    WakeOutcome:
      oneOf:
      - $ref: '#/components/schemas/Run'
      - $ref: '#/components/schemas/SkippedWake'
    WakePayload:
      properties:
        chat:
          oneOf:
          - $ref: '#/components/schemas/Talk'
            description: The chat to answer. It is hidden from whoever may not read the run's output.
          - type: 'null'
        comments:
          description: The last 20 comments that caused the wake, oldest first.
          items:
            $ref: '#/components/schemas/Comment'
          type: array
        interactions:
          description: The questions that were asked of the agent, or whose answers woke it.
          items:
            $ref: '#/components/schemas/Interaction'
          type: array
        issue:
          oneOf:
          - $ref: '#/components/schemas/IssueSummary'
          - type: 'null'
        latestCommentId:
          oneOf:
          - $ref: '#/components/schemas/CommentId'
          - type: 'null'
        reason:
          type:
          - string
          - 'null'
        squads:
          description: The squads that the agent is woken to lead.
          items:
            $ref: '#/components/schemas/Roster'
          type: array
      required:
      - chat
      - comments
      - interactions
      - issue
      - latestCommentId
      - reason
      - squads
      type: object
    WakeReason:
      enum:
      - issue_assigned
      - issue_checked_out
      - issue_status_changed
      - issue_commented
      - issue_reopened_via_comment
      - issue_comment_mentioned
      - issue_blockers_resolved
      - issue_children_completed
      - issue_continuation_needed
      - missing_issue_comment
      - issue_time_reached
      - issue_lease_expired
      - review_requested
      - review_changes_requested
      - merge_conflict
      - merge_failed
      - question_asked
      - question_answered
      - chat_message
      - approval_approved
      - approval_rejected
      - approval_revision_requested
      - approval_cancelled
      - approval_commented
      - report_failed
      - heartbeat_timer
      - routine_fired
      - on_demand
      - retry
      - resumed
      type: string
    WakeRequest:
      properties:
        forceFreshSession:
          description: Starts a new conversation in place of resuming the last.
          type:
          - boolean
          - 'null'
        payload:
          additionalProperties: {}
          description: Given to the agent. `issueId` binds the run to an issue.
          propertyNames:
            type: string
          type:
          - object
          - 'null'
        reason:
          oneOf:
          - $ref: '#/components/schemas/Note'
            description: Told to the agent.
          - type: 'null'
        source:
          oneOf:
          - $ref: '#/components/schemas/InvocationSource'
            description: Whatever is given, the run is `on_demand`.
          - type: 'null'
        triggerDetail:
          oneOf:
          - $ref: '#/components/schemas/TriggerDetail'
          - type: 'null'
      type: object
    Weekday:
      enum:
      - mon
      - tue
      - wed
      - thu
      - fri
      - sat
      - sun
      type: string
    WorkMode:
      enum:
      - standard
      type: string
    WorkingHours:
      properties:
        timezone:
          description: An IANA name, such as `Europe/Berlin`.
          type: string
        windows:
          items:
            $ref: '#/components/schemas/WorkingWindow'
          type: array
      required:
      - timezone
      - windows
      type: object
    WorkingWindow:
      properties:
        days:
          description: The days on which it starts.
          items:
            $ref: '#/components/schemas/Weekday'
          type: array
        end:
          description: One that is not after `start` is on the next day.
          type: string
        start:
          description: A local time, such as `09:00`.
          type: string
      required:
      - days
      - start
      - end
      type: object
    Workspace:
      allOf:
      - $ref: '#/components/schemas/WorkspaceRecord'
      - properties:
          hasCredential:
            type: boolean
          isPrimary:
            description: Always true.
            type: boolean
          sourceType:
            $ref: '#/components/schemas/SourceType'
        required:
        - hasCredential
        - isPrimary
        - sourceType
        type: object
    WorkspaceFields:
      properties:
        checkCommand:
          oneOf:
          - $ref: '#/components/schemas/Note'
            description: A shell script that must succeed before an issue is done.
          - type: 'null'
        cwd:
          oneOf:
          - $ref: '#/components/schemas/Title'
            description: The absolute path of a git repository on the server's disk.
          - type: 'null'
        defaultRef:
          oneOf:
          - $ref: '#/components/schemas/Name'
            description: The same as `repoRef`.
          - type: 'null'
        isPrimary:
          description: A project has one workspace, so this changes nothing.
          type:
          - boolean
          - 'null'
        maxAttempts:
          oneOf:
          - $ref: '#/components/schemas/Attempts'
            description: After this many failed merges in a row, an issue goes on hold. The default is 3.
          - type: 'null'
        mergePolicy:
          oneOf:
          - $ref: '#/components/schemas/MergePolicy'
          - type: 'null'
        name:
          oneOf:
          - $ref: '#/components/schemas/Name'
          - type: 'null'
        refineryAgentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
            description: Who resolves conflicts, in place of an issue's assignee.
          - type: 'null'
        repoRef:
          oneOf:
          - $ref: '#/components/schemas/Name'
            description: The target branch. The default is the repository's current one.
          - type: 'null'
        repoUrl:
          oneOf:
          - $ref: '#/components/schemas/Title'
            description: A repository to fetch from and push to. A credential in it is stored encrypted, and never shown.
          - type: 'null'
        setupCommand:
          oneOf:
          - $ref: '#/components/schemas/Note'
            description: A shell script that is run in each new working tree, and before each check.
          - type: 'null'
        sourceType:
          oneOf:
          - $ref: '#/components/schemas/SourceType'
            description: Follows from `cwd` and `repoUrl`, so this changes nothing.
          - type: 'null'
        timeoutSec:
          oneOf:
          - $ref: '#/components/schemas/Seconds'
            description: The time limit of the set-up, and that of the check. The default is 1800.
          - type: 'null'
      type: object
    WorkspaceId:
      format: uuid
      type: string
    WorkspaceRecord:
      properties:
        checkCommand:
          type:
          - string
          - 'null'
        companyId:
          $ref: '#/components/schemas/CompanyId'
        createdAt:
          $ref: '#/components/schemas/Timestamp'
        cwd:
          description: A repository on the server's disk. With a `repoUrl`, it is not used.
          type:
          - string
          - 'null'
        id:
          $ref: '#/components/schemas/WorkspaceId'
        maxAttempts:
          description: After this many failed merges in a row, an issue goes on hold.
          format: int64
          type: integer
        mergePolicy:
          $ref: '#/components/schemas/MergePolicy'
        name:
          type: string
        projectId:
          $ref: '#/components/schemas/ProjectId'
        refineryAgentId:
          oneOf:
          - $ref: '#/components/schemas/AgentId'
            description: Who resolves conflicts, in place of an issue's assignee.
          - type: 'null'
        repoRef:
          description: The target branch.
          type:
          - string
          - 'null'
        repoUrl:
          description: Without the credential that it was given with.
          type:
          - string
          - 'null'
        setupCommand:
          type:
          - string
          - 'null'
        timeoutSec:
          description: The time limit of the set-up, and that of the check.
          format: int64
          type: integer
        updatedAt:
          $ref: '#/components/schemas/Timestamp'
      required:
      - checkCommand
      - companyId
      - createdAt
      - cwd
      - id
      - maxAttempts
      - mergePolicy
      - name
      - projectId
      - refineryAgentId
      - repoRef
      - repoUrl
      - setupCommand
      - timeoutSec
      - updatedAt
      type: object
  securitySchemes:
    bearer:
      scheme: bearer
      type: http
info:
  description: 'Holdco''s REST API. It speaks the core of Paperclip''s, and adds to it in the same style. `x-access` says who may call an operation: `open`; `member` (a company''s people and agents; viewers only read); `agent`; `runner` (`holdco runner`, with its own token); `person` (any, for what is their own); `teammate` (people, viewers aside); `board` (admins and owners); `owner`; or `instance` (whoever set the server up).'
  title: Holdco
  version: 0.1.0
openapi: 3.1.0
paths:
  /api/account:
    patch:
      operationId: updateAccount
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AccountFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/User'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Change the caller's name or address
      tags:
      - Account
      x-access: person
  /api/adapter-detections:
    post:
      description: Those that lack only a login or a key come last.
      operationId: detectAdapters
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/FoundAdapter'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Find the agent CLIs that could run here with no settings
      tags:
      - Server
      x-access: board
  /api/adapters:
    get:
      operationId: listAdapters
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Adapter'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List the ways to run an agent, each with the JSON Schema of its config
      tags:
      - Server
      x-access: member
  /api/adapters/{key}/test:
    post:
      description: It starts no run and spends nothing. With no config, it looks for the adapter's usual command.
      operationId: testAdapter
      parameters:
      - in: path
        name: key
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AdapterTrial'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RuntimeStatus'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Check whether an agent with this config could run here
      tags:
      - Server
      x-access: board
  /api/agents/me:
    get:
      operationId: getMe
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AgentDetail'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get the calling agent
      tags:
      - Agents
      x-access: agent
  /api/agents/me/inbox-lite:
    get:
      operationId: getInbox
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/InboxItem'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List the calling agent's issues that are `todo`, `in_progress` or `blocked`
      tags:
      - Agents
      x-access: agent
  /api/agents/me/inbox/mine:
    get:
      operationId: getPersonInbox
      parameters:
      - description: Statuses, with commas between them.
        in: query
        name: status
        schema:
          type: string
      - description: The default is the owner.
        in: query
        name: userId
        schema:
          $ref: '#/components/schemas/UserId'
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Issue'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List the issues that a person holds, created or commented on
      tags:
      - Agents
      x-access: agent
  /api/agents/{agentId}:
    delete:
      operationId: deleteAgent
      parameters:
      - in: path
        name: agentId
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Terminate an agent and forget its settings; its spend and history stay
      tags:
      - Agents
      x-access: board
    get:
      operationId: getAgent
      parameters:
      - in: path
        name: agentId
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      - description: Rebuilds the record's own fields at that time from the activity log, in place of the usual reply.
        in: query
        name: asOf
        schema:
          $ref: '#/components/schemas/Timestamp'
      responses:
        '200':
          content:
            application/json:
              schema:
                anyOf:
                - $ref: '#/components/schemas/AgentDetail'
                - $ref: '#/components/schemas/PastState'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get an agent by its id or `urlKey`
      tags:
      - Agents
      x-access: member
    patch:
      description: An agent may change only its own title, icon, capabilities and metadata.
      operationId: updateAgent
      parameters:
      - in: path
        name: agentId
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AgentFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Agent'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Change an agent
      tags:
      - Agents
      x-access: member
  /api/agents/{agentId}/approve:
    post:
      operationId: approveAgent
      parameters:
      - in: path
        name: agentId
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Agent'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Approve an agent's pending hire
      tags:
      - Agents
      x-access: board
  /api/agents/{agentId}/budget-guarantee:
    get:
      operationId: getBudgetGuarantee
      parameters:
      - in: path
        name: agentId
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BudgetGuarantee'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Find out how firmly budgets hold an agent
      tags:
      - Provider accounts
      x-access: member
  /api/agents/{agentId}/budgets:
    patch:
      operationId: setAgentBudget
      parameters:
      - in: path
        name: agentId
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MonthlyBudget'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Agent'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Set an agent's monthly budget; with 0, only the company's applies
      tags:
      - Budgets
      x-access: board
  /api/agents/{agentId}/conversations/reset:
    post:
      operationId: resetConversations
      parameters:
      - in: path
        name: agentId
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Make the agent's next runs start new conversations
      tags:
      - Agents
      x-access: board
  /api/agents/{agentId}/heartbeat/invoke:
    post:
      operationId: invokeHeartbeat
      parameters:
      - in: path
        name: agentId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/WakeRequest'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WakeOutcome'
          description: Success
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WakeOutcome'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Wake an agent now; the same as `wakeup`
      tags:
      - Runs
      x-access: member
  /api/agents/{agentId}/keys:
    get:
      operationId: listAgentKeys
      parameters:
      - in: path
        name: agentId
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Credential'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List an agent's keys
      tags:
      - Agents
      x-access: board
    post:
      operationId: createAgentKey
      parameters:
      - in: path
        name: agentId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewKey'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/IssuedCredential'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/IssuedCredential'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Make an agent key, which is shown only now
      tags:
      - Agents
      x-access: board
  /api/agents/{agentId}/keys/{keyId}:
    delete:
      operationId: revokeAgentKey
      parameters:
      - in: path
        name: agentId
        required: true
        schema:
          type: string
      - in: path
        name: keyId
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Revoke an agent key
      tags:
      - Agents
      x-access: board
  /api/agents/{agentId}/pause:
    post:
      operationId: pauseAgent
      parameters:
      - in: path
        name: agentId
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Agent'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Pause an agent; its runs stop, and go on when it is resumed
      tags:
      - Agents
      x-access: board
  /api/agents/{agentId}/release:
    post:
      description: It is for after a provider account is mended. The work that waited goes on.
      operationId: releaseAgent
      parameters:
      - in: path
        name: agentId
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Agent'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Lift an agent's holds, for all agents that share them
      tags:
      - Agents
      x-access: board
  /api/agents/{agentId}/resume:
    post:
      operationId: resumeAgent
      parameters:
      - in: path
        name: agentId
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Agent'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Resume an agent, or clear its error
      tags:
      - Agents
      x-access: board
  /api/agents/{agentId}/signing-secret:
    get:
      operationId: getSigningSecret
      parameters:
      - in: path
        name: agentId
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SigningSecret'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get the secret that signs requests to the agent's webhook
      tags:
      - Agents
      x-access: board
  /api/agents/{agentId}/skills:
    get:
      operationId: listAgentSkills
      parameters:
      - in: path
        name: agentId
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Skill'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List the skills that an agent has
      tags:
      - Skills
      x-access: member
  /api/agents/{agentId}/skills/{key}:
    delete:
      operationId: detachSkill
      parameters:
      - in: path
        name: agentId
        required: true
        schema:
          type: string
      - in: path
        name: key
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Agent'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Take a skill from an agent
      tags:
      - Skills
      x-access: board
    put:
      operationId: attachSkill
      parameters:
      - in: path
        name: agentId
        required: true
        schema:
          type: string
      - in: path
        name: key
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Agent'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Give an agent a skill, from its next run on
      tags:
      - Skills
      x-access: board
  /api/agents/{agentId}/terminate:
    post:
      operationId: terminateAgent
      parameters:
      - in: path
        name: agentId
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Agent'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Terminate an agent for good
      tags:
      - Agents
      x-access: board
  /api/agents/{agentId}/test:
    post:
      description: It starts no run and spends nothing.
      operationId: testAgent
      parameters:
      - in: path
        name: agentId
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RuntimeStatus'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Check whether an agent could run here, with its own config and secrets
      tags:
      - Agents
      x-access: board
  /api/agents/{agentId}/wakeup:
    post:
      description: If it cannot run now, the wake is kept and `waitingFor` says why. An agent may wake only itself.
      operationId: wakeAgent
      parameters:
      - in: path
        name: agentId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/WakeRequest'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WakeOutcome'
          description: Success
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WakeOutcome'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Wake an agent now
      tags:
      - Runs
      x-access: member
  /api/approvals/{approvalId}:
    get:
      operationId: getApproval
      parameters:
      - in: path
        name: approvalId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Approval'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get an approval
      tags:
      - Approvals
      x-access: member
  /api/approvals/{approvalId}/approve:
    post:
      operationId: approve
      parameters:
      - in: path
        name: approvalId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Decision'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Approval'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Approve a request, which makes its change
      tags:
      - Approvals
      x-access: board
  /api/approvals/{approvalId}/comments:
    get:
      operationId: listApprovalComments
      parameters:
      - in: path
        name: approvalId
        required: true
        schema:
          type: string
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/ApprovalComment'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List an approval's comments, oldest first
      tags:
      - Approvals
      x-access: member
    post:
      operationId: addApprovalComment
      parameters:
      - in: path
        name: approvalId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewApprovalComment'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ApprovalComment'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ApprovalComment'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Comment on an approval
      tags:
      - Approvals
      x-access: member
  /api/approvals/{approvalId}/issues:
    get:
      operationId: listApprovalIssues
      parameters:
      - in: path
        name: approvalId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Issue'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List the issues that wait for an approval
      tags:
      - Approvals
      x-access: member
  /api/approvals/{approvalId}/reject:
    post:
      operationId: reject
      parameters:
      - in: path
        name: approvalId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Decision'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Approval'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Reject a request
      tags:
      - Approvals
      x-access: board
  /api/approvals/{approvalId}/request-revision:
    post:
      operationId: requestRevision
      parameters:
      - in: path
        name: approvalId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Decision'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Approval'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Send a request back to be revised
      tags:
      - Approvals
      x-access: board
  /api/approvals/{approvalId}/resubmit:
    post:
      operationId: resubmitApproval
      parameters:
      - in: path
        name: approvalId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Resubmission'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Approval'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Hand a revised request in again
      tags:
      - Approvals
      x-access: member
  /api/attachments/{attachmentId}:
    delete:
      operationId: deleteAttachment
      parameters:
      - in: path
        name: attachmentId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Delete an attachment; an agent may delete only its own
      tags:
      - Attachments
      x-access: member
  /api/attachments/{attachmentId}/content:
    get:
      operationId: getAttachmentContent
      parameters:
      - in: path
        name: attachmentId
        required: true
        schema:
          type: string
      - description: With any value, a browser saves the file.
        in: query
        name: download
        schema:
          type: string
      responses:
        '200':
          content:
            '*/*':
              schema:
                format: binary
                type: string
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get an attachment's bytes
      tags:
      - Attachments
      x-access: member
  /api/auth/invitation:
    post:
      operationId: previewInvitation
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/InvitationToken'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InvitationPreview'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      security: []
      summary: Say what an invitation is to
      tags:
      - Sign-in
      x-access: open
  /api/auth/join:
    post:
      description: An address that has an account needs that account's password. Any other gets a new account.
      operationId: join
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Joining'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthState'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      security: []
      summary: Accept an invitation, and get a session cookie
      tags:
      - Sign-in
      x-access: open
  /api/auth/password:
    put:
      operationId: setPassword
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PasswordChange'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Set the caller's password, and end all other sessions
      tags:
      - Account
      x-access: person
  /api/auth/sign-in:
    post:
      operationId: signIn
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SignIn'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthState'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      security: []
      summary: Sign in with a password or a one-time link, and get a session cookie
      tags:
      - Sign-in
      x-access: open
  /api/auth/sign-in-links:
    post:
      operationId: createSignInLink
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SignInLink'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Make a link that signs the caller in once, within a day
      tags:
      - Account
      x-access: person
  /api/auth/sign-out:
    post:
      operationId: signOut
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthState'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: End this session
      tags:
      - Sign-in
      x-access: person
  /api/auth/state:
    get:
      operationId: getAuthState
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthState'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      security: []
      summary: Say who is signed in, with their role in each company
      tags:
      - Sign-in
      x-access: open
  /api/backups:
    get:
      operationId: getBackups
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Backups'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List the good backups, and say whether the latest one failed
      tags:
      - Snapshots and backups
      x-access: instance
    post:
      operationId: createBackup
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Backup'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Back up the SQLite database and its files now
      tags:
      - Snapshots and backups
      x-access: instance
  /api/board-tokens:
    get:
      operationId: listBoardTokens
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Credential'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List the caller's personal tokens
      tags:
      - Account
      x-access: person
    post:
      operationId: createBoardToken
      parameters:
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewToken'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/IssuedCredential'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/IssuedCredential'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Make a personal token, which has the caller's rights and is shown only now
      tags:
      - Account
      x-access: person
  /api/board-tokens/{keyId}:
    delete:
      operationId: revokeBoardToken
      parameters:
      - in: path
        name: keyId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Revoke a personal token
      tags:
      - Account
      x-access: person
  /api/chats/{chatId}:
    delete:
      operationId: deleteChat
      parameters:
      - in: path
        name: chatId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Delete a chat and its messages
      tags:
      - Chats
      x-access: person
    get:
      operationId: getChat
      parameters:
      - in: path
        name: chatId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ChatDetail'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get a chat, and how its reply is coming along
      tags:
      - Chats
      x-access: member
    patch:
      operationId: renameChat
      parameters:
      - in: path
        name: chatId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ChatFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Chat'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Rename a chat
      tags:
      - Chats
      x-access: person
  /api/chats/{chatId}/messages:
    get:
      operationId: listChatMessages
      parameters:
      - in: path
        name: chatId
        required: true
        schema:
          type: string
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/ChatMessage'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List a chat's messages, newest first
      tags:
      - Chats
      x-access: member
    post:
      description: From the chat's own run, it is the reply.
      operationId: sendChatMessage
      parameters:
      - in: path
        name: chatId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewChatMessage'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ChatMessage'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ChatMessage'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Send a message, which wakes the agent
      tags:
      - Chats
      x-access: member
  /api/chats/{chatId}/stop:
    post:
      operationId: stopChat
      parameters:
      - in: path
        name: chatId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ChatDetail'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Stop the reply
      tags:
      - Chats
      x-access: person
  /api/companies:
    get:
      operationId: listCompanies
      parameters:
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Company'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List the caller's companies, archived ones too
      tags:
      - Companies
      x-access: person
    post:
      operationId: createCompany
      parameters:
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CompanyFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Company'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Company'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Create a company
      tags:
      - Companies
      x-access: instance
  /api/companies/import:
    post:
      description: Its agents and routines arrive paused. Only the server's owner may import into a new company. An archive is the form field `package`, with the request as JSON in `meta`, or the whole body, with `?meta=`.
      operationId: importPackage
      parameters:
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      - description: 'For a body that is an archive: the request, as JSON.'
        in: query
        name: meta
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ImportRequest'
          application/zip:
            schema:
              format: binary
              type: string
          multipart/form-data:
            schema:
              properties:
                meta:
                  type: string
                package:
                  format: binary
                  type: string
              required:
              - package
              type: object
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ImportResult'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Import a package, whole or not at all
      tags:
      - Packages
      x-access: board
  /api/companies/import/preview:
    post:
      description: It takes the same request as the import, and answers 200 even with `errors`.
      operationId: previewImport
      parameters:
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      - description: 'For a body that is an archive: the request, as JSON.'
        in: query
        name: meta
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ImportRequest'
          application/zip:
            schema:
              format: binary
              type: string
          multipart/form-data:
            schema:
              properties:
                meta:
                  type: string
                package:
                  format: binary
                  type: string
              required:
              - package
              type: object
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ImportPreview'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Show all that importing a package would do or refuse
      tags:
      - Packages
      x-access: board
  /api/companies/stats:
    get:
      operationId: getCompanyStats
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StatsByCompany'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Count each company's agents and issues
      tags:
      - Companies
      x-access: person
  /api/companies/{companyId}:
    delete:
      operationId: deleteCompany
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Delete a company with all that it owns, its log too
      tags:
      - Companies
      x-access: owner
    get:
      operationId: getCompany
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Company'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get a company
      tags:
      - Companies
      x-access: member
    patch:
      operationId: updateCompany
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CompanyFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Company'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Change a company, or pause or resume it
      tags:
      - Companies
      x-access: board
  /api/companies/{companyId}/activity:
    get:
      operationId: listActivity
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: Actions, with commas between them.
        in: query
        name: action
        schema:
          type: string
      - in: query
        name: actorType
        schema:
          $ref: '#/components/schemas/ActorType'
      - description: What this agent did, and what happened to it and its runs.
        in: query
        name: agentId
        schema:
          $ref: '#/components/schemas/AgentId'
      - in: query
        name: entityId
        schema:
          format: uuid
          type: string
      - in: query
        name: entityType
        schema:
          $ref: '#/components/schemas/EntityType'
      - description: The issue, with its comments, documents, runs and costs.
        in: query
        name: issueId
        schema:
          $ref: '#/components/schemas/IssueId'
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Activity'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List a company's changes, newest first
      tags:
      - Activity
      x-access: member
  /api/companies/{companyId}/agent-hires:
    post:
      description: The agent is `pending_approval` until the board decides. With no adapter named, it runs as its requester does.
      operationId: hireAgent
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AgentFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HireRequest'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HireRequest'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Ask to hire an agent
      tags:
      - Agents
      x-access: member
  /api/companies/{companyId}/agent-names:
    get:
      operationId: listAgentNames
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - in: query
        name: includeTerminated
        schema:
          type: boolean
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/AgentName'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List only the names of a company's agents, all at once
      tags:
      - Agents
      x-access: member
  /api/companies/{companyId}/agents:
    get:
      operationId: listAgents
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - in: query
        name: includeTerminated
        schema:
          type: boolean
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Agent'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List a company's agents
      tags:
      - Agents
      x-access: member
    post:
      operationId: createAgent
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AgentFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Agent'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Agent'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Create an agent, with no approval
      tags:
      - Agents
      x-access: board
  /api/companies/{companyId}/approvals:
    get:
      operationId: listApprovals
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: Statuses, with commas between them.
        in: query
        name: status
        schema:
          type: string
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Approval'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List a company's approvals, newest first
      tags:
      - Approvals
      x-access: member
    post:
      operationId: requestApproval
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewApproval'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Approval'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Approval'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Ask the board for something
      tags:
      - Approvals
      x-access: member
  /api/companies/{companyId}/archive:
    post:
      operationId: archiveCompany
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Company'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: 'Archive a company: pause its agents and stop its runs'
      tags:
      - Companies
      x-access: board
  /api/companies/{companyId}/attention:
    get:
      operationId: listAttention
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/AttentionItem'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List what needs a person, each item with its cause and next action
      tags:
      - Companies
      x-access: member
  /api/companies/{companyId}/audit/erasures:
    post:
      description: Comments, issues, documents, run output and the log get `[erased]` in its place. It cannot be undone.
      operationId: eraseText
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ErasureRequest'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErasureReport'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Erase a text, such as a pasted secret, from all that a company has stored
      tags:
      - Audit
      x-access: board
  /api/companies/{companyId}/audit/log:
    get:
      operationId: exportLog
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/jsonl:
              schema:
                type: string
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Download a company's whole log as JSON Lines, oldest first
      tags:
      - Audit
      x-access: board
  /api/companies/{companyId}/audit/verification:
    get:
      description: A log with a fault is also a 200, whose `fault` names the first altered, missing or reordered row.
      operationId: verifyLog
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: The `head` of an earlier check. It shows a log that was cut short, or rewritten with new hashes.
        in: query
        name: head
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Verification'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Check the hash chain of a company's log
      tags:
      - Audit
      x-access: board
  /api/companies/{companyId}/branding:
    patch:
      operationId: updateCompanyBranding
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Branding'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Company'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Change a company's name, description or logo
      tags:
      - Companies
      x-access: board
  /api/companies/{companyId}/budget-incidents/{incidentId}/resolve:
    post:
      operationId: resolveBudgetIncident
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - in: path
        name: incidentId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Resolution'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Incident'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Raise a budget that warns or stops, or leave it as it is
      tags:
      - Budgets
      x-access: board
  /api/companies/{companyId}/budgets:
    patch:
      operationId: setCompanyBudget
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MonthlyBudget'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Company'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Set a company's monthly budget
      tags:
      - Budgets
      x-access: board
  /api/companies/{companyId}/budgets/overview:
    get:
      operationId: getBudgetOverview
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BudgetOverview'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get every budget with its spend, and the open incidents
      tags:
      - Budgets
      x-access: member
  /api/companies/{companyId}/budgets/policies:
    post:
      operationId: setBudgetPolicy
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PolicyFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Policy'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Set a budget for a company, an agent, a project or an issue
      tags:
      - Budgets
      x-access: board
  /api/companies/{companyId}/budgets/policies/{policyId}:
    delete:
      operationId: removeBudgetPolicy
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - in: path
        name: policyId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Remove a budget
      tags:
      - Budgets
      x-access: board
    get:
      description: With `asOf`, also one that has been removed. From then on its `amountMicros` is 0.
      operationId: getBudgetPolicy
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - in: path
        name: policyId
        required: true
        schema:
          type: string
      - description: Rebuilds the record's own fields at that time from the activity log, in place of the usual reply.
        in: query
        name: asOf
        schema:
          $ref: '#/components/schemas/Timestamp'
      responses:
        '200':
          content:
            application/json:
              schema:
                anyOf:
                - $ref: '#/components/schemas/Policy'
                - $ref: '#/components/schemas/PastState'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get a budget
      tags:
      - Budgets
      x-access: member
  /api/companies/{companyId}/chats:
    get:
      operationId: listChats
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Chat'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List your chats, newest first
      tags:
      - Chats
      x-access: person
    post:
      operationId: startChat
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewChat'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Chat'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Chat'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Start a chat with an agent
      tags:
      - Chats
      x-access: teammate
  /api/companies/{companyId}/cost-events:
    get:
      operationId: listCostEvents
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: The default is all time.
        in: query
        name: from
        schema:
          $ref: '#/components/schemas/Timestamp'
      - description: A plain date includes that day.
        in: query
        name: to
        schema:
          $ref: '#/components/schemas/Timestamp'
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/CostEvent'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List the ledger, latest first
      tags:
      - Costs
      x-access: member
    post:
      description: If it spends a budget, that scope is stopped in the same transaction.
      operationId: reportCost
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewCost'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CostEvent'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CostEvent'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Book a cost
      tags:
      - Costs
      x-access: member
  /api/companies/{companyId}/costs/by-agent:
    get:
      operationId: listCostsByAgent
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: The default is all time.
        in: query
        name: from
        schema:
          $ref: '#/components/schemas/Timestamp'
      - description: A plain date includes that day.
        in: query
        name: to
        schema:
          $ref: '#/components/schemas/Timestamp'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/AgentCost'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Break the spend down by agent
      tags:
      - Costs
      x-access: member
  /api/companies/{companyId}/costs/by-billing-code:
    get:
      operationId: listCostsByBillingCode
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: The default is all time.
        in: query
        name: from
        schema:
          $ref: '#/components/schemas/Timestamp'
      - description: A plain date includes that day.
        in: query
        name: to
        schema:
          $ref: '#/components/schemas/Timestamp'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/BillingCodeCost'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Break the spend down by billing code
      tags:
      - Costs
      x-access: member
  /api/companies/{companyId}/costs/by-day:
    get:
      operationId: listCostsByDay
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: The default is all time.
        in: query
        name: from
        schema:
          $ref: '#/components/schemas/Timestamp'
      - description: A plain date includes that day.
        in: query
        name: to
        schema:
          $ref: '#/components/schemas/Timestamp'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/DayCost'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Break the spend down by UTC day
      tags:
      - Costs
      x-access: member
  /api/companies/{companyId}/costs/by-goal:
    get:
      operationId: listCostsByGoal
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: The default is all time.
        in: query
        name: from
        schema:
          $ref: '#/components/schemas/Timestamp'
      - description: A plain date includes that day.
        in: query
        name: to
        schema:
          $ref: '#/components/schemas/Timestamp'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/GoalCost'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Break the spend down by goal
      tags:
      - Costs
      x-access: member
  /api/companies/{companyId}/costs/by-issue:
    get:
      operationId: listCostsByIssue
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: The default is all time.
        in: query
        name: from
        schema:
          $ref: '#/components/schemas/Timestamp'
      - description: A plain date includes that day.
        in: query
        name: to
        schema:
          $ref: '#/components/schemas/Timestamp'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/IssueCost'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Break the spend down by issue
      tags:
      - Costs
      x-access: member
  /api/companies/{companyId}/costs/by-model:
    get:
      operationId: listCostsByModel
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: The default is all time.
        in: query
        name: from
        schema:
          $ref: '#/components/schemas/Timestamp'
      - description: A plain date includes that day.
        in: query
        name: to
        schema:
          $ref: '#/components/schemas/Timestamp'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/ModelCost'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Break the spend down by model
      tags:
      - Costs
      x-access: member
  /api/companies/{companyId}/costs/by-project:
    get:
      operationId: listCostsByProject
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: The default is all time.
        in: query
        name: from
        schema:
          $ref: '#/components/schemas/Timestamp'
      - description: A plain date includes that day.
        in: query
        name: to
        schema:
          $ref: '#/components/schemas/Timestamp'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/ProjectCost'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Break the spend down by project
      tags:
      - Costs
      x-access: member
  /api/companies/{companyId}/costs/summary:
    get:
      operationId: getCostSummary
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: The default is all time.
        in: query
        name: from
        schema:
          $ref: '#/components/schemas/Timestamp'
      - description: A plain date includes that day.
        in: query
        name: to
        schema:
          $ref: '#/components/schemas/Timestamp'
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CostSummary'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get the total spend
      tags:
      - Costs
      x-access: member
  /api/companies/{companyId}/dashboard:
    get:
      operationId: getDashboard
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dashboard'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get a company's figures
      tags:
      - Companies
      x-access: member
  /api/companies/{companyId}/destinations:
    get:
      operationId: listDestinations
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Destination'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List where a company's notifications go; URLs and passwords are never shown
      tags:
      - Notifications
      x-access: board
    post:
      description: '`name` and `url` are required, and for email also `mailFrom` and `mailTo`. It gets what happens from now on.'
      operationId: createDestination
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/DestinationFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DestinationWithSecret'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DestinationWithSecret'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Add a destination for notifications
      tags:
      - Notifications
      x-access: board
  /api/companies/{companyId}/digest:
    get:
      operationId: getDigest
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: The default is a day ago.
        in: query
        name: since
        schema:
          $ref: '#/components/schemas/Timestamp'
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Digest'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Sum up what has happened since some time
      tags:
      - Companies
      x-access: member
  /api/companies/{companyId}/directory:
    get:
      operationId: getDirectory
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Directory'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get a company's agents and people, and the size of the caller's inbox
      tags:
      - People
      x-access: person
  /api/companies/{companyId}/events:
    get:
      description: An `activity` event has an Activity as its data and that row's `seq` as its id, with no gap and no repeat. A `run.output` event, `{runId, agentId, issueId, seq}`, says that a transcript has grown; it has no id.
      operationId: followEvents
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: Resumes after this `seq`. 0 replays the whole log.
        in: header
        name: Last-Event-ID
        schema:
          type: string
      - description: For a client that cannot set `Last-Event-ID`. The header wins.
        in: query
        name: lastEventId
        schema:
          format: int64
          type: integer
      responses:
        '200':
          content:
            text/event-stream:
              schema:
                type: string
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Follow a company's changes as server-sent events
      tags:
      - Activity
      x-access: member
  /api/companies/{companyId}/export:
    post:
      operationId: exportPackageByOlderPath
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ExportRequest'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ExportedPackage'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Export a company as a package, by Paperclip's older path
      tags:
      - Packages
      x-access: board
  /api/companies/{companyId}/export/fidelity:
    get:
      operationId: getExportFidelity
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ExportFidelity'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List what an export of everything would leave out
      tags:
      - Packages
      x-access: board
  /api/companies/{companyId}/exports:
    post:
      operationId: exportPackage
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ExportRequest'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ExportedPackage'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Export a company as a package, without its credentials
      tags:
      - Packages
      x-access: board
  /api/companies/{companyId}/exports/archive:
    post:
      operationId: exportArchive
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ExportRequest'
        required: true
      responses:
        '200':
          content:
            application/zip:
              schema:
                format: binary
                type: string
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Export a company as a package in a zip
      tags:
      - Packages
      x-access: board
  /api/companies/{companyId}/exports/preview:
    post:
      operationId: previewExport
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ExportRequest'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ExportedPackage'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Show the package that an export would give, without putting it on record
      tags:
      - Packages
      x-access: board
  /api/companies/{companyId}/goals:
    get:
      operationId: listGoals
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Goal'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List a company's goals
      tags:
      - Goals
      x-access: member
    post:
      operationId: createGoal
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/GoalFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Goal'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Goal'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Create a goal
      tags:
      - Goals
      x-access: member
  /api/companies/{companyId}/heartbeat-runs:
    get:
      operationId: listRuns
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - in: query
        name: agentId
        schema:
          $ref: '#/components/schemas/AgentId'
      - in: query
        name: issueId
        schema:
          $ref: '#/components/schemas/IssueId'
      - description: Statuses, with commas between them.
        in: query
        name: status
        schema:
          type: string
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Run'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List a company's runs and wakes, newest first
      tags:
      - Runs
      x-access: member
  /api/companies/{companyId}/imports/apply:
    post:
      operationId: importIntoCompany
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      - description: 'For a body that is an archive: the request, as JSON.'
        in: query
        name: meta
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ImportRequest'
          application/zip:
            schema:
              format: binary
              type: string
          multipart/form-data:
            schema:
              properties:
                meta:
                  type: string
                package:
                  format: binary
                  type: string
              required:
              - package
              type: object
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ImportResult'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Import a package into this company
      tags:
      - Packages
      x-access: board
  /api/companies/{companyId}/imports/preview:
    post:
      operationId: previewImportIntoCompany
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      - description: 'For a body that is an archive: the request, as JSON.'
        in: query
        name: meta
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ImportRequest'
          application/zip:
            schema:
              format: binary
              type: string
          multipart/form-data:
            schema:
              properties:
                meta:
                  type: string
                package:
                  format: binary
                  type: string
              required:
              - package
              type: object
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ImportPreview'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Preview an import into this company
      tags:
      - Packages
      x-access: board
  /api/companies/{companyId}/imports/start:
    post:
      operationId: startImported
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Started'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Start the agents and routines that imports have left paused
      tags:
      - Packages
      x-access: board
  /api/companies/{companyId}/inbox:
    get:
      operationId: listInbox
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: With `true`, only issues that have unread news.
        in: query
        name: unread
        schema:
          type: boolean
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/InboxEntry'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List the issues that have news for the caller, the latest first
      tags:
      - Inbox
      x-access: person
  /api/companies/{companyId}/inbox/read:
    post:
      operationId: markInboxRead
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Mark the caller's whole inbox read
      tags:
      - Inbox
      x-access: person
  /api/companies/{companyId}/inbox/settings:
    get:
      operationId: getInboxSettings
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InboxSettings'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get the kinds of news that the caller has muted
      tags:
      - Inbox
      x-access: person
    put:
      operationId: setInboxSettings
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/InboxSettings'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InboxSettings'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Set the kinds of news that the caller mutes
      tags:
      - Inbox
      x-access: person
  /api/companies/{companyId}/invitations:
    get:
      operationId: listInvitations
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Invitation'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List the invitations that can still be used
      tags:
      - People
      x-access: board
    post:
      operationId: createInvitation
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewInvitation'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/IssuedInvitation'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/IssuedInvitation'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Make a link with which one person can join, within 7 days
      tags:
      - People
      x-access: board
  /api/companies/{companyId}/issues:
    get:
      operationId: listIssues
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: An id, or `null` for issues that have none.
        in: query
        name: assigneeAgentId
        schema:
          type: string
      - in: query
        name: assigneeSquadId
        schema:
          $ref: '#/components/schemas/SquadId'
      - in: query
        name: assigneeUserId
        schema:
          $ref: '#/components/schemas/UserId'
      - in: query
        name: descendantOf
        schema:
          $ref: '#/components/schemas/IssueId'
      - in: query
        name: excludeRoutineExecutions
        schema:
          type: boolean
      - in: query
        name: goalId
        schema:
          $ref: '#/components/schemas/GoalId'
      - description: Every row has `blockedByIssueIds`, so this changes nothing.
        in: query
        name: includeBlockedBy
        schema:
          type: boolean
      - in: query
        name: includeHidden
        schema:
          type: boolean
      - description: Issues that routines made are listed unless this is `false`.
        in: query
        name: includeRoutineExecutions
        schema:
          type: boolean
      - in: query
        name: labelId
        schema:
          $ref: '#/components/schemas/LabelId'
      - in: query
        name: milestoneId
        schema:
          $ref: '#/components/schemas/MilestoneId'
      - in: query
        name: offset
        schema:
          $ref: '#/components/schemas/Offset'
      - in: query
        name: originId
        schema:
          $ref: '#/components/schemas/Name'
      - in: query
        name: originKind
        schema:
          $ref: '#/components/schemas/Name'
      - in: query
        name: originKindPrefix
        schema:
          $ref: '#/components/schemas/Name'
      - description: An id, or `null` for top-level issues.
        in: query
        name: parentId
        schema:
          type: string
      - description: Issues that this agent holds, created or commented on.
        in: query
        name: participantAgentId
        schema:
          $ref: '#/components/schemas/AgentId'
      - description: Priorities, with commas between them.
        in: query
        name: priority
        schema:
          type: string
      - in: query
        name: projectId
        schema:
          $ref: '#/components/schemas/ProjectId'
      - description: Words, or their beginnings, in the identifier, title, description or one comment.
        in: query
        name: q
        schema:
          $ref: '#/components/schemas/Keywords'
      - in: query
        name: sortDir
        schema:
          $ref: '#/components/schemas/Direction'
      - description: The default is by priority, then by latest change.
        in: query
        name: sortField
        schema:
          $ref: '#/components/schemas/SortField'
      - description: Statuses, with commas between them.
        in: query
        name: status
        schema:
          type: string
      - description: Issues that this person holds, created or commented on.
        in: query
        name: touchedByUserId
        schema:
          $ref: '#/components/schemas/UserId'
      - in: query
        name: updatedSince
        schema:
          $ref: '#/components/schemas/Timestamp'
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Issue'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List or search a company's issues
      tags:
      - Issues
      x-access: member
    post:
      operationId: createIssue
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/IssueFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Issue'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Issue'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Create an issue
      tags:
      - Issues
      x-access: member
  /api/companies/{companyId}/issues/{issueId}/attachments:
    post:
      operationId: addAttachment
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          multipart/form-data:
            schema:
              properties:
                file:
                  format: binary
                  type: string
              required:
              - file
              type: object
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Attachment'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Attachment'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Attach a file of up to 100 MiB to an issue
      tags:
      - Attachments
      x-access: member
  /api/companies/{companyId}/labels:
    get:
      operationId: listLabels
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Label'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List a company's labels
      tags:
      - Issues
      x-access: member
    post:
      operationId: createLabel
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewLabel'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Label'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Label'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Create a label
      tags:
      - Issues
      x-access: member
  /api/companies/{companyId}/leave:
    post:
      operationId: leaveCompany
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Leave a company
      tags:
      - People
      x-access: person
  /api/companies/{companyId}/live-runs:
    get:
      operationId: listLiveRuns
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Run'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List the runs that are queued or running
      tags:
      - Runs
      x-access: member
  /api/companies/{companyId}/members:
    get:
      operationId: listMembers
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Member'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List a company's people
      tags:
      - People
      x-access: member
  /api/companies/{companyId}/members/{userId}:
    delete:
      operationId: removeMember
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - in: path
        name: userId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Remove a person from a company, and take their open issues from them
      tags:
      - People
      x-access: board
    patch:
      description: Only an owner makes or changes an owner. A new viewer's open issues lose their assignee.
      operationId: updateMember
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - in: path
        name: userId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RoleChange'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Member'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Change a person's role
      tags:
      - People
      x-access: board
  /api/companies/{companyId}/merge-stats:
    get:
      operationId: getMergeStats
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - in: query
        name: projectId
        schema:
          $ref: '#/components/schemas/ProjectId'
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MergeStats'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get the success rate, retries and cost of landed work, by agent and by model
      tags:
      - Workspaces
      x-access: member
  /api/companies/{companyId}/merges:
    get:
      operationId: listMerges
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - in: query
        name: issueId
        schema:
          $ref: '#/components/schemas/IssueId'
      - in: query
        name: projectId
        schema:
          $ref: '#/components/schemas/ProjectId'
      - description: Statuses, with commas between them.
        in: query
        name: status
        schema:
          type: string
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Merge'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List a company's merges, newest first
      tags:
      - Workspaces
      x-access: member
  /api/companies/{companyId}/milestones:
    get:
      operationId: listCompanyMilestones
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Milestone'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List the milestones of all of a company's projects
      tags:
      - Projects
      x-access: member
  /api/companies/{companyId}/org:
    get:
      operationId: getOrgChart
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/OrgNode'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get the reporting lines
      tags:
      - Agents
      x-access: member
  /api/companies/{companyId}/plans:
    post:
      operationId: requestPlan
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewPlan'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PlanRequest'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PlanRequest'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Have a planner study a project and propose issues for a goal
      tags:
      - Plans and notes
      x-access: teammate
  /api/companies/{companyId}/plugin-streams:
    get:
      description: Each has `{pluginId, channel, type, event}` as its data, where `type` is `open`, `event` or `close`. None is kept.
      operationId: followPluginStreams
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            text/event-stream:
              schema:
                type: string
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Follow what a company's plugins stream, as server-sent events
      tags:
      - Plugins
      x-access: person
  /api/companies/{companyId}/plugin-tools:
    get:
      operationId: listPluginTools
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/PluginTool'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List the tools of a company's plugins
      tags:
      - Plugins
      x-access: member
  /api/companies/{companyId}/plugin-tools/execute:
    post:
      operationId: executePluginTool
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PluginToolCall'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PluginToolResult'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Call a plugin's tool
      tags:
      - Plugins
      x-access: member
  /api/companies/{companyId}/plugins:
    get:
      operationId: listCompanyPlugins
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/CompanyPlugin'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List the plugins that a company can use, and whether it has enabled each
      tags:
      - Plugins
      x-access: member
  /api/companies/{companyId}/plugins/{pluginId}/actions/{key}:
    post:
      operationId: performPluginAction
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - in: path
        name: pluginId
        required: true
        schema:
          type: string
      - in: path
        name: key
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PluginCall'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PluginData'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Have a plugin perform an action
      tags:
      - Plugins
      x-access: teammate
  /api/companies/{companyId}/plugins/{pluginId}/config:
    get:
      operationId: getPluginConfig
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - in: path
        name: pluginId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PluginConfig'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get a company's settings for a plugin
      tags:
      - Plugins
      x-access: board
    put:
      operationId: putPluginConfig
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - in: path
        name: pluginId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PluginConfig'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PluginConfig'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Replace a company's settings for a plugin
      tags:
      - Plugins
      x-access: board
  /api/companies/{companyId}/plugins/{pluginId}/config/test:
    post:
      operationId: testPluginConfig
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - in: path
        name: pluginId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PluginConfig'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PluginConfigVerdict'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Check settings against the schema, and ask the worker about them, without saving them
      tags:
      - Plugins
      x-access: board
  /api/companies/{companyId}/plugins/{pluginId}/data/{key}:
    post:
      description: A failure of the worker is a 502, with the protocol's name for it as the code.
      operationId: getPluginData
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - in: path
        name: pluginId
        required: true
        schema:
          type: string
      - in: path
        name: key
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PluginCall'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PluginData'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Ask a plugin for data
      tags:
      - Plugins
      x-access: person
  /api/companies/{companyId}/plugins/{pluginId}/disable:
    post:
      operationId: disableCompanyPlugin
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - in: path
        name: pluginId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CompanyPlugin'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Take a plugin from a company; its settings and its state stay
      tags:
      - Plugins
      x-access: board
  /api/companies/{companyId}/plugins/{pluginId}/enable:
    post:
      operationId: enableCompanyPlugin
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - in: path
        name: pluginId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PluginEnabling'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CompanyPlugin'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Let a plugin serve a company, from now on
      tags:
      - Plugins
      x-access: owner
  /api/companies/{companyId}/plugins/{pluginId}/ui:
    get:
      operationId: getPluginUi
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - in: path
        name: pluginId
        required: true
        schema:
          type: string
      - description: The release's, which lets a browser keep the file.
        in: query
        name: digest
        schema:
          type: string
      - description: Within the UI's folder. The default is `index.js`.
        in: query
        name: file
        schema:
          $ref: '#/components/schemas/Title'
      responses:
        '200':
          content:
            text/plain:
              schema:
                type: string
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get a file of a plugin's UI as plain text, for the dashboard to run in a sandboxed frame
      tags:
      - Plugins
      x-access: person
  /api/companies/{companyId}/projects:
    get:
      operationId: listProjects
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Project'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List a company's projects
      tags:
      - Projects
      x-access: member
    post:
      operationId: createProject
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ProjectFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Project'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Project'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Create a project
      tags:
      - Projects
      x-access: member
  /api/companies/{companyId}/provider-accounts:
    get:
      operationId: listProviderAccounts
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/ProviderAccount'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List a company's provider accounts; keys are never shown
      tags:
      - Provider accounts
      x-access: board
    post:
      description: It replaces any that the company has for that provider. Agents use it through the metering gateway.
      operationId: setProviderAccount
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ProviderAccountFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ProviderAccount'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Set the company's key for a provider
      tags:
      - Provider accounts
      x-access: board
  /api/companies/{companyId}/ready-issues:
    get:
      operationId: listReadyIssues
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Issue'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: 'List the 100 most urgent `todo` issues that nothing blocks: those with no assignee, and the calling agent''s'
      tags:
      - Issues
      x-access: member
  /api/companies/{companyId}/ready-issues/take:
    post:
      operationId: takeReadyIssue
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TakenIssue'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Check out the first of the ready issues
      tags:
      - Issues
      x-access: agent
  /api/companies/{companyId}/routine-proposals:
    post:
      operationId: proposeRoutine
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RoutineFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Approval'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Approval'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Ask the board to approve a new routine
      tags:
      - Routines
      x-access: member
  /api/companies/{companyId}/routines:
    get:
      operationId: listRoutines
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Routine'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List a company's routines
      tags:
      - Routines
      x-access: member
    post:
      description: An agent proposes one instead, at `/companies/{companyId}/routine-proposals`.
      operationId: createRoutine
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RoutineFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RoutineDetail'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RoutineDetail'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Create a routine
      tags:
      - Routines
      x-access: board
  /api/companies/{companyId}/runners:
    get:
      operationId: listRunners
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Runner'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List a company's runners
      tags:
      - Runners
      x-access: member
    post:
      operationId: createRunner
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RunnerFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InvitedRunner'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InvitedRunner'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Add a runner, and get the command that joins a machine as it
      tags:
      - Runners
      x-access: board
  /api/companies/{companyId}/search:
    get:
      operationId: searchIssues
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: The default is 20.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      - in: query
        name: offset
        schema:
          $ref: '#/components/schemas/Offset'
      - in: query
        name: q
        schema:
          $ref: '#/components/schemas/Keywords'
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SearchResults'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Search issues and their comments, best match first
      tags:
      - Issues
      x-access: member
  /api/companies/{companyId}/secrets:
    get:
      operationId: listSecrets
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Secret'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List a company's secrets; values are never shown
      tags:
      - Secrets
      x-access: board
    post:
      operationId: createSecret
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewSecret'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Secret'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Secret'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Store a secret
      tags:
      - Secrets
      x-access: board
  /api/companies/{companyId}/skill-imports:
    post:
      description: All are imported, or none. The files stay as they are until a refresh.
      operationId: importSkills
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SkillImport'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/ImportedSkill'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Import every skill in a folder on the server, or in a git repository
      tags:
      - Skills
      x-access: board
  /api/companies/{companyId}/skill-imports/archive:
    post:
      operationId: importSkillArchive
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: Only the skills in this folder of the archive.
        in: query
        name: path
        schema:
          type: string
      - description: Overwrites skills of the same names whose files differ.
        in: query
        name: replace
        schema:
          type: boolean
      requestBody:
        content:
          application/octet-stream:
            schema:
              format: binary
              type: string
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/ImportedSkill'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Import every skill in a zip or tar.gz of up to 32 MiB, sent as the body
      tags:
      - Skills
      x-access: board
  /api/companies/{companyId}/skills:
    get:
      operationId: listSkills
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Skill'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List a company's skills, with the bundled ones first
      tags:
      - Skills
      x-access: member
    post:
      operationId: createSkill
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SkillFiles'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Skill'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Skill'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Write a skill
      tags:
      - Skills
      x-access: board
  /api/companies/{companyId}/skills/{key}:
    delete:
      operationId: deleteSkill
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - in: path
        name: key
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Delete a skill, and take it from every agent
      tags:
      - Skills
      x-access: board
    get:
      operationId: getSkill
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - in: path
        name: key
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Skill'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get a skill by its name
      tags:
      - Skills
      x-access: member
    patch:
      operationId: updateSkill
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - in: path
        name: key
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SkillFiles'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Skill'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Write or remove some of a skill's files
      tags:
      - Skills
      x-access: board
  /api/companies/{companyId}/skills/{key}/file:
    get:
      description: An agent may read the bundled skills and those that it has.
      operationId: getSkillFile
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - in: path
        name: key
        required: true
        schema:
          type: string
      - description: The default is `SKILL.md`.
        in: query
        name: path
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SkillFile'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Read one of a skill's files
      tags:
      - Skills
      x-access: member
  /api/companies/{companyId}/skills/{key}/refresh:
    post:
      operationId: refreshSkill
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - in: path
        name: key
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SkillRefresh'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ImportedSkill'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Read a skill again from its folder or repository
      tags:
      - Skills
      x-access: board
  /api/companies/{companyId}/snapshots:
    post:
      operationId: exportSnapshot
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/gzip:
              schema:
                format: binary
                type: string
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Download a whole company as one archive, without its secrets
      tags:
      - Snapshots and backups
      x-access: instance
  /api/companies/{companyId}/squads:
    get:
      operationId: listSquads
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Squad'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List a company's squads
      tags:
      - Squads
      x-access: member
    post:
      operationId: createSquad
      parameters:
      - in: path
        name: companyId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SquadFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Squad'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Squad'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Create a squad
      tags:
      - Squads
      x-access: board
  /api/demo:
    post:
      description: While there is one that is not archived, the reply is that one, with status 200.
      operationId: createDemo
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Company'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Company'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Create the demo company, whose agents are scripted and need no model
      tags:
      - Companies
      x-access: instance
  /api/destinations/{destinationId}:
    delete:
      operationId: deleteDestination
      parameters:
      - in: path
        name: destinationId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Delete a destination, with its history and the messages that wait
      tags:
      - Notifications
      x-access: board
    get:
      operationId: getDestination
      parameters:
      - in: path
        name: destinationId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Destination'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Read a destination
      tags:
      - Notifications
      x-access: board
    patch:
      operationId: updateDestination
      parameters:
      - in: path
        name: destinationId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/DestinationFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Destination'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Change a destination; the messages that wait are kept
      tags:
      - Notifications
      x-access: board
  /api/destinations/{destinationId}/deliveries:
    get:
      operationId: listDeliveries
      parameters:
      - in: path
        name: destinationId
        required: true
        schema:
          type: string
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Delivery'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List a destination's latest 200 messages, newest first
      tags:
      - Notifications
      x-access: board
  /api/destinations/{destinationId}/pause:
    post:
      operationId: pauseDestination
      parameters:
      - in: path
        name: destinationId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Destination'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Hold a destination's messages back
      tags:
      - Notifications
      x-access: board
  /api/destinations/{destinationId}/resume:
    post:
      operationId: resumeDestination
      parameters:
      - in: path
        name: destinationId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Destination'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Send the messages that wait, without waiting for the next retry
      tags:
      - Notifications
      x-access: board
  /api/destinations/{destinationId}/rotate-secret:
    post:
      operationId: rotateDestinationSecret
      parameters:
      - in: path
        name: destinationId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DestinationWithSecret'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Give a webhook a new signing secret; the old one also signs for 24 hours
      tags:
      - Notifications
      x-access: board
  /api/destinations/{destinationId}/skip:
    post:
      operationId: skipDeliveries
      parameters:
      - in: path
        name: destinationId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Skipping'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Destination'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Give up the message that is being retried, or all that wait
      tags:
      - Notifications
      x-access: board
  /api/destinations/{destinationId}/test:
    post:
      operationId: testDestination
      parameters:
      - in: path
        name: destinationId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Delivery'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Send a test message now, and tell how it went
      tags:
      - Notifications
      x-access: board
  /api/goals/{goalId}:
    delete:
      operationId: deleteGoal
      parameters:
      - in: path
        name: goalId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GoalRecord'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Delete a goal that nothing traces to
      tags:
      - Goals
      x-access: board
    get:
      operationId: getGoal
      parameters:
      - in: path
        name: goalId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Goal'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get a goal
      tags:
      - Goals
      x-access: member
    patch:
      operationId: updateGoal
      parameters:
      - in: path
        name: goalId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/GoalFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Goal'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Change a goal
      tags:
      - Goals
      x-access: member
  /api/health:
    get:
      operationId: getHealth
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      security: []
      summary: Say that the server answers, with its version
      tags:
      - Server
      x-access: open
  /api/health/live:
    get:
      description: It is a 503 only if a restart would help. Losing the database is no reason.
      operationId: getLiveness
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      security: []
      summary: Say whether this server should be left running
      tags:
      - Server
      x-access: open
  /api/health/ready:
    get:
      description: It is a 503 while the server drains, or is without its database.
      operationId: getReadiness
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      security: []
      summary: Say whether this server should be sent requests
      tags:
      - Server
      x-access: open
  /api/heartbeat-runs/{runId}:
    get:
      description: An agent sees the output of its own runs only.
      operationId: getRun
      parameters:
      - in: path
        name: runId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RunDetail'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get a run
      tags:
      - Runs
      x-access: member
  /api/heartbeat-runs/{runId}/cancel:
    post:
      operationId: cancelRun
      parameters:
      - in: path
        name: runId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Cancel a run or a wake
      tags:
      - Runs
      x-access: teammate
  /api/heartbeat-runs/{runId}/events:
    get:
      operationId: listRunEvents
      parameters:
      - in: path
        name: runId
        required: true
        schema:
          type: string
      - in: query
        name: afterSeq
        schema:
          $ref: '#/components/schemas/Offset'
      - description: The default is 200. A page also ends at 4 MiB.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/TranscriptEvent'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Read a run's typed transcript
      tags:
      - Runs
      x-access: member
  /api/heartbeat-runs/{runId}/finish:
    post:
      operationId: finishRun
      parameters:
      - in: path
        name: runId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Callback'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: End a webhook's run that answered 202 `running`
      tags:
      - Runs
      x-access: agent
  /api/heartbeat-runs/{runId}/log:
    get:
      operationId: getRunLog
      parameters:
      - in: path
        name: runId
        required: true
        schema:
          type: string
      - description: The default is 256 KiB, and the most 4 MiB. Lines are never cut.
        in: query
        name: limitBytes
        schema:
          $ref: '#/components/schemas/Offset'
      - in: query
        name: offset
        schema:
          $ref: '#/components/schemas/Offset'
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RunLog'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Read a run's output as JSON lines of `{ts, stream, chunk}`
      tags:
      - Runs
      x-access: member
  /api/heartbeat-runs/{runId}/retry:
    post:
      operationId: retryRun
      parameters:
      - in: path
        name: runId
        required: true
        schema:
          type: string
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Run an ended run again, for the same causes
      tags:
      - Runs
      x-access: teammate
  /api/instance/activity:
    get:
      operationId: listInstanceActivity
      parameters:
      - description: Actions, with commas between them.
        in: query
        name: action
        schema:
          type: string
      - in: query
        name: actorType
        schema:
          $ref: '#/components/schemas/ActorType'
      - description: What this agent did, and what happened to it and its runs.
        in: query
        name: agentId
        schema:
          $ref: '#/components/schemas/AgentId'
      - in: query
        name: entityId
        schema:
          format: uuid
          type: string
      - in: query
        name: entityType
        schema:
          $ref: '#/components/schemas/EntityType'
      - description: The issue, with its comments, documents, runs and costs.
        in: query
        name: issueId
        schema:
          $ref: '#/components/schemas/IssueId'
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Activity'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List the changes that belong to no company, such as sign-ins and board tokens
      tags:
      - Activity
      x-access: instance
  /api/instance/audit/verification:
    get:
      operationId: verifyInstanceLog
      parameters:
      - description: The `head` of an earlier check. It shows a log that was cut short, or rewritten with new hashes.
        in: query
        name: head
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Verification'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Check the hash chain of the instance's own log
      tags:
      - Audit
      x-access: instance
  /api/invitations/{invitationId}:
    delete:
      operationId: revokeInvitation
      parameters:
      - in: path
        name: invitationId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Revoke an invitation
      tags:
      - People
      x-access: board
  /api/issues/{issueId}:
    delete:
      operationId: deleteIssue
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Issue'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Delete an issue that has no sub-issues
      tags:
      - Issues
      x-access: board
    get:
      operationId: getIssue
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      - description: Rebuilds the record's own fields at that time from the activity log, in place of the usual reply.
        in: query
        name: asOf
        schema:
          $ref: '#/components/schemas/Timestamp'
      responses:
        '200':
          content:
            application/json:
              schema:
                anyOf:
                - $ref: '#/components/schemas/IssueDetail'
                - $ref: '#/components/schemas/PastState'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get an issue by its id or identifier
      tags:
      - Issues
      x-access: member
    patch:
      operationId: updateIssue
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/IssueFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/UpdatedIssue'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Change an issue, with a comment if you like
      tags:
      - Issues
      x-access: member
  /api/issues/{issueId}/active-run:
    get:
      operationId: getActiveRun
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ActiveRun'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get an issue's live run, or `null`
      tags:
      - Runs
      x-access: member
  /api/issues/{issueId}/activity:
    get:
      operationId: listIssueActivity
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Activity'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List what happened to an issue, newest first
      tags:
      - Activity
      x-access: member
  /api/issues/{issueId}/admin/force-release:
    post:
      operationId: forceReleaseIssue
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      - in: query
        name: clearAssignee
        schema:
          type: boolean
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ForceReleased'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Free an issue's lock, and stop the run that held it
      tags:
      - Issues
      x-access: board
  /api/issues/{issueId}/approvals:
    get:
      operationId: listIssueApprovals
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Approval'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List the approvals that an issue is linked to
      tags:
      - Approvals
      x-access: member
    post:
      operationId: linkApproval
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ApprovalLink'
        required: true
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Approvals'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Make an issue wait for an approval
      tags:
      - Approvals
      x-access: member
  /api/issues/{issueId}/approvals/{approvalId}:
    delete:
      operationId: unlinkApproval
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      - in: path
        name: approvalId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Unlink an issue from an approval
      tags:
      - Approvals
      x-access: member
  /api/issues/{issueId}/attachments:
    get:
      operationId: listAttachments
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Attachment'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List an issue's attachments
      tags:
      - Attachments
      x-access: member
  /api/issues/{issueId}/changes:
    get:
      operationId: getIssueChanges
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Changes'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get an issue's commits, changed files and merges
      tags:
      - Workspaces
      x-access: member
  /api/issues/{issueId}/checkout:
    post:
      operationId: checkOutIssue
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Checkout'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Issue'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Take an issue; of several callers, exactly one gets it
      tags:
      - Issues
      x-access: member
  /api/issues/{issueId}/children:
    post:
      operationId: createSubIssue
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/IssueFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Issue'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Issue'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Create a sub-issue
      tags:
      - Issues
      x-access: member
  /api/issues/{issueId}/comments:
    get:
      operationId: listComments
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      - description: Continues after this comment, in the chosen order.
        in: query
        name: after
        schema:
          $ref: '#/components/schemas/CommentId'
      - description: The default is `desc`, newest first.
        in: query
        name: order
        schema:
          $ref: '#/components/schemas/Direction'
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Comment'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List an issue's comments
      tags:
      - Comments
      x-access: member
    post:
      operationId: addComment
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewComment'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Comment'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Comment'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Comment on an issue, which wakes its assignee and those mentioned
      tags:
      - Comments
      x-access: member
  /api/issues/{issueId}/comments/{commentId}:
    get:
      operationId: getComment
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      - in: path
        name: commentId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Comment'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get a comment
      tags:
      - Comments
      x-access: member
  /api/issues/{issueId}/costs:
    get:
      operationId: getIssueCosts
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/IssueSpend'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get what an issue has cost, alone and with its sub-issues
      tags:
      - Costs
      x-access: member
  /api/issues/{issueId}/diff:
    get:
      operationId: getIssueDiff
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Diff'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get an issue's diff
      tags:
      - Workspaces
      x-access: member
  /api/issues/{issueId}/documents:
    get:
      operationId: listDocuments
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Document'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List an issue's documents
      tags:
      - Documents
      x-access: member
  /api/issues/{issueId}/documents/{key}:
    delete:
      operationId: deleteDocument
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      - in: path
        name: key
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Delete a document with its revisions
      tags:
      - Documents
      x-access: board
    get:
      operationId: getDocument
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      - in: path
        name: key
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Document'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get a document
      tags:
      - Documents
      x-access: member
    put:
      operationId: putDocument
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      - in: path
        name: key
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/DocumentDraft'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Document'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Document'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Create a document, or add a revision to it
      tags:
      - Documents
      x-access: member
  /api/issues/{issueId}/documents/{key}/revisions:
    get:
      operationId: listRevisions
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      - in: path
        name: key
        required: true
        schema:
          type: string
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Revision'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List a document's revisions, newest first
      tags:
      - Documents
      x-access: member
  /api/issues/{issueId}/documents/{key}/revisions/{revisionId}/restore:
    post:
      operationId: restoreRevision
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      - in: path
        name: key
        required: true
        schema:
          type: string
      - in: path
        name: revisionId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Document'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Bring an old revision back, as a new one
      tags:
      - Documents
      x-access: member
  /api/issues/{issueId}/heartbeat-context:
    get:
      operationId: getHeartbeatContext
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      - description: The comment that caused the wake, to be included.
        in: query
        name: wakeCommentId
        schema:
          $ref: '#/components/schemas/CommentId'
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HeartbeatContext'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get all that is needed to start on an issue
      tags:
      - Issues
      x-access: member
  /api/issues/{issueId}/interactions:
    get:
      operationId: listQuestions
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Interaction'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List an issue's questions, oldest first
      tags:
      - Questions
      x-access: member
    post:
      description: 'End your run after asking: the answer wakes you.'
      operationId: askQuestion
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewInteraction'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Interaction'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Interaction'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Ask for a confirmation, a choice or an answer, or suggest tasks
      tags:
      - Questions
      x-access: member
  /api/issues/{issueId}/interactions/{interactionId}:
    get:
      operationId: getQuestion
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      - in: path
        name: interactionId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Interaction'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get a question
      tags:
      - Questions
      x-access: member
  /api/issues/{issueId}/interactions/{interactionId}/accept:
    post:
      operationId: acceptQuestion
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      - in: path
        name: interactionId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Acceptance'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Interaction'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Confirm, or accept suggested tasks
      tags:
      - Questions
      x-access: member
  /api/issues/{issueId}/interactions/{interactionId}/cancel:
    post:
      operationId: cancelQuestion
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      - in: path
        name: interactionId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Refusal'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Interaction'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Dismiss a question, or withdraw your own
      tags:
      - Questions
      x-access: member
  /api/issues/{issueId}/interactions/{interactionId}/reject:
    post:
      operationId: rejectQuestion
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      - in: path
        name: interactionId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Refusal'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Interaction'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Decline a confirmation or suggested tasks
      tags:
      - Questions
      x-access: member
  /api/issues/{issueId}/interactions/{interactionId}/respond:
    post:
      operationId: answerQuestion
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      - in: path
        name: interactionId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Response'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Interaction'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Answer an `ask_user_questions`
      tags:
      - Questions
      x-access: member
  /api/issues/{issueId}/notes:
    get:
      operationId: listIssueNotes
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/ProjectNote'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List the notes that a run on an issue is told, the most relevant first
      tags:
      - Plans and notes
      x-access: member
  /api/issues/{issueId}/overview:
    get:
      operationId: getIssueOverview
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/IssueOverview'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get an issue's sub-issues, attachments, approvals, cost and blocker graph
      tags:
      - Issues
      x-access: member
  /api/issues/{issueId}/read:
    delete:
      operationId: markIssueUnread
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Mark an issue unread
      tags:
      - Inbox
      x-access: person
    post:
      operationId: markIssueRead
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Mark an issue read
      tags:
      - Inbox
      x-access: person
  /api/issues/{issueId}/release:
    post:
      operationId: releaseIssue
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Issue'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: 'Give an issue up: back to `todo`, with no assignee'
      tags:
      - Issues
      x-access: member
  /api/issues/{issueId}/review:
    post:
      description: For its reviewers, and for the board in their stead. Nobody reviews their own work.
      operationId: reviewIssue
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Verdict'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Issue'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Approve an issue that is in review, or send it back to its last author
      tags:
      - Issues
      x-access: member
  /api/issues/{issueId}/runs:
    get:
      operationId: listIssueRuns
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/IssueRun'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List an issue's runs, newest first
      tags:
      - Runs
      x-access: member
  /api/issues/{issueId}/subscription:
    get:
      operationId: getSubscription
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Subscription'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Say whether the caller follows an issue
      tags:
      - Inbox
      x-access: person
    put:
      operationId: setSubscription
      parameters:
      - in: path
        name: issueId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SubscriptionChange'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Subscription'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Follow or mute an issue
      tags:
      - Inbox
      x-access: person
  /api/labels/{labelId}:
    delete:
      operationId: deleteLabel
      parameters:
      - in: path
        name: labelId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Label'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Delete a label, and take it off every issue
      tags:
      - Issues
      x-access: board
  /api/merges/{mergeId}:
    get:
      operationId: getMerge
      parameters:
      - in: path
        name: mergeId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MergeDetail'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get a merge, with its check's output
      tags:
      - Workspaces
      x-access: member
  /api/merges/{mergeId}/retry:
    post:
      operationId: retryMerge
      parameters:
      - in: path
        name: mergeId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Merge'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Try a postponed merge now
      tags:
      - Workspaces
      x-access: board
  /api/merges/{mergeId}/skip:
    post:
      operationId: skipMerge
      parameters:
      - in: path
        name: mergeId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Merge'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Close a merge's issue as done, without checking or landing its work
      tags:
      - Workspaces
      x-access: board
  /api/metrics:
    get:
      operationId: getMetrics
      responses:
        '200':
          content:
            application/openmetrics-text:
              schema:
                type: string
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get this server's figures, for Prometheus
      tags:
      - Server
      x-access: instance
  /api/milestones/{milestoneId}:
    delete:
      operationId: deleteMilestone
      parameters:
      - in: path
        name: milestoneId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MilestoneRecord'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Delete a milestone that has no issues
      tags:
      - Projects
      x-access: board
    get:
      operationId: getMilestone
      parameters:
      - in: path
        name: milestoneId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Milestone'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get a milestone
      tags:
      - Projects
      x-access: member
    patch:
      operationId: updateMilestone
      parameters:
      - in: path
        name: milestoneId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MilestoneFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Milestone'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Change a milestone
      tags:
      - Projects
      x-access: member
  /api/notes/{noteId}:
    delete:
      operationId: deleteNote
      parameters:
      - in: path
        name: noteId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ProjectNote'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Delete a note
      tags:
      - Plans and notes
      x-access: board
    get:
      operationId: getNote
      parameters:
      - in: path
        name: noteId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ProjectNote'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get a note
      tags:
      - Plans and notes
      x-access: member
    patch:
      operationId: updateNote
      parameters:
      - in: path
        name: noteId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NoteFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ProjectNote'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Change a note
      tags:
      - Plans and notes
      x-access: board
  /api/notification-events:
    get:
      operationId: listNotificationEvents
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Action'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List the events that a destination can choose
      tags:
      - Notifications
      x-access: board
  /api/openapi.json:
    get:
      operationId: getOpenapi
      responses:
        '200':
          content:
            application/json:
              schema:
                additionalProperties: true
                type: object
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      security: []
      summary: Get this description of the API
      tags:
      - Server
      x-access: open
  /api/password-resets:
    post:
      operationId: resetPassword
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PasswordReset'
        required: true
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SignInLink'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Drop someone's password and sessions, and get a link with which they set a new one
      tags:
      - Account
      x-access: instance
  /api/plugins:
    get:
      operationId: listPlugins
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Plugin'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List the server's plugins
      tags:
      - Plugins
      x-access: instance
  /api/plugins/install:
    post:
      description: No install script runs, and the plugin does not until its capabilities are accepted.
      operationId: installPlugin
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PluginSource'
        required: true
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Plugin'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Install a plugin from npm, or from a folder or a tarball on the server
      tags:
      - Plugins
      x-access: instance
  /api/plugins/{pluginId}:
    delete:
      operationId: uninstallPlugin
      parameters:
      - in: path
        name: pluginId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Uninstall a plugin, with its settings, state and logs in every company
      tags:
      - Plugins
      x-access: instance
    get:
      operationId: getPlugin
      parameters:
      - in: path
        name: pluginId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Plugin'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get a plugin, by its id or its key
      tags:
      - Plugins
      x-access: instance
  /api/plugins/{pluginId}/accept:
    post:
      operationId: acceptPlugin
      parameters:
      - in: path
        name: pluginId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PluginAcceptance'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Plugin'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Accept the capabilities of a new plugin, or of its upgrade
      tags:
      - Plugins
      x-access: instance
  /api/plugins/{pluginId}/disable:
    post:
      operationId: disablePlugin
      parameters:
      - in: path
        name: pluginId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Plugin'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Stop a plugin for every company
      tags:
      - Plugins
      x-access: instance
  /api/plugins/{pluginId}/enable:
    post:
      operationId: enablePlugin
      parameters:
      - in: path
        name: pluginId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Plugin'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Let a disabled plugin run again, with the events that it has missed
      tags:
      - Plugins
      x-access: instance
  /api/plugins/{pluginId}/health:
    get:
      operationId: getPluginHealth
      parameters:
      - in: path
        name: pluginId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PluginHealth'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get how a plugin's worker is doing on this server
      tags:
      - Plugins
      x-access: instance
  /api/plugins/{pluginId}/jobs:
    get:
      operationId: listPluginJobs
      parameters:
      - in: path
        name: pluginId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/PluginJob'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List a plugin's jobs
      tags:
      - Plugins
      x-access: instance
  /api/plugins/{pluginId}/jobs/{jobKey}/runs:
    get:
      operationId: listPluginJobRuns
      parameters:
      - in: path
        name: pluginId
        required: true
        schema:
          type: string
      - in: path
        name: jobKey
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/PluginJobRun'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List a job's latest 50 runs, newest first
      tags:
      - Plugins
      x-access: instance
  /api/plugins/{pluginId}/jobs/{jobKey}/trigger:
    post:
      operationId: triggerPluginJob
      parameters:
      - in: path
        name: pluginId
        required: true
        schema:
          type: string
      - in: path
        name: jobKey
        required: true
        schema:
          type: string
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PluginJobRun'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Run a job now
      tags:
      - Plugins
      x-access: instance
  /api/plugins/{pluginId}/logs:
    get:
      operationId: listPluginLogs
      parameters:
      - in: path
        name: pluginId
        required: true
        schema:
          type: string
      - description: This level and those above it.
        in: query
        name: level
        schema:
          $ref: '#/components/schemas/PluginLogLevel'
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/PluginLog'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List a plugin's log, newest first
      tags:
      - Plugins
      x-access: instance
  /api/plugins/{pluginId}/restart:
    post:
      operationId: restartPlugin
      parameters:
      - in: path
        name: pluginId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Plugin'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Start a plugin's worker again now
      tags:
      - Plugins
      x-access: instance
  /api/plugins/{pluginId}/upgrade:
    delete:
      operationId: declinePluginUpgrade
      parameters:
      - in: path
        name: pluginId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Plugin'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Decline the upgrade that waits
      tags:
      - Plugins
      x-access: instance
    post:
      description: A version that wants more capabilities waits to be accepted, and the old one runs on.
      operationId: upgradePlugin
      parameters:
      - in: path
        name: pluginId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PluginSource'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Plugin'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Fetch a plugin again
      tags:
      - Plugins
      x-access: instance
  /api/plugins/{pluginId}/webhooks/{endpointKey}:
    post:
      operationId: deliverPluginWebhook
      parameters:
      - in: path
        name: pluginId
        required: true
        schema:
          type: string
      - in: path
        name: endpointKey
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema: {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PluginDelivery'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      security: []
      summary: Hand a webhook's delivery to a plugin, which checks the signature itself
      tags:
      - Plugins
      x-access: open
  /api/prices:
    get:
      operationId: getPrices
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PriceTable'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get the prices by which tokens are costed
      tags:
      - Server
      x-access: member
  /api/projects/{projectId}:
    delete:
      operationId: deleteProject
      parameters:
      - in: path
        name: projectId
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Project'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Delete a project that has no issues
      tags:
      - Projects
      x-access: board
    get:
      operationId: getProject
      parameters:
      - in: path
        name: projectId
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Project'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get a project by its id or `urlKey`
      tags:
      - Projects
      x-access: member
    patch:
      operationId: updateProject
      parameters:
      - in: path
        name: projectId
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ProjectFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Project'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Change a project
      tags:
      - Projects
      x-access: member
  /api/projects/{projectId}/merge-queue:
    get:
      operationId: listMergeQueue
      parameters:
      - in: path
        name: projectId
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Merge'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List a project's unfinished merges, in the order in which they are taken
      tags:
      - Workspaces
      x-access: member
  /api/projects/{projectId}/milestones:
    get:
      operationId: listMilestones
      parameters:
      - in: path
        name: projectId
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Milestone'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List a project's milestones
      tags:
      - Projects
      x-access: member
    post:
      operationId: createMilestone
      parameters:
      - in: path
        name: projectId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MilestoneFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Milestone'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Milestone'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Create a milestone
      tags:
      - Projects
      x-access: member
  /api/projects/{projectId}/notes:
    get:
      operationId: listNotes
      parameters:
      - in: path
        name: projectId
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/ProjectNote'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List a project's notes, newest first
      tags:
      - Plans and notes
      x-access: member
    post:
      description: If the project has a note that says the same, that one is returned.
      operationId: addNote
      parameters:
      - in: path
        name: projectId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewNote'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ProjectNote'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ProjectNote'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Record a discovery or a trap for later work on a project
      tags:
      - Plans and notes
      x-access: member
  /api/projects/{projectId}/ready-queue:
    get:
      operationId: listReadyQueue
      parameters:
      - in: path
        name: projectId
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Issue'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List the first 500 issues that a project's workers can pull, the next one first
      tags:
      - Plans and notes
      x-access: member
  /api/projects/{projectId}/workspaces:
    get:
      operationId: listWorkspaces
      parameters:
      - in: path
        name: projectId
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Workspace'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List a project's workspaces, of which it has at most one
      tags:
      - Workspaces
      x-access: member
    post:
      operationId: createWorkspace
      parameters:
      - in: path
        name: projectId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/WorkspaceFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Workspace'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Workspace'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Give a project its repository, set-up and check
      tags:
      - Workspaces
      x-access: board
  /api/projects/{projectId}/workspaces/{workspaceId}:
    delete:
      operationId: deleteWorkspace
      parameters:
      - in: path
        name: projectId
        required: true
        schema:
          type: string
      - in: path
        name: workspaceId
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Workspace'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Delete a project's workspace, and leave its working trees
      tags:
      - Workspaces
      x-access: board
    patch:
      operationId: updateWorkspace
      parameters:
      - in: path
        name: projectId
        required: true
        schema:
          type: string
      - in: path
        name: workspaceId
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/WorkspaceFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Workspace'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Change a project's workspace
      tags:
      - Workspaces
      x-access: board
  /api/provider-accounts/{providerAccountId}:
    delete:
      operationId: deleteProviderAccount
      parameters:
      - in: path
        name: providerAccountId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Remove a provider account
      tags:
      - Provider accounts
      x-access: board
  /api/routine-runs/{routineRunId}:
    get:
      operationId: getRoutineRun
      parameters:
      - in: path
        name: routineRunId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RoutineRunDetail'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get one firing with its payload
      tags:
      - Routines
      x-access: member
  /api/routine-triggers/public/{triggerId}/fire:
    post:
      description: 'It must prove the webhook''s secret in the way that its `signingMode` names. A delivery that came before fires nothing, and gets status 200 with `deduplicated: true`.'
      operationId: fireWebhook
      parameters:
      - in: path
        name: triggerId
        required: true
        schema:
          type: string
      - description: The secret, for the signing mode `none`.
        in: query
        name: token
        schema:
          type: string
      - description: A delivery with a key that came before fires nothing.
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema: {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RoutineRun'
          description: Success
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RoutineRun'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      security: []
      summary: Deliver up to 256 KiB of JSON to a routine's webhook
      tags:
      - Routines
      x-access: open
  /api/routine-triggers/{triggerId}:
    delete:
      operationId: deleteTrigger
      parameters:
      - in: path
        name: triggerId
        required: true
        schema:
          type: string
      responses:
        '204':
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Delete a trigger
      tags:
      - Routines
      x-access: board
    patch:
      operationId: updateTrigger
      parameters:
      - in: path
        name: triggerId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TriggerFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RoutineTrigger'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Change, enable or disable a trigger
      tags:
      - Routines
      x-access: board
  /api/routine-triggers/{triggerId}/rotate-secret:
    post:
      operationId: rotateTriggerSecret
      parameters:
      - in: path
        name: triggerId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TriggerWithSecret'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Give a webhook a new secret; the old one stops working
      tags:
      - Routines
      x-access: board
  /api/routines/{routineId}:
    delete:
      operationId: deleteRoutine
      parameters:
      - in: path
        name: routineId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RoutineRecord'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Delete a routine with its triggers and history
      tags:
      - Routines
      x-access: board
    get:
      operationId: getRoutine
      parameters:
      - in: path
        name: routineId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RoutineDetail'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get a routine with its triggers and latest runs
      tags:
      - Routines
      x-access: member
    patch:
      operationId: updateRoutine
      parameters:
      - in: path
        name: routineId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RoutineFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RoutineDetail'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Change, pause, resume or archive a routine
      tags:
      - Routines
      x-access: board
  /api/routines/{routineId}/proposals:
    post:
      operationId: proposeRoutineChange
      parameters:
      - in: path
        name: routineId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RoutineFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Approval'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Approval'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Ask the board to approve a change to a routine
      tags:
      - Routines
      x-access: member
  /api/routines/{routineId}/run:
    post:
      operationId: runRoutine
      parameters:
      - in: path
        name: routineId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RoutineRunRequest'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RoutineRun'
          description: Success
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RoutineRun'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Fire a routine now
      tags:
      - Routines
      x-access: board
  /api/routines/{routineId}/runs:
    get:
      operationId: listRoutineRuns
      parameters:
      - in: path
        name: routineId
        required: true
        schema:
          type: string
      - in: query
        name: status
        schema:
          $ref: '#/components/schemas/RoutineRunStatus'
      - description: From the `Link` header of the page before.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
        in: query
        name: limit
        schema:
          $ref: '#/components/schemas/Limit'
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/RoutineRun'
                type: array
          description: Success
          headers:
            Link:
              description: The next page, if there is one.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List a routine's firings and skipped slots, newest first
      tags:
      - Routines
      x-access: member
  /api/routines/{routineId}/triggers:
    post:
      operationId: createTrigger
      parameters:
      - in: path
        name: routineId
        required: true
        schema:
          type: string
      - description: 'A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. The body''s `idempotencyKey` does the same.'
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TriggerFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TriggerWithSecret'
          description: Success
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TriggerWithSecret'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Add a schedule, a webhook or an API trigger to a routine
      tags:
      - Routines
      x-access: board
  /api/runner/hello:
    post:
      operationId: greetAsRunner
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RunnerHello'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RunnerWelcome'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Begin a session, or bring the runner's offer up to date
      tags:
      - Runner protocol
      x-access: runner
  /api/runner/join:
    post:
      operationId: joinAsRunner
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RunnerJoin'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Trade a join token for the runner's own
      tags:
      - Runner protocol
      x-access: runner
  /api/runner/leave:
    post:
      operationId: leaveAsRunner
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RunnerLeave'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: End the session
      tags:
      - Runner protocol
      x-access: runner
  /api/runner/poll:
    post:
      description: It is also the runner's sign of life, which renews its leases.
      operationId: pollAsRunner
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RunnerPoll'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RunnerOrders'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Wait for runs to start or to stop
      tags:
      - Runner protocol
      x-access: runner
  /api/runner/runs/{runId}/claim:
    post:
      operationId: claimAsRunner
      parameters:
      - in: path
        name: runId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RunnerClaim'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RunnerAssignment'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get all that a run needs, with its token and secrets
      tags:
      - Runner protocol
      x-access: runner
  /api/runner/runs/{runId}/commits:
    post:
      operationId: fetchAsRunner
      parameters:
      - in: path
        name: runId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RunnerCommits'
        required: true
      responses:
        '200':
          content:
            application/x-git-packed-objects:
              schema:
                format: binary
                type: string
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get commits of a run's repository, as a git pack
      tags:
      - Runner protocol
      x-access: runner
  /api/runner/runs/{runId}/messages:
    post:
      operationId: reportAsRunner
      parameters:
      - in: path
        name: runId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RunnerBatch'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Add to a run's transcript and usage
      tags:
      - Runner protocol
      x-access: runner
  /api/runner/runs/{runId}/result:
    post:
      operationId: finishAsRunner
      parameters:
      - in: path
        name: runId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RunnerResult'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Deliver a run's result
      tags:
      - Runner protocol
      x-access: runner
  /api/runner/runs/{runId}/skills/{key}:
    get:
      operationId: getSkillAsRunner
      parameters:
      - in: path
        name: runId
        required: true
        schema:
          type: string
      - in: path
        name: key
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RunnerSkill'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get the files of one of a run's skills
      tags:
      - Runner protocol
      x-access: runner
  /api/runner/runs/{runId}/work:
    post:
      operationId: deliverAsRunner
      parameters:
      - in: path
        name: runId
        required: true
        schema:
          type: string
      - description: What the run left in its folder, as JSON.
        in: query
        name: taken
        schema:
          type: string
      requestBody:
        content:
          application/x-git-packed-objects:
            schema:
              format: binary
              type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Deliver what a run left in its working tree, as a git pack
      tags:
      - Runner protocol
      x-access: runner
  /api/runner/spent-trees:
    post:
      operationId: tidyAsRunner
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RunnerTrees'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RunnerSpentTrees'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Ask which of the runner's working trees may be removed
      tags:
      - Runner protocol
      x-access: runner
  /api/runners/{runnerId}:
    delete:
      description: Agents that are bound to it wait until they are bound elsewhere.
      operationId: deleteRunner
      parameters:
      - in: path
        name: runnerId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Remove a runner
      tags:
      - Runners
      x-access: board
    get:
      operationId: getRunner
      parameters:
      - in: path
        name: runnerId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Runner'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get a runner
      tags:
      - Runners
      x-access: member
    patch:
      operationId: updateRunner
      parameters:
      - in: path
        name: runnerId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RunnerFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Runner'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Rename a runner, or change its pools
      tags:
      - Runners
      x-access: board
  /api/runners/{runnerId}/join-token:
    post:
      description: Its live runs are stopped, and start again when a runner can take them.
      operationId: reinviteRunner
      parameters:
      - in: path
        name: runnerId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InvitedRunner'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Revoke a runner's token, and get a new join token
      tags:
      - Runners
      x-access: board
  /api/sandbox:
    get:
      operationId: getSandbox
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SandboxStatus'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Say whether the agents on this server are confined
      tags:
      - Server
      x-access: member
  /api/schedule-preview:
    get:
      operationId: previewSchedule
      parameters:
      - description: Minute, hour, day of the month, month and day of the week, such as `0 9 * * mon-fri`.
        in: query
        name: cronExpression
        schema:
          $ref: '#/components/schemas/Title'
      - description: An IANA name, such as `Europe/Berlin`. The default is `UTC`.
        in: query
        name: timezone
        schema:
          $ref: '#/components/schemas/Name'
      - description: The default is now.
        in: query
        name: after
        schema:
          $ref: '#/components/schemas/Timestamp'
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SchedulePreview'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List the next times of a cron expression
      tags:
      - Routines
      x-access: member
  /api/secrets/{secretId}:
    delete:
      operationId: deleteSecret
      parameters:
      - in: path
        name: secretId
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Done'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Delete a secret with all its versions
      tags:
      - Secrets
      x-access: board
    patch:
      operationId: updateSecret
      parameters:
      - in: path
        name: secretId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SecretFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Secret'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Rename, describe or disable a secret
      tags:
      - Secrets
      x-access: board
  /api/secrets/{secretId}/rotate:
    post:
      operationId: rotateSecret
      parameters:
      - in: path
        name: secretId
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Rotation'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Secret'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Give a secret a new value, as its next version
      tags:
      - Secrets
      x-access: board
  /api/servers:
    get:
      operationId: listServers
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/LiveServer'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List the live servers that share the database, the oldest first
      tags:
      - Server
      x-access: instance
  /api/snapshot-imports:
    post:
      operationId: importSnapshot
      requestBody:
        content:
          application/gzip:
            schema:
              format: binary
              type: string
        required: true
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SnapshotImport'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Make a new, paused company from a snapshot of up to 64 GiB
      tags:
      - Snapshots and backups
      x-access: instance
  /api/squads/{squadId}:
    delete:
      operationId: deleteSquad
      parameters:
      - in: path
        name: squadId
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Squad'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Delete a squad; its issues stay with its leader
      tags:
      - Squads
      x-access: board
    get:
      operationId: getSquad
      parameters:
      - in: path
        name: squadId
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Squad'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Get a squad
      tags:
      - Squads
      x-access: member
    patch:
      operationId: updateSquad
      parameters:
      - in: path
        name: squadId
        required: true
        schema:
          type: string
      - description: Lets the board name the record by its `urlKey`.
        in: query
        name: companyId
        schema:
          $ref: '#/components/schemas/CompanyId'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SquadFields'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Squad'
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: Change a squad
      tags:
      - Squads
      x-access: board
  /api/starters:
    get:
      operationId: listStarters
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Starter'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List the starter companies that ship with Holdco
      tags:
      - Packages
      x-access: board
  /api/transfers:
    get:
      operationId: listTransfers
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Transfer'
                type: array
          description: Success
        default:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: Failure
      summary: List the snapshots that are being packed or imported, on any server
      tags:
      - Snapshots and backups
      x-access: instance
security:
- bearer: []
