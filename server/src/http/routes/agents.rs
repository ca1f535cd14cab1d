use super::{audit::NowOrThen, prelude::*};
use crate::domain::audit::replay::{self, Moment};
use crate::{
    domain::{
        agents::{self, Agent, AgentFields, AgentFilter, AgentName, Hire, Manager, OrgNode},
        approvals::{self, Decision, Verdict},
        identity::{self, IssuedCredential},
        issues::{
            Issue, IssueFilter,
            listing::{self, InboxItem},
        },
        runs::{briefing, conversations},
    },
    store::Tx,
};

routes! { "Agents":
    /// List a company's agents
    GET "/companies/{companyId}/agents" Member => list_agents;
    /// List only the names of a company's agents, all at once
    GET "/companies/{companyId}/agent-names" Member => list_agent_names;
    /// Create an agent, with no approval
    POST "/companies/{companyId}/agents" Board => create_agent;
    /// Ask to hire an agent
    ///
    /// The agent is `pending_approval` until the board decides. With no adapter named, it runs as its requester does.
    POST "/companies/{companyId}/agent-hires" Member => hire_agent;
    /// Get the reporting lines
    GET "/companies/{companyId}/org" Member => get_org_chart;
    /// Get the calling agent
    GET "/agents/me" Agent => get_me;
    /// List the calling agent's issues that are `todo`, `in_progress` or `blocked`
    GET "/agents/me/inbox-lite" Agent => get_inbox;
    /// List the issues that a person holds, created or commented on
    GET "/agents/me/inbox/mine" Agent => get_person_inbox;
    /// Get an agent by its id or `urlKey`
    GET "/agents/{agentId}" Member => get_agent;
    /// Change an agent
    ///
    /// An agent may change only its own title, icon, capabilities and metadata.
    PATCH "/agents/{agentId}" Member => update_agent;
    /// Terminate an agent and forget its settings; its spend and history stay
    DELETE "/agents/{agentId}" Board => delete_agent;
    /// Pause an agent; its runs stop, and go on when it is resumed
    POST "/agents/{agentId}/pause" Board => pause_agent;
    /// Resume an agent, or clear its error
    POST "/agents/{agentId}/resume" Board => resume_agent;
    /// Lift an agent's holds, for all agents that share them
    ///
    /// It is for after a provider account is mended. The work that waited goes on.
    POST "/agents/{agentId}/release" Board => release_agent;
    /// Terminate an agent for good
    POST "/agents/{agentId}/terminate" Board => terminate_agent;
    /// Approve an agent's pending hire
    POST "/agents/{agentId}/approve" Board => approve_agent;
    /// Check whether an agent could run here, with its own config and secrets
    ///
    /// It starts no run and spends nothing.
    POST "/agents/{agentId}/test" Board => test_agent;
    /// Make the agent's next runs start new conversations
    POST "/agents/{agentId}/conversations/reset" Board => reset_conversations;
    /// Get the secret that signs requests to the agent's webhook
    GET "/agents/{agentId}/signing-secret" Board => get_signing_secret;
    /// List an agent's keys
    GET "/agents/{agentId}/keys" Board => list_agent_keys;
    /// Make an agent key, which is shown only now
    POST "/agents/{agentId}/keys" Board => create_agent_key;
    /// Revoke an agent key
    DELETE "/agents/{agentId}/keys/{keyId}" Board => revoke_agent_key;
}

#[apply(view)]
struct AgentDetail {
    #[serde(flatten)]
    agent: Agent,
    /// Its managers, nearest first.
    chain_of_command: Vec<Manager>,
}

#[apply(view)]
struct HireRequest {
    agent: Agent,
    /// `null` if the hire needed none.
    approval: Option<approval::Model>,
}

#[apply(view)]
struct SigningSecret {
    secret: String,
}

#[apply(filter)]
struct PersonInboxFilter {
    /// The default is the owner.
    user_id: Option<UserId>,
    /// Statuses, with commas between them.
    #[schema(value_type = Option<String>)]
    status: Option<CommaList<IssueStatus>>,
}

pub async fn change(
    caller: &Caller,
    agent: &agent::Model,
    operation: impl AsyncFnOnce(&mut Tx, AgentId) -> Result<agent::Model> + Send + 'static,
) -> Result<Json<Agent>> {
    let id = agent.id;
    let changed = caller.write(agent.company_id, async move |tx| operation(tx, id).await).await?;
    agents::show(caller.db(), caller.actor, changed).await.map(Json)
}

#[apply(input)]
struct NewKey {
    name: Option<Name>,
}

async fn detail(caller: &Caller, agent: agent::Model) -> Result<AgentDetail> {
    let chain_of_command = agents::chain_of_command(caller.db(), &agent).await?;
    Ok(AgentDetail { agent: agents::show(caller.db(), caller.actor, agent).await?, chain_of_command })
}

async fn list_agents(
    caller: Caller,
    InCompany(company): InCompany,
    Query(filter): Query<AgentFilter>,
    Query(paging): Query<Paging>,
) -> Result<Page<Agent>> {
    agents::list(caller.db(), caller.actor, company, filter, paging).await
}

async fn list_agent_names(
    caller: Caller,
    InCompany(company): InCompany,
    Query(filter): Query<AgentFilter>,
) -> Result<Vec<AgentName>> {
    agents::names(caller.db(), company, filter).await
}

async fn create_agent(
    creator: Creator,
    InCompany(company): InCompany,
    Body(fields): Body<AgentFields>,
) -> Result<Created<Agent>> {
    creator
        .create(company, async |tx| {
            let agent = agents::create(tx, fields).await?;
            agents::show(tx, tx.actor, agent).await
        })
        .await
}

async fn hire_agent(
    creator: Creator,
    InCompany(company): InCompany,
    Body(fields): Body<AgentFields>,
) -> Result<Created<HireRequest>> {
    creator
        .create(company, async |tx| {
            let Hire { agent, approval } = agents::hire(tx, fields).await?;
            Ok(HireRequest { agent: agents::show(tx, tx.actor, agent).await?, approval })
        })
        .await
}

async fn get_org_chart(caller: Caller, InCompany(company): InCompany) -> Result<Vec<OrgNode>> {
    agents::chart(caller.db(), company).await
}

async fn get_me(caller: Caller) -> Result<Json<AgentDetail>> {
    let (company, id) = caller.agent()?;
    detail(&caller, caller.db().get(company, id).await?).await.map(Json)
}

async fn get_inbox(caller: Caller) -> Result<Vec<InboxItem>> {
    let (company, id) = caller.agent()?;
    listing::inbox(caller.db(), company, id).await
}

async fn get_person_inbox(
    caller: Caller,
    Query(filter): Query<PersonInboxFilter>,
    Query(paging): Query<Paging>,
) -> Result<Page<Issue>> {
    let touched_by_user_id = filter.user_id.or(Some(caller.app.owner));
    let filter = IssueFilter { touched_by_user_id, status: filter.status, ..IssueFilter::default() };
    listing::list(caller.db(), caller.agent()?.0, filter, paging).await
}

async fn get_agent(
    caller: Caller,
    Found(agent): Found<agent::Model>,
    Query(moment): Query<Moment>,
) -> Result<NowOrThen<AgentDetail>> {
    let Some(time) = moment.as_of else { return detail(&caller, agent).await.map(NowOrThen::Now) };
    if caller.actor.agent_id().is_some_and(|reader| reader != agent.id) {
        return Err(Error::forbidden("Board access required to read how a colleague was set up."));
    }
    replay::state(caller.db(), agent.company_id, EntityType::Agent, agent.id.0, time).await.map(NowOrThen::Then)
}

async fn update_agent(
    caller: Caller,
    Found(agent): Found<agent::Model>,
    patch: Patch<AgentFields>,
) -> Result<Json<Agent>> {
    let fields = patch.of(detail(&caller, agent.clone())).await?;
    change(&caller, &agent, async |tx, id| agents::update(tx, id, fields).await).await
}

async fn delete_agent(caller: Caller, Found(agent): Found<agent::Model>) -> Result<Json<Done>> {
    caller.write(agent.company_id, async move |tx| agents::delete(tx, agent.id).await).await.map(|()| DONE)
}

async fn pause_agent(caller: Caller, Found(agent): Found<agent::Model>) -> Result<Json<Agent>> {
    change(&caller, &agent, async |tx, id| agents::pause(tx, id, PauseReason::Manual).await).await
}

async fn resume_agent(caller: Caller, Found(agent): Found<agent::Model>) -> Result<Json<Agent>> {
    change(&caller, &agent, async |tx, id| agents::resume(tx, id).await).await
}

async fn release_agent(caller: Caller, Found(agent): Found<agent::Model>) -> Result<Json<Agent>> {
    change(&caller, &agent, async |tx, id| agents::holds::release(tx, id).await).await
}

async fn terminate_agent(caller: Caller, Found(agent): Found<agent::Model>) -> Result<Json<Agent>> {
    change(&caller, &agent, async |tx, id| agents::terminate(tx, id).await).await
}

async fn approve_agent(caller: Caller, Found(agent): Found<agent::Model>) -> Result<Json<Agent>> {
    change(&caller, &agent, async |tx, id| {
        let approval = approvals::of_pending_hire(tx, id).await?;
        approvals::decide(tx, approval, Verdict::Approve, Decision { decision_note: None, amount: None }).await?;
        agents::load(tx, id).await
    })
    .await
}

async fn test_agent(caller: Caller, Found(agent): Found<agent::Model>) -> Result<Json<holdco_adapters::Status>> {
    agents::test(caller.db(), &caller.app.machine.supervisor, &agent).await.map(Json)
}

async fn reset_conversations(caller: Caller, Found(agent): Found<agent::Model>) -> Result<Json<Done>> {
    caller.write(agent.company_id, async move |tx| conversations::reset(tx, agent.id).await).await.map(|()| DONE)
}

async fn get_signing_secret(caller: Caller, Found(agent): Found<agent::Model>) -> Result<Json<SigningSecret>> {
    Ok(Json(SigningSecret { secret: briefing::signing_secret(caller.db(), agent.id) }))
}

async fn list_agent_keys(caller: Caller, Found(agent): Found<agent::Model>) -> Result<Vec<credential::Model>> {
    caller.db().all(identity::of_agent(&agent)).await
}

async fn create_agent_key(
    creator: Creator,
    Found(agent): Found<agent::Model>,
    Body(new): Body<NewKey>,
) -> Result<Created<IssuedCredential>> {
    let name = new.name.map_or_else(|| "Agent key".into(), Into::into);
    creator.create(agent.company_id, async move |tx| identity::issue_to_agent(tx, agent.id, name).await).await
}

async fn revoke_agent_key(
    caller: Caller,
    Found(agent): Found<agent::Model>,
    Path(id): Path<CredentialId>,
) -> Result<Json<Done>> {
    caller
        .write(agent.company_id, async move |tx| identity::revoke_one(tx, identity::of_agent(&agent), id).await)
        .await
        .map(|()| DONE)
}
