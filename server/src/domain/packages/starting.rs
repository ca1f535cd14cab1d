//! What an import leaves paused, and starting it.

use crate::domain::{agents, budgets, prelude::*, routines};

#[apply(view)]
#[derive(Default)]
pub struct Started {
    pub agents: usize,
    pub routines: usize,
    /// What could not be started, and why. It stays paused.
    pub warnings: Vec<String>,
}

/// The agents and routines that [`start`] is for. A routine waits with its agent's hire.
pub async fn waiting(db: &Db, company: CompanyId) -> Result<(Vec<agent::Model>, Vec<routine::Model>)> {
    let with_status = |status| agents::of(company).filter(agent::Column::Status.eq(status));
    let agents = with_status(AgentStatus::Paused).filter(agent::Column::PauseReason.eq(PauseReason::Imported));
    let pending = with_status(AgentStatus::PendingApproval).select_only().column(agent::Column::Id).into_query();
    let routines = routines::of(company).filter(routine::Column::PauseReason.eq(routines::WAITS_FOR_START));
    let routines = routines.filter(routine::Column::AssigneeAgentId.not_in_subquery(pending));
    Ok((db.all(agents).await?, db.all(routines.filter(routine::Column::AssigneeAgentId.is_not_null())).await?))
}

pub async fn start(tx: &mut Tx) -> Result<Started> {
    let (mut started, (agents, routines)) = (Started::default(), waiting(tx, tx.company_id).await?);
    for agent in agents {
        if budgets::is_stopped(tx, agent.id.0).await? {
            agents::pause(tx, agent.id, PauseReason::Budget).await?;
            started.warnings.push(format!("{}'s budget is spent.", agent.name));
        } else {
            agents::resume(tx, agent.id).await?;
            started.agents += 1;
        }
    }
    for routine in routines {
        let activate = async |tx: &mut Tx| {
            let fields = routines::RoutineFields { status: Some(RoutineStatus::Active), ..Default::default() };
            routines::update(tx, routine.id, fields).await.map(drop)
        };
        match tx.rehearse(&activate).await {
            Ok(()) => {
                activate(tx).await?;
                started.routines += 1;
            }
            Err(error) if error.is_refusal() => {
                let mut after = routine::Model { pause_reason: Some(error.message.clone()), ..routine.clone() };
                tx.change(Action::RoutinePaused, &routine, &mut after).await?;
                started.warnings.push(format!("{}: {error}", routine.title));
            }
            Err(error) => return Err(error),
        }
    }
    Ok(started)
}
