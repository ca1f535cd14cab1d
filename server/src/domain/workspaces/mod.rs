//! A project's workspace: its repository, its commands and what becomes of finished work. Only the board sets it.

pub mod changes;
pub mod trees;
pub mod upstream;

mod source;

use holdco_entities::workspace::{Column, Entity, Model};

pub use self::source::{Inspected, inspect};
use super::{agents, merges, prelude::*};

#[apply(fields)]
pub struct WorkspaceFields {
    pub name: Option<Name>,
    /// The absolute path of a git repository on the server's disk.
    pub cwd: Option<Option<Title>>,
    /// A repository to fetch from and push to. A credential in it is stored encrypted, and never shown.
    pub repo_url: Option<Option<Title>>,
    /// The target branch. The default is the repository's current one.
    pub repo_ref: Option<Option<Name>>,
    /// The same as `repoRef`.
    pub default_ref: Option<Option<Name>>,
    /// A shell script that is run in each new working tree, and before each check.
    pub setup_command: Option<Option<Note>>,
    /// A shell script that must succeed before an issue is done.
    pub check_command: Option<Option<Note>>,
    /// The time limit of the set-up, and that of the check. The default is 1800.
    pub timeout_sec: Option<Seconds>,
    pub merge_policy: Option<MergePolicy>,
    /// Who resolves conflicts, in place of an issue's assignee.
    pub refinery_agent_id: Option<Option<AgentId>>,
    /// After this many failed merges in a row, an issue goes on hold. The default is 3.
    pub max_attempts: Option<Attempts>,
    /// Follows from `cwd` and `repoUrl`, so this changes nothing.
    pub source_type: Option<SourceType>,
    /// A project has one workspace, so this changes nothing.
    pub is_primary: Option<bool>,
}

#[derive(Clone, Copy, serde::Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum SourceType {
    LocalPath,
    GitRepo,
    /// No repository: each issue gets a plain folder.
    NonGitPath,
}

#[apply(view)]
#[derive(Clone)]
pub struct Workspace {
    #[serde(flatten)]
    pub record: Model,
    pub source_type: SourceType,
    pub has_credential: bool,
    /// Always true.
    pub is_primary: bool,
}

pub fn show(record: Model) -> Workspace {
    let source_type = match (&record.repo_url, &record.cwd) {
        (Some(_), _) => SourceType::GitRepo,
        (None, Some(_)) => SourceType::LocalPath,
        (None, None) => SourceType::NonGitPath,
    };
    Workspace { source_type, has_credential: record.sealed_credential.is_some(), is_primary: true, record }
}

pub fn of_projects(company: CompanyId, projects: impl IntoIterator<Item = ProjectId>) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company)).filter(Column::ProjectId.is_in(projects))
}

pub async fn of_issue(db: &Db, issue: &issue::Model) -> Result<Option<Model>> {
    match issue.project_id {
        Some(project) => db.one(of_projects(issue.company_id, [project])).await,
        None => Ok(None),
    }
}

pub async fn get(db: &Db, project: &project::Model, id: WorkspaceId) -> Result<Model> {
    let found = db.one(of_projects(project.company_id, [project.id]).filter(Column::Id.eq(id))).await?;
    found.ok_or_else(|| Error::not_found(Model::NOUN, id))
}

/// Whether finished work goes through the merge queue: there is a repository or a check.
pub fn has_queue(workspace: &Model) -> bool {
    workspace.repo_ref.is_some() || workspace.check_command.is_some()
}

pub async fn create(tx: &mut Tx, project: ProjectId, given: Inspected) -> Result<Model> {
    let project: project::Model = tx.load(project).await?;
    if tx.exists(of_projects(tx.company_id, [project.id])).await? {
        let problem = "The project has a workspace already. Change that one, or make a project for each repository.";
        return Err(Error::conflict("workspace_exists", problem));
    }
    let mut workspace = Model {
        id: WorkspaceId::generate(),
        company_id: tx.company_id,
        project_id: project.id,
        name: project.name,
        cwd: None,
        repo_url: None,
        sealed_credential: None,
        repo_ref: None,
        setup_command: None,
        check_command: None,
        timeout_sec: 1800,
        merge_policy: MergePolicy::Land,
        refinery_agent_id: None,
        max_attempts: 3,
        created_at: tx.now,
        updated_at: tx.now,
    };
    fill(tx, &mut workspace, given).await?;
    tx.create(Action::WorkspaceCreated, &workspace).await?;
    Ok(workspace)
}

pub async fn update(tx: &mut Tx, id: WorkspaceId, given: Inspected) -> Result<Model> {
    let before: Model = tx.load(id).await?;
    let mut after = before.clone();
    fill(tx, &mut after, given).await?;
    let destination = |it: &Model| (it.cwd.clone(), it.repo_url.clone(), it.repo_ref.clone(), it.merge_policy);
    if destination(&before) != destination(&after) {
        // One that is still queued goes by the new settings, so a wrong address can be mended under it.
        let is_same_kind = before.repo_ref.is_some() == after.repo_ref.is_some();
        require_no_merge(tx, &before, is_same_kind.then_some(MergeStatus::Landing)).await?;
    }
    tx.change(Action::WorkspaceUpdated, &before, &mut after).await?;
    merges::queue::hurry_all(tx, after.project_id).await?;
    Ok(after)
}

/// The working trees stay, with whatever work is in them.
pub async fn delete(tx: &mut Tx, id: WorkspaceId) -> Result<Model> {
    let workspace: Model = tx.load(id).await?;
    require_no_merge(tx, &workspace, None).await?;
    tx.remove(Action::WorkspaceDeleted, &workspace).await?;
    Ok(workspace)
}

async fn require_no_merge(tx: &Tx, workspace: &Model, status: Option<MergeStatus>) -> Result<()> {
    let in_status = Condition::all().add_option(status.map(|status| merge::Column::Status.eq(status)));
    if tx.exists(merges::unfinished_in(tx.company_id, workspace.project_id).filter(in_status)).await? {
        let problem = "Work is on its way to the target branch. Wait for it, or move its issues back to todo.";
        return Err(Error::conflict("merge_under_way", problem));
    }
    Ok(())
}

async fn fill(tx: &Tx, workspace: &mut Model, Inspected { fields, source }: Inspected) -> Result<()> {
    if let Some(source) = source {
        if source.credential.is_some() || source.url != workspace.repo_url {
            workspace.sealed_credential = source.credential.map(|it| tx.vault().seal(&it)).transpose()?;
        }
        (workspace.cwd, workspace.repo_url, workspace.repo_ref) = (source.path, source.url, source.target);
    }
    // A script that was saved on Windows has line ends that a shell takes for part of a word.
    let script = |given: Option<Note>| given.map(|it| it.trim().replace("\r\n", "\n")).filter(|it| !it.is_empty());
    set(&mut workspace.setup_command, fields.setup_command.map(script));
    set(&mut workspace.check_command, fields.check_command.map(script));
    let refinery = fields.refinery_agent_id.flatten().filter(|id| workspace.refinery_agent_id != Some(*id));
    if let Some(agent) = agents::require(tx, "refineryAgentId", refinery).await? {
        agents::require_employed(&agent)?;
        agents::privacy::require_access(tx, &agent).await?;
    }
    set(&mut workspace.refinery_agent_id, fields.refinery_agent_id);
    set(&mut workspace.name, fields.name);
    set(&mut workspace.timeout_sec, fields.timeout_sec);
    set(&mut workspace.merge_policy, fields.merge_policy);
    set(&mut workspace.max_attempts, fields.max_attempts);
    if workspace.merge_policy == MergePolicy::PushBranch && workspace.repo_ref.is_none() {
        return Err(Error::invalid("mergePolicy", "can be push_branch only with a repository"));
    }
    Ok(())
}
