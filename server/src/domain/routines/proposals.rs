//! An agent cannot start recurring work by itself. It proposes a routine or a change, and approving makes it.

use holdco_entities::routine::Model;

use super::RoutineFields;
use crate::domain::{
    approvals::{self, NewApproval},
    prelude::*,
};

/// `fields` are those of [`RoutineFields`]. Without `routine`, they describe a new one.
pub async fn propose(tx: &mut Tx, routine: Option<RoutineId>, mut fields: Object) -> Result<approval::Model> {
    fields.extend(routine.map(|id| ("routineId".to_owned(), json!(id))));
    let new =
        NewApproval { r#type: ApprovalType::Routine, payload: fields, requested_by_agent_id: None, issue_ids: None };
    approvals::request(tx, new).await
}

/// Names the routine that would change, or the agent that a new one would run.
pub async fn spell_out(tx: &Tx, requester: Option<&agent::Model>, payload: &mut Object) -> Result<()> {
    match tx.require::<Model>("payload.routineId", target(payload)?).await? {
        Some(routine) => drop(payload.insert("summary".into(), format!("Change {}", routine.title).into())),
        None => drop(payload.entry("assigneeAgentId").or_insert(json!(requester.map(|agent| agent.id)))),
    }
    Ok(())
}

pub async fn carry_out(tx: &mut Tx, payload: Object) -> Result<()> {
    let routine = target(&payload)?;
    let fields: RoutineFields = parse(&Value::Object(payload), drop).map_err(|error| error.in_field("payload"))?;
    match routine {
        Some(id) => super::update(tx, id, fields).await.map(drop),
        None => super::create(tx, fields).await.map(drop),
    }
}

fn target(payload: &Object) -> Result<Option<RoutineId>> {
    parse_strictly("payload.routineId", payload.get("routineId").unwrap_or(&Value::Null))
}
