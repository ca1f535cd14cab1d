//! Rebuilds a record as it once stood, from the log alone.

use holdco_entities::activity::Column;
use uuid::Uuid;

use crate::domain::{activity, prelude::*};

const ROWS_PER_READ: u64 = 200;
/// These move with the clock or with spend, and the log does not follow them.
const UNLOGGED: [(EntityType, &str); 4] = [
    (EntityType::Agent, "lastHeartbeatAt"),
    (EntityType::Agent, "nextTimerAt"),
    (EntityType::Agent, "skippedTimerTicks"),
    (EntityType::BudgetPolicy, "status"),
];

#[apply(filter)]
pub struct Moment {
    /// Rebuilds the record's own fields at that time from the activity log, in place of the usual reply.
    pub as_of: Option<Timestamp>,
}

/// A record's own fields at a past time.
#[apply(view)]
pub struct PastState {
    pub as_of: Timestamp,
    /// The row of the log that last changed it before then.
    pub seq: i64,
    #[serde(flatten)]
    #[schema(value_type = HashMap<String, Value>)]
    pub fields: Object,
}

#[derive(serde::Deserialize)]
struct Details {
    record: Option<Object>,
    #[serde(default)]
    changes: Object,
}

pub async fn state(db: &Db, company: CompanyId, kind: EntityType, id: Uuid, as_of: Timestamp) -> Result<PastState> {
    let until_then = || activity::of(company).filter(Column::CreatedAt.lte(as_of));
    let own = until_then().filter(Column::EntityId.eq(id)).order_by_asc(Column::Seq).limit(ROWS_PER_READ);
    let (mut state, mut read) = (PastState { as_of, seq: 0, fields: Object::new() }, 0);
    loop {
        let rows = db.all(own.clone().filter(Column::Seq.gt(read))).await?;
        let Some(last) = rows.last() else { break };
        read = last.seq;
        for row in rows.iter().filter(|row| row.entity_type == kind) {
            let Some(details) = &row.details else { continue };
            state.apply(row.seq, serde_json::from_str(details.0.get())?);
        }
    }
    if state.seq == 0 {
        return Err(Error::not_found(&format!("record, as of {as_of}, of the {kind}"), id));
    }
    state.fields.retain(|field, _| field != "updatedAt" && !UNLOGGED.contains(&(kind, field)));
    if kind == EntityType::Issue {
        // Deleting a label or an issue takes it off these lists, with a row of its own.
        for field in ["labelIds", "blockedByIssueIds"] {
            let mut ids: Vec<Uuid> = serde_json::from_value(state.fields.remove(field).unwrap_or(json!([])))?;
            let deletions = until_then().filter(Column::Action.is_in([Action::LabelDeleted, Action::IssueDeleted]));
            let gone: Vec<Uuid> =
                db.column(deletions.filter(Column::EntityId.is_in(ids.clone())), Column::EntityId).await?;
            ids.retain(|id| !gone.contains(id));
            state.fields.insert(field.into(), json!(ids));
        }
    }
    Ok(state)
}

impl PastState {
    fn apply(&mut self, seq: i64, Details { record, changes }: Details) {
        if self.seq == 0 {
            (self.seq, self.fields) = record.map_or((0, Object::new()), |record| (seq, record));
            return;
        }
        for (field, mut change) in changes {
            self.seq = seq;
            // A change of hidden values alone leaves what is shown as it was.
            if !(["adapterConfig", "fallback"].contains(&field.as_str()) && change["to"].is_string()) {
                self.fields.insert(field, change["to"].take());
            }
        }
    }
}
