//! Closed sets of names. Each is spelt the same in the API and in the database.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, FromRepr, IntoStaticStr, VariantArray};
use utoipa::ToSchema;

use crate::column::stored_as;

// `$text` is a `tt`, because utoipa does not see a rename that comes from a `literal` fragment.
macro_rules! names {
    ($($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident $(= $text:tt)?),+ $(,)? })+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
        #[derive(Display, EnumString, IntoStaticStr, VariantArray)]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        pub enum $name {
            $($(#[$variant_doc])* $(#[serde(rename = $text)] #[strum(serialize = $text)])? $variant,)+
        }

        stored_as!(for $name as String, |name| <&str>::from(name).to_owned(), |text| {
            text.parse().map_err(|_| format!("`{text}` is no {}", stringify!($name)))
        });
    )+};
}

names! {
    ActorType { User, Agent, System, Plugin }
    /// What a plugin's state or entity belongs to.
    PluginScope { Instance, Company, Project, ProjectWorkspace, Agent, Issue, Goal, Run }
    PluginLogLevel { Debug, Info, Warn, Error }
    PluginJobTrigger { Schedule, Manual }
    PluginJobStatus { Queued, Running, Succeeded, Failed }
    DestinationKind { Webhook, Slack, Discord, Ntfy, Email }
    DestinationStatus {
        Active,
        /// Its messages wait until it is resumed.
        Paused,
        /// Several attempts in a row have failed. It is still tried.
        Failing,
        /// It answered 410, and is not tried until it is resumed or gets a new URL.
        Gone,
    }
    DeliveryStatus {
        Delivered,
        Retrying,
        Skipped,
        /// A test, which is tried only once.
        Failed,
    }
    CredentialKind { Session, SignInLink, BoardToken, AgentKey }
    /// Each role may do all that those before it may. Admins and owners are the board.
    Role { Viewer, Member, Admin, Owner }
    SubscriptionState {
        /// Only assignments and mentions reach the inbox. Taking part starts following.
        Default,
        Following,
        /// As `default`, and taking part does not change it.
        Muted,
    }
    NoticeKind { Assigned, Mentioned, Asked, ReviewRequested, Commented, StatusChanged }
    CompanyStatus { Active, Paused, Archived }
    PauseReason { Manual, Budget, CompanyArchived, Imported }
    GoalLevel { Company, Team, Agent, Task }
    GoalStatus { Planned, Active, Achieved, Cancelled }
    ProjectStatus { Backlog, Planned, InProgress, Completed, Cancelled }
    AgentRole { Ceo, Cto, Cmo, Cfo, Security, Engineer, Designer, Pm, Qa, Devops, Researcher, General }
    AgentStatus { Idle, Running, Paused, Error, PendingApproval, Terminated }
    /// Why an agent is given no work.
    HoldKind {
        /// Its CLI has not been checked with these settings yet.
        Unchecked,
        /// Its CLI is missing, too old or signed out.
        Unusable,
        QuotaSpent,
        OutOfCredit,
        Authentication,
    }
    /// How much a run's prompt holds.
    ContextMode {
        /// The issue, its goals, and the comments that are new to the agent.
        Thin,
        /// Also earlier comments, related issues, documents, colleagues and the agent's other issues.
        Fat,
    }
    IssueStatus { Backlog, Todo, InProgress, InReview, Blocked, Done, Cancelled }
    DocumentFormat { Markdown }
    NoteKind { Discovery, Trap }
    /// What becomes of work that has passed its check.
    MergePolicy {
        Land,
        /// It lands once the board has approved.
        Approve,
        /// Only its branch is pushed, for review elsewhere.
        PushBranch,
    }
    MergeStatus {
        Queued,
        /// It is being rebased and checked.
        Checking,
        AwaitingApproval,
        /// It is being pushed, and can no longer be withdrawn.
        Landing,
        Landed,
        /// Its branch was pushed for review elsewhere.
        Pushed,
        /// A folder passed its check.
        Checked,
        /// There was nothing to land.
        Empty,
        Conflict,
        CheckFailed,
        /// The work could not be taken from its tree.
        Unusable,
        Rejected,
        /// The issue or its work changed meanwhile.
        Withdrawn,
        /// The board closed the issue without it.
        Skipped,
    }
    InteractionKind { SuggestTasks, AskUserQuestions, RequestConfirmation, RequestCheckboxConfirmation }
    InteractionStatus { Pending, Accepted, Rejected, Answered, Cancelled, Expired }
    ContinuationPolicy { None, WakeAssignee, WakeAssigneeOnAccept }
    /// Who may answer a question: only people, or also agents other than the asker.
    ResolverPolicy { BoardOnly, BoardOrAgents }
    RunStatus { Queued, Running, Succeeded, Failed, Cancelled, TimedOut, Interrupted }
    /// What a run still claims. A cancelled run stays `Executing` until its processes are gone.
    RunPhase { Waiting, Executing }
    InvocationSource { Timer, Assignment, OnDemand, Automation }
    TriggerDetail { Manual, Ping, Callback, System }
    /// How the amount of a cost event is known.
    CostBasis {
        /// The reporter gave the amount.
        Billed,
        /// The gateway priced the provider's own counts.
        Metered,
        /// Priced from tokens that an agent reported, or a cautious amount for a call that was cut.
        Estimated,
        /// The model has no price, so the dearest rate in the table stands in.
        Unpriced,
    }
    /// What spend is totalled by.
    Dimension { Company, Agent, Project, Goal, Issue, BillingCode, Model }
    BudgetScope { Company, Agent, Project, Issue }
    /// Whose API a key is for. Other hosts offer the same APIs.
    ModelProvider { Anthropic, Openai, Gemini }
    /// What a budget counts.
    BudgetMetric {
        /// Money, whether billed, estimated or unpriced.
        BilledCents,
        /// Input, cached and output tokens together.
        Tokens,
        /// Runs that have started.
        Runs,
    }
    BudgetWindow {
        CalendarDayUtc, CalendarWeekUtc, CalendarMonthUtc, Rolling, Lifetime,
        /// Each run in the scope may spend the amount.
        PerRun,
        /// Each issue in the scope may spend the amount, unless it has a lifetime budget of its own.
        PerIssue,
    }
    BudgetStatus { Ok, Warning, HardStop }
    Threshold { Soft, Hard }
    IncidentStatus { Open, Resolved, Dismissed }
    ApprovalType { HireAgent, ApproveCeoStrategy, BudgetOverrideRequired, RequestBoardApproval, Merge, Routine }
    ApprovalStatus { Pending, RevisionRequested, Approved, Rejected, Cancelled }
    RoutineStatus { Active, Paused, Archived }
    RoutineMode { CreateIssue, RunAgent }
    /// What a firing does while the work of an earlier one is under way.
    ConcurrencyPolicy { CoalesceIfActive, AlwaysEnqueue, SkipIfActive }
    /// What becomes of the slots that fell due while the server was down.
    CatchUpPolicy { SkipMissed, EnqueueMissedWithCap }
    VariableType { Text, Textarea, Number, Boolean, Select, Date }
    TriggerKind { Schedule, Webhook, Api }
    /// How a delivery proves a webhook's secret. With `none`, the secret is in the URL.
    SigningMode { Bearer, HmacSha256 = "hmac_sha256", GithubHmac, StandardWebhooks, None }
    RoutineSource { Schedule, Manual, Api, Webhook }
    RoutineRunStatus { Received, IssueCreated, Coalesced, Skipped, Completed, Failed }
    Weekday { Mon, Tue, Wed, Thu, Fri, Sat, Sun }
    SecretStatus {
        Active,
        Disabled,
        /// An import asked for it, and it has no value yet. A run that needs it fails.
        Missing,
        /// An import asked for it, and it has no value yet. Runs go without it.
        Optional,
    }
    EntityType {
        Invitation,
        AttentionItem, Destination,
        Squad, Chat,
        Note,
        ProviderAccount,
        Workspace, Merge,
        Plugin,
        Company, Goal, Project, Milestone, Agent, Issue, Label, HeartbeatRun, CostEvent, BudgetPolicy, Approval, Secret,
        Routine,
        Runner,
        Skill, User, Credential,
    }
    Action {
        UserCreated = "user.created",
        UserPasswordChanged = "user.password_changed",
        UserPasswordReset = "user.password_reset",
        UserUpdated = "user.updated",
        MemberAdded = "member.added",
        MemberUpdated = "member.updated",
        MemberRemoved = "member.removed",
        InvitationCreated = "invitation.created",
        InvitationAccepted = "invitation.accepted",
        InvitationRevoked = "invitation.revoked",
        CredentialCreated = "credential.created",
        CredentialRevoked = "credential.revoked",
        CompanyCreated = "company.created",
        CompanyUpdated = "company.updated",
        CompanyBudgetUpdated = "company.budget_updated",
        CompanyPaused = "company.paused",
        CompanyResumed = "company.resumed",
        CompanyArchived = "company.archived",
        CompanyImported = "company.imported",
        CompanyExported = "company.exported",
        CompanyDeleted = "company.deleted",
        CompanySnapshotExported = "company.snapshot_exported",
        CompanySnapshotImported = "company.snapshot_imported",
        CompanyTextErased = "company.text_erased",
        GoalCreated = "goal.created",
        GoalUpdated = "goal.updated",
        GoalDeleted = "goal.deleted",
        ProjectCreated = "project.created",
        ProjectUpdated = "project.updated",
        ProjectBudgetUpdated = "project.budget_updated",
        ProjectDeleted = "project.deleted",
        WorkspaceCreated = "workspace.created",
        WorkspaceUpdated = "workspace.updated",
        WorkspaceDeleted = "workspace.deleted",
        MergeQueued = "merge.queued",
        MergeUpdated = "merge.updated",
        MergeFinished = "merge.finished",
        MilestoneCreated = "milestone.created",
        MilestoneUpdated = "milestone.updated",
        MilestoneDeleted = "milestone.deleted",
        NoteCreated = "note.created",
        NoteUpdated = "note.updated",
        NoteDeleted = "note.deleted",
        AgentCreated = "agent.created",
        AgentHireCreated = "agent.hire_created",
        AgentApproved = "agent.approved",
        AgentUpdated = "agent.updated",
        AgentStatusChanged = "agent.status_changed",
        AgentPaused = "agent.paused",
        AgentResumed = "agent.resumed",
        AgentTerminated = "agent.terminated",
        AgentDeleted = "agent.deleted",
        AgentKeyCreated = "agent.key_created",
        AgentKeyRevoked = "agent.key_revoked",
        AgentBudgetUpdated = "agent.budget_updated",
        AgentHeld = "agent.held",
        AgentReleased = "agent.released",
        AgentConversationRetired = "agent.conversation_retired",
        AgentConversationsReset = "agent.conversations_reset",
        HeartbeatInvoked = "heartbeat.invoked",
        HeartbeatMerged = "heartbeat.merged",
        HeartbeatStarted = "heartbeat.started",
        HeartbeatFinished = "heartbeat.finished",
        HeartbeatCancelled = "heartbeat.cancelled",
        IssueCreated = "issue.created",
        IssueUpdated = "issue.updated",
        IssueDeleted = "issue.deleted",
        IssueCheckedOut = "issue.checked_out",
        IssueReleased = "issue.released",
        IssueLockFreed = "issue.lock_freed",
        IssueForceReleased = "issue.admin_force_release",
        IssueEscalated = "issue.escalated",
        IssueHeld = "issue.held",
        IssueMentioned = "issue.mentioned",
        IssueSubscriptionChanged = "issue.subscription_changed",
        IssueCommentAdded = "issue.comment_added",
        IssueBlockersUpdated = "issue.blockers_updated",
        IssueLabelsUpdated = "issue.labels_updated",
        IssueDocumentCreated = "issue.document_created",
        IssueDocumentUpdated = "issue.document_updated",
        IssueDocumentDeleted = "issue.document_deleted",
        IssueAttachmentAdded = "issue.attachment_added",
        IssueAttachmentRemoved = "issue.attachment_removed",
        IssueApprovalLinked = "issue.approval_linked",
        IssueApprovalUnlinked = "issue.approval_unlinked",
        IssueReviewRequested = "issue.review_requested",
        IssueReviewApproved = "issue.review_approved",
        IssueChangesRequested = "issue.changes_requested",
        IssueQuestionAsked = "issue.question_asked",
        IssueQuestionResolved = "issue.question_resolved",
        PluginInstalled = "plugin.installed",
        PluginAccepted = "plugin.accepted",
        PluginUpgraded = "plugin.upgraded",
        PluginUpgradeRequested = "plugin.upgrade_requested",
        PluginUpgradeDeclined = "plugin.upgrade_declined",
        PluginEnabled = "plugin.enabled",
        PluginDisabled = "plugin.disabled",
        PluginRestarted = "plugin.restarted",
        PluginUninstalled = "plugin.uninstalled",
        PluginConfigured = "plugin.configured",
        PluginJobTriggered = "plugin.job_triggered",
        PluginToolCalled = "plugin.tool_called",
        PluginActionPerformed = "plugin.action_performed",
        PluginLogged = "plugin.logged",
        PluginEventEmitted = "plugin.event_emitted",
        RunnerCreated = "runner.created",
        RunnerJoined = "runner.joined",
        RunnerUpdated = "runner.updated",
        RunnerReinvited = "runner.reinvited",
        RunnerDeleted = "runner.deleted",
        SquadCreated = "squad.created",
        SquadUpdated = "squad.updated",
        SquadDeleted = "squad.deleted",
        ChatCreated = "chat.created",
        ChatRenamed = "chat.renamed",
        ChatMessageAdded = "chat.message_added",
        ChatDeleted = "chat.deleted",
        LabelCreated = "label.created",
        LabelDeleted = "label.deleted",
        ApprovalCreated = "approval.created",
        ApprovalApproved = "approval.approved",
        ApprovalRejected = "approval.rejected",
        ApprovalRevisionRequested = "approval.revision_requested",
        ApprovalResubmitted = "approval.resubmitted",
        ApprovalCancelled = "approval.cancelled",
        ApprovalCommentAdded = "approval.comment_added",
        AttentionRaised = "attention.raised",
        DestinationCreated = "destination.created",
        DestinationUpdated = "destination.updated",
        DestinationDeleted = "destination.deleted",
        DestinationPaused = "destination.paused",
        DestinationResumed = "destination.resumed",
        DestinationTested = "destination.tested",
        DestinationSkipped = "destination.skipped",
        DestinationSecretRotated = "destination.secret_rotated",
        DestinationFailed = "destination.failed",
        DestinationRecovered = "destination.recovered",
        IssueBudgetUpdated = "issue.budget_updated",
        ProviderAccountCreated = "provider_account.created",
        ProviderAccountUpdated = "provider_account.updated",
        ProviderAccountDeleted = "provider_account.deleted",
        CostReported = "cost.reported",
        BudgetSoftThresholdCrossed = "budget.soft_threshold_crossed",
        BudgetHardThresholdCrossed = "budget.hard_threshold_crossed",
        BudgetIncidentClosed = "budget.incident_closed",
        RoutineCreated = "routine.created",
        RoutineUpdated = "routine.updated",
        RoutinePaused = "routine.paused",
        RoutineDeleted = "routine.deleted",
        RoutineTriggerCreated = "routine.trigger_created",
        RoutineTriggerUpdated = "routine.trigger_updated",
        RoutineTriggerDeleted = "routine.trigger_deleted",
        RoutineSecretRotated = "routine.secret_rotated",
        RoutineRunTriggered = "routine.run_triggered",
        RoutineRunSkipped = "routine.run_skipped",
        RoutineRunUpdated = "routine.run_updated",
        SecretCreated = "secret.created",
        SecretUpdated = "secret.updated",
        SecretRotated = "secret.rotated",
        SecretDeleted = "secret.deleted",
        SkillCreated = "skill.created",
        SkillUpdated = "skill.updated",
        SkillDeleted = "skill.deleted",
    }
}

impl IssueStatus {
    pub const OPEN: [Self; 5] = [Self::Backlog, Self::Todo, Self::InProgress, Self::InReview, Self::Blocked];

    pub fn is_open(self) -> bool {
        Self::OPEN.contains(&self)
    }
}

impl HoldKind {
    pub fn is_of_account(self) -> bool {
        !matches!(self, Self::Unchecked | Self::Unusable)
    }
}

impl ApprovalStatus {
    pub const UNDECIDED: [Self; 2] = [Self::Pending, Self::RevisionRequested];
}

// Stored as its rank, so that an index gives the most urgent first.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    ToSchema,
    Display,
    EnumString,
    FromRepr,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[repr(i64)]
pub enum Priority {
    Critical,
    High,
    #[default]
    Medium,
    Low,
}

stored_as!(for Priority as i64, |priority| priority as i64, |rank| {
    Self::from_repr(rank).ok_or_else(|| format!("{rank} is no priority"))
});
