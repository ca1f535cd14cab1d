//! Lists come a page at a time. A cursor names the last row of the page before, so a late page costs no more.

use std::str::FromStr;

use sea_orm::Order;

use super::prelude::*;
use crate::store::Record;

const DEFAULT_LIMIT: u64 = 500;

#[apply(filter)]
pub struct Paging {
    /// The most rows to return. The default is 100 for runs, activity and cost events, and 500 for the rest.
    pub limit: Option<Limit>,
    /// From the `Link` header of the page before.
    pub cursor: Option<String>,
}

pub struct Page<T> {
    pub rows: Vec<T>,
    /// The cursor of the next page, if there is one.
    pub next: Option<String>,
}

impl<T> Page<T> {
    pub fn map<U>(self, convert: impl FnMut(T) -> U) -> Page<U> {
        Page { rows: self.rows.into_iter().map(convert).collect(), next: self.next }
    }

    /// Shows the rows in a way that needs the database.
    pub async fn then<U>(self, show: impl AsyncFnOnce(Vec<T>) -> Result<Vec<U>>) -> Result<Page<U>> {
        Ok(Page { rows: show(self.rows).await?, next: self.next })
    }
}

impl Paging {
    /// For history, which is read from its end and seldom far.
    pub fn for_history(self) -> Self {
        Self { limit: self.limit.or(Some(Limit(100))), ..self }
    }

    pub fn limit(&self) -> u64 {
        self.limit.map_or(DEFAULT_LIMIT, |limit| limit.0 as u64)
    }

    pub fn cursor<C: FromStr>(&self) -> Result<Option<C>> {
        let parse =
            |cursor: &String| cursor.parse().map_err(|_| Error::invalid("cursor", "must come from a Link header"));
        self.cursor.as_ref().map(parse).transpose()
    }

    /// A page of `query`, which the caller has ordered and moved past the cursor.
    pub async fn take<E: EntityTrait<Model: FromRow>>(
        &self,
        db: &Db,
        query: Select<E>,
        cursor_of: impl Fn(&E::Model) -> String,
    ) -> Result<Page<E::Model>> {
        let limit = self.limit();
        let mut rows = db.all(query.limit(limit + 1)).await?;
        let more = rows.len() as u64 > limit;
        rows.truncate(limit as usize);
        Ok(Page { next: rows.last().filter(|_| more).map(cursor_of), rows })
    }

    pub async fn oldest_first<M: Record<Id: FromStr>>(&self, db: &Db, query: Select<M::Entity>) -> Result<Page<M>> {
        self.by_age(db, query, Order::Asc).await
    }

    pub async fn newest_first<M: Record<Id: FromStr>>(&self, db: &Db, query: Select<M::Entity>) -> Result<Page<M>> {
        self.by_age(db, query, Order::Desc).await
    }

    pub async fn by_age<M: Record<Id: FromStr>>(
        &self,
        db: &Db,
        query: Select<M::Entity>,
        order: Order,
    ) -> Result<Page<M>> {
        let id = M::id_column();
        let past = self.cursor::<M::Id>()?.map(|last| if order == Order::Asc { id.gt(last) } else { id.lt(last) });
        let query = query.filter(Condition::all().add_option(past)).order_by(id, order);
        self.take(db, query, |row| row.id().to_string()).await
    }
}
