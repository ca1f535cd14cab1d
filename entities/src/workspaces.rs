//! Where a project's issues are worked on, and how that work lands.

use serde::{Deserialize, Serialize};

use crate::{AgentId, SquadId, UserId};

/// All that a working tree held at one moment, as git's ids.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TreeSnapshot {
    /// The commit of the target branch that the work starts from.
    pub base: String,
    pub head: String,
    /// The files, committed or not.
    pub tree: String,
    /// `head`, or a commit on top of it with what was uncommitted.
    pub commit: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assignee {
    pub agent_id: Option<AgentId>,
    pub user_id: Option<UserId>,
    pub squad_id: Option<SquadId>,
}

pub mod workspace {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "workspaces")]
    #[schema(as = WorkspaceRecord)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: WorkspaceId,
        pub company_id: CompanyId,
        pub project_id: ProjectId,
        pub name: String,
        /// A repository on the server's disk. With a `repoUrl`, it is not used.
        pub cwd: Option<String>,
        /// Without the credential that it was given with.
        pub repo_url: Option<String>,
        #[serde(skip)]
        pub sealed_credential: Option<Sealed>,
        /// The target branch.
        pub repo_ref: Option<String>,
        pub setup_command: Option<String>,
        pub check_command: Option<String>,
        /// The time limit of the set-up, and that of the check.
        pub timeout_sec: i64,
        pub merge_policy: MergePolicy,
        /// Who resolves conflicts, in place of an issue's assignee.
        pub refinery_agent_id: Option<AgentId>,
        /// After this many failed merges in a row, an issue goes on hold.
        pub max_attempts: i64,
        pub created_at: Timestamp,
        pub updated_at: Timestamp,
    }

    owned!(WorkspaceId, "workspace");
}

pub mod working_tree {
    use crate::table::prelude::*;

    /// What the server knows of an issue's working tree. It outlives the issue, so that no work is lost with it.
    #[apply(table)]
    #[sea_orm(table_name = "working_trees")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub company_id: CompanyId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub issue_id: IssueId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub project_id: ProjectId,
        /// The last run that was given the tree.
        pub run_id: RunId,
        /// That run's changes have not been taken yet.
        pub is_open: bool,
        pub snapshot: Option<Stored<TreeSnapshot>>,
        /// The stored file with the snapshot's commits.
        pub pack_id: Option<AttachmentId>,
        /// The snapshot holds changes that have not landed.
        pub has_work: bool,
        /// The snapshot's commit, when it was last pushed for review elsewhere.
        pub pushed_commit: Option<String>,
        /// Why the last run's changes could not be taken.
        pub fault: Option<String>,
        /// Whose work it is, and with which model.
        pub agent_id: Option<AgentId>,
        pub model: Option<String>,
        /// Who had the issue, while the refinery has it.
        pub lent_by: Option<Stored<Assignee>>,
        /// Failed merges in a row.
        pub failures: i64,
        /// The issue's cost that earlier landings have been charged with.
        pub counted_micros: i64,
        pub used_at: Timestamp,
    }
}

pub mod merge {
    use crate::table::prelude::*;

    /// One attempt to land an issue's work.
    #[apply(record)]
    #[sea_orm(table_name = "merges")]
    #[schema(as = MergeRecord)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: MergeId,
        pub company_id: CompanyId,
        pub project_id: ProjectId,
        pub issue_id: IssueId,
        /// The run that was live when the work was handed in. What it changes until it ends is part of the merge.
        pub run_id: Option<RunId>,
        /// Whose work it is.
        pub agent_id: Option<AgentId>,
        /// Counts the failures in a row before it, from 1.
        pub attempt: i64,
        pub status: MergeStatus,
        /// What was handed in.
        pub head_commit: Option<String>,
        /// The tip of the target branch that it was rebased on.
        pub base_commit: Option<String>,
        /// What was checked, and lands.
        pub result_commit: Option<String>,
        /// The paths that conflict.
        #[schema(value_type = Vec<String>)]
        pub conflicts: Stored<Vec<String>>,
        /// Why it is postponed, or why it did not land.
        pub problem: Option<String>,
        /// How often it has been put back in the queue through no fault of the work.
        #[serde(skip)]
        pub setbacks: i64,
        pub not_before: Option<Timestamp>,
        /// The `updated_at` of the workspace whose check the result has passed.
        #[serde(skip)]
        pub passed_under: Option<Timestamp>,
        pub check_millis: Option<i64>,
        pub approval_id: Option<ApprovalId>,
        pub created_at: Timestamp,
        pub updated_at: Timestamp,
        pub finished_at: Option<Timestamp>,
    }

    owned!(MergeId, "merge");
}

pub mod check_output {
    use crate::table::prelude::*;

    /// Kept apart from its merge, so that lists never read it.
    #[apply(table)]
    #[sea_orm(table_name = "check_outputs")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub merge_id: MergeId,
        pub company_id: CompanyId,
        pub output: String,
    }
}

pub mod merge_total {
    use crate::table::prelude::*;

    #[apply(table)]
    #[sea_orm(table_name = "merge_totals")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub company_id: CompanyId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub project_id: ProjectId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub agent_id: AgentId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub model: String,
        pub attempts: i64,
        pub landed: i64,
        pub conflicts: i64,
        pub failed_checks: i64,
        pub escalations: i64,
        pub cost_micros: i64,
    }
}
