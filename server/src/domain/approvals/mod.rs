//! Requests that wait for the board. Approving one is what makes its change.

pub mod comments;
pub mod links;
pub(super) mod strategy;

mod decisions;
mod effects;

use holdco_entities::approval::{Column, Entity, Model};
use uuid::Uuid;

pub use decisions::{Decision, Resubmission, Verdict, cancel, cancel_all_of, decide, resubmit};

use super::{agents, bindings, plans, prelude::*, runs};

#[apply(input)]
pub struct NewApproval {
    pub r#type: ApprovalType,
    /// Any JSON object. `docs/approvals.md` says which keys each type acts on.
    #[schema(value_type = HashMap<String, Value>)]
    pub payload: Object,
    /// Who is woken by the decision. An agent can name only itself.
    pub requested_by_agent_id: Option<AgentId>,
    /// The issues that wait for the decision. The default is the calling run's.
    pub issue_ids: Option<Vec<IssueId>>,
}

#[apply(filter)]
pub struct ApprovalFilter {
    /// Statuses, with commas between them.
    #[schema(value_type = Option<String>)]
    pub status: Option<CommaList<ApprovalStatus>>,
}

pub struct Request {
    pub kind: ApprovalType,
    pub payload: Object,
    pub agent_id: Option<AgentId>,
    pub user_id: Option<UserId>,
    /// The pending agent or the incident that the server opens this for.
    pub subject: Option<Uuid>,
    pub issue_ids: Vec<IssueId>,
}

impl Request {
    pub fn by(actor: Actor, kind: ApprovalType, payload: Object) -> Self {
        Self {
            kind,
            payload,
            agent_id: actor.agent_id(),
            user_id: actor.user_id(),
            subject: None,
            issue_ids: Vec::new(),
        }
    }
}

pub fn of(company: CompanyId) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company))
}

pub fn pending(company: CompanyId) -> Select<Entity> {
    of(company).filter(Column::Status.eq(ApprovalStatus::Pending))
}

/// Newest first.
pub async fn list(db: &Db, company: CompanyId, filter: ApprovalFilter, paging: Paging) -> Result<Page<Model>> {
    let chosen = Condition::all().add_option(filter.status.map(|statuses| Column::Status.is_in(statuses.0)));
    paging.newest_first(db, of(company).filter(chosen)).await
}

/// The undecided approval that would make this pending agent an employee.
pub async fn of_pending_hire(tx: &Tx, agent: AgentId) -> Result<ApprovalId> {
    let undecided = of(tx.company_id).filter(Column::Status.is_in(ApprovalStatus::UNDECIDED));
    let found = tx.one(undecided.filter(Column::SubjectId.eq(agent.0))).await?;
    found
        .map(|approval| approval.id)
        .ok_or_else(|| Error::conflict("not_pending", "This agent's hire is not waiting for approval."))
}

pub async fn request(tx: &mut Tx, new: NewApproval) -> Result<Model> {
    if !tx.is_board() && new.requested_by_agent_id.is_some_and(|named| Some(named) != tx.actor.agent_id()) {
        return Err(Error::forbidden("requestedByAgentId: You can ask only in your own name."));
    }
    let agent_id = new.requested_by_agent_id.or(tx.actor.agent_id());
    agents::require(tx, "requestedByAgentId", agent_id).await?;
    let payload = effects::spell_out(tx, new.r#type, agent_id, new.payload).await?;
    let issue_ids = new.issue_ids.unwrap_or_default();
    let approval = open(tx, Request { agent_id, issue_ids, ..Request::by(tx.actor, new.r#type, payload) }).await?;
    Box::pin(plans::approve_if_agreed(tx, approval)).await
}

pub async fn open(tx: &mut Tx, mut request: Request) -> Result<Model> {
    let approval = Model {
        id: ApprovalId::generate(),
        company_id: tx.company_id,
        kind: request.kind,
        status: ApprovalStatus::Pending,
        payload: Stored(bindings::hide_in_payload(&request.payload)),
        sealed_payload: tx.vault().seal(&request.payload)?,
        subject_id: request.subject,
        requested_by_agent_id: request.agent_id,
        requested_by_user_id: request.user_id,
        decision_note: None,
        decided_by_user_id: None,
        decided_at: None,
        created_at: tx.now,
        updated_at: tx.now,
    };
    tx.create(Action::ApprovalCreated, &approval).await?;
    if let Some(run) = tx.actor.run_id().filter(|_| request.issue_ids.is_empty()) {
        request.issue_ids.extend(runs::issues_of(tx, &tx.load(run).await?).await?.iter().map(|issue| issue.id));
    }
    for issue in request.issue_ids {
        links::link(tx, issue, approval.id).await.map_err(|error| error.in_field("issueIds"))?;
    }
    runs::note_progress(tx).await?;
    Ok(approval)
}
