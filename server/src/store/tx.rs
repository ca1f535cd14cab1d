//! What an operation can do inside the write path.

use std::{mem, ops::Deref, rc::Rc, sync::Arc};

use holdco_entities::{
    Action, ActivityId, CompanyId, IssueId, Role, RunId, RunnerId, Timestamp, activity as activity_row, activity_head,
    company, idempotency_key, tally,
};
use parking_lot::Mutex;
use sea_orm::{
    ColumnTrait, Condition, EntityTrait, Iterable, ModelTrait, PrimaryKeyToColumn, QueryFilter, QueryTrait,
    StatementBuilder,
    sea_query::{Expr, ExprTrait, InsertStatement, OnConflict, Query},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use uuid::Uuid;

use super::{
    Actor, Db, Record, Subject,
    activity::{self, changes},
    search::IndexChange,
};
use crate::error::Result;

/// Keeps one statement well under both databases' limits on bound values.
pub(super) const ROWS_PER_INSERT: usize = 200;

/// A hint to every server's heartbeat, sent after the commit. The tables hold the truth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Signal {
    /// A wake of this company may be able to start.
    Dispatch(CompanyId),
    /// This run has ended on record, so its processes must go.
    Stop(RunId),
    /// A plugin, or what a company has set for one, has changed.
    Plugins,
    /// This runner may have a run to start or to stop.
    Runner(RunnerId),
}

/// What an operation leaves for the end of its transaction.
#[derive(Default)]
pub(super) struct Effects {
    pub activity: Vec<activity_row::Model>,
    pub index: Vec<(CompanyId, IndexChange)>,
    pub signals: Vec<Signal>,
    pub company_erased: bool,
}

/// The last activity row of an operation's latest try, and the `seq` that it came after. See [`Tx::once`].
#[derive(Clone, Default)]
pub struct Receipt(Arc<Mutex<Option<(ActivityId, i64)>>>);

/// One operation's transaction. It reads like a [`Db`], and sees its own writes.
pub struct Tx {
    pub actor: Actor,
    /// The role of the person who acts, once it has been confirmed.
    pub role: Option<Role>,
    pub company_id: CompanyId,
    /// The one time that all of this operation's changes carry.
    pub now: Timestamp,
    db: Rc<Db>,
    /// The end of the log when the transaction began.
    log_seq: i64,
    effects: Effects,
}

impl Deref for Tx {
    type Target = Db;

    fn deref(&self) -> &Db {
        &self.db
    }
}

impl Tx {
    pub(super) fn new(db: Rc<Db>, actor: Actor, company_id: CompanyId, log_seq: i64) -> Self {
        Self { actor, role: None, company_id, now: db.now(), db, log_seq, effects: Effects::default() }
    }

    pub(super) fn into_effects(self) -> Effects {
        self.effects
    }

    /// Whether the actor has the board's rights: an owner, an admin, or the server itself.
    pub fn is_board(&self) -> bool {
        self.actor == Actor::System || self.role >= Some(Role::Admin)
    }

    /// A record of this transaction's company.
    pub async fn load<M: Record>(&self, id: M::Id) -> Result<M> {
        self.get(self.company_id, id).await
    }

    /// Refuses a request whose `field` names something that this company does not have.
    pub async fn require<M: Record>(&self, field: &str, id: Option<M::Id>) -> Result<Option<M>> {
        match id {
            Some(id) => self.load(id).await.map(Some).map_err(|error| error.in_field(field)),
            None => Ok(None),
        }
    }

    /// Inserts a record and logs it.
    pub async fn create<M: ModelTrait + Subject + Serialize>(&mut self, action: Action, record: &M) -> Result<()> {
        self.insert(record).await?;
        self.record(action, record, json!({ "record": record }))
    }

    /// Saves what differs between two states of a record, and logs the old and new values. Returns those.
    pub async fn change<M: ModelTrait + Subject + Serialize + PartialEq>(
        &mut self,
        action: Action,
        before: &M,
        after: &mut M,
    ) -> Result<Value> {
        if before == after {
            return Ok(json!({}));
        }
        let changes = changes(before, after)?;
        if !changes.is_empty() {
            after.touch(self.now);
            self.record(action, after, json!({ "changes": changes }))?;
        }
        self.save(before, after).await?;
        Ok(changes.into())
    }

    /// Like [`Tx::change`], as one conditional `UPDATE`. Returns whether the row met the condition.
    pub async fn change_if<M: ModelTrait + Subject + Serialize>(
        &mut self,
        action: Action,
        before: &M,
        after: &mut M,
        condition: Condition,
    ) -> Result<bool> {
        after.touch(self.now);
        let changed = save_where(self, before, after, condition).await?;
        if changed {
            self.record(action, after, json!({ "changes": changes(before, after)? }))?;
        }
        Ok(changed)
    }

    /// Deletes a record and logs what it was.
    pub async fn remove<M: ModelTrait + Subject + Serialize>(&mut self, action: Action, record: &M) -> Result<()> {
        self.delete(record).await?;
        self.record(action, record, json!({ "record": record }))
    }

    /// Adds a row to the activity log. `details` is a JSON object.
    pub fn record(&mut self, action: Action, subject: &impl Subject, details: Value) -> Result<()> {
        let row = activity::draft(self.actor, self.company_id, self.now, action, subject.describe(), details)?;
        self.effects.activity.push(row);
        Ok(())
    }

    pub async fn insert<M: ModelTrait>(&self, row: &M) -> Result<()> {
        insert_all(self, std::slice::from_ref(row)).await
    }

    pub async fn insert_all<M: ModelTrait>(&self, rows: &[M]) -> Result<()> {
        insert_all(self, rows).await
    }

    /// Inserts rows, or where one has the key of a stored row, adds its other columns to that row's.
    pub async fn add_up<M: ModelTrait>(&self, rows: &[M]) -> Result<()> {
        let key: Vec<_> = <M::Entity as EntityTrait>::PrimaryKey::iter().map(PrimaryKeyToColumn::into_column).collect();
        let mut on_conflict = OnConflict::columns(key);
        for column in <M::Entity as EntityTrait>::Column::iter() {
            if <M::Entity as EntityTrait>::PrimaryKey::from_column(column).is_none() {
                on_conflict.value(column, Expr::col(column.as_column_ref()).add(Expr::col(("excluded", column))));
            }
        }
        for chunk in rows.chunks(ROWS_PER_INSERT) {
            self.run(insertion(chunk).on_conflict(on_conflict.clone())).await?;
        }
        Ok(())
    }

    pub async fn add_to_tally(&self, name: String, count: i64) -> Result<()> {
        self.add_up(&[tally::Model { company_id: self.company_id, name, count }]).await
    }

    /// Writes the columns that differ, with no activity row: for bookkeeping that the API does not show.
    pub async fn save<M: ModelTrait>(&self, before: &M, after: &M) -> Result<()> {
        save_where(self, before, after, Condition::all()).await.map(drop)
    }

    pub async fn delete<M: ModelTrait>(&self, row: &M) -> Result<()> {
        self.execute(M::Entity::delete_many().filter(key_of(row))).await.map(drop)
    }

    /// Runs an `update_many` or a `delete_many`, and returns how many rows it changed.
    pub async fn execute(&self, query: impl QueryTrait<QueryStatement: StatementBuilder>) -> Result<u64> {
        self.run(query.as_query()).await
    }

    /// Makes `text` findable, in place of what `source` (the issue itself, or one of its comments) said before.
    pub fn index(&mut self, issue_id: IssueId, source: Uuid, text: &str) {
        self.effects.index.push((self.company_id, IndexChange::put(issue_id, source, text)));
    }

    pub fn unindex(&mut self, issue_id: IssueId) {
        self.effects.index.push((self.company_id, IndexChange::RemoveIssue(issue_id)));
    }

    pub fn signal(&mut self, signal: Signal) {
        if !self.effects.signals.contains(&signal) {
            self.effects.signals.push(signal);
        }
    }

    /// Asks the dispatcher to look at this company's wakes.
    pub fn dispatch(&mut self) {
        self.signal(Signal::Dispatch(self.company_id));
    }

    /// Runs what the server does by its own rules, so that it is not put down to whoever set it off.
    pub async fn as_system<T>(&mut self, consequence: impl AsyncFnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.as_actor(Actor::System, consequence).await
    }

    pub async fn as_actor<T>(&mut self, actor: Actor, work: impl AsyncFnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let own = mem::replace(&mut self.actor, actor);
        let result = work(self).await;
        self.actor = own;
        result
    }

    /// Runs an operation that is tried again when its commit gets no answer, unless the log shows that the commit
    /// went through. One that records no activity must be harmless to repeat.
    pub async fn once(
        &mut self,
        receipt: &Receipt,
        operation: impl AsyncFnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        use activity_row::Column::{CompanyId as Company, Id, Seq};
        let earlier = *receipt.0.lock();
        if let Some((id, seq)) = earlier {
            let since = activity_row::Entity::find().filter(Company.eq(self.company_id)).filter(Seq.gt(seq));
            if self.exists(since.filter(Id.eq(id))).await? {
                return Ok(());
            }
        }
        operation(self).await?;
        *receipt.0.lock() = self.effects.activity.last().map(|row| (row.id, self.log_seq));
        Ok(())
    }

    /// Finds out whether the server could do something, and undoes it.
    pub async fn rehearse(&self, attempt: impl AsyncFnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.db.execute_sql("SAVEPOINT rehearsal").await?;
        let result = attempt(&mut Self::new(self.db.clone(), Actor::System, self.company_id, self.log_seq)).await;
        self.db.execute_script("ROLLBACK TO rehearsal; RELEASE rehearsal").await?;
        result
    }

    /// Turns a write to the instance into the first write of a new company.
    pub async fn found_company(&mut self, company: &company::Model) -> Result<()> {
        activity::start_log(self, company.id).await?;
        self.company_id = company.id;
        self.create(Action::CompanyCreated, company).await
    }

    /// Deletes the company with all that it owns, its log too, and notes that in the instance's log.
    pub async fn erase_company(&mut self, company: &company::Model) -> Result<()> {
        self.erase_log(company.id).await?;
        self.effects.company_erased = true;
        self.company_id = CompanyId::INSTANCE;
        self.remove(Action::CompanyDeleted, company).await
    }

    /// Deletes those rows of a company that do not go with the company's own.
    pub async fn erase_log(&self, id: CompanyId) -> Result<()> {
        self.execute(activity_row::Entity::delete_many().filter(activity_row::Column::CompanyId.eq(id))).await?;
        self.execute(activity_head::Entity::delete_many().filter(activity_head::Column::CompanyId.eq(id))).await?;
        self.execute(idempotency_key::Entity::delete_many().filter(idempotency_key::Column::CompanyId.eq(id))).await?;
        Ok(())
    }

    pub(super) async fn run(&self, statement: &impl StatementBuilder) -> Result<u64> {
        self.db.execute(self.backend().build(statement)).await
    }
}

pub(super) async fn insert_all<M: ModelTrait>(db: &Db, rows: &[M]) -> Result<()> {
    for chunk in rows.chunks(ROWS_PER_INSERT) {
        db.execute(db.backend().build(&insertion(chunk))).await?;
    }
    Ok(())
}

pub(super) async fn save_where<M: ModelTrait>(db: &Db, before: &M, after: &M, condition: Condition) -> Result<bool> {
    let mut update = Query::update();
    for column in <M::Entity as EntityTrait>::Column::iter() {
        let value = after.get(column);
        if value != before.get(column) {
            update.value(column, value);
        }
    }
    if update.get_values().is_empty() {
        return db.exists(M::Entity::find().filter(key_of(before)).filter(condition)).await;
    }
    update.table(M::Entity::default()).cond_where(key_of(before)).cond_where(condition);
    Ok(db.execute(db.backend().build(&update)).await? > 0)
}

fn insertion<M: ModelTrait>(rows: &[M]) -> InsertStatement {
    let columns = <M::Entity as EntityTrait>::Column::iter;
    let mut insert = Query::insert();
    insert.into_table(M::Entity::default()).columns(columns());
    for row in rows {
        insert.values_panic(columns().map(|column| row.get(column).into()));
    }
    insert
}

fn key_of<M: ModelTrait>(row: &M) -> Condition {
    <M::Entity as EntityTrait>::PrimaryKey::iter()
        .map(PrimaryKeyToColumn::into_column)
        .fold(Condition::all(), |key, column| key.add(ColumnTrait::eq(&column, row.get(column))))
}
