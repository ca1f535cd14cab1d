//! Any table's rows as plain JSON, for what treats all tables alike: snapshots, and erasing a text.

use base64::{Engine, prelude::BASE64_STANDARD};
use holdco_entities::{Cells, CompanyId, FromRow, Object};
use rusqlite::types::Value as Cell;
use sea_orm::{
    ColumnTrait, ColumnType, Condition, DbBackend, DbErr, EntityTrait, IdenStatic, Iterable, Order, PrimaryKeyToColumn,
    Value as Sql,
    sea_query::{Expr, ExprTrait, Func, Query},
};
use serde_json::Value;
use uuid::Uuid;

use super::{Db, Tx, tx::ROWS_PER_INSERT};
use crate::error::{Error, Result};

/// The values of a row by the names of their columns. Ids are text, and bytes are Base64.
pub type Row = Object;

#[derive(Clone, Copy, PartialEq)]
pub enum ColumnKind {
    Boolean,
    Number,
    Id,
    Text,
    Bytes,
}

#[derive(Clone)]
pub struct Table {
    pub name: &'static str,
    pub columns: Vec<(&'static str, ColumnKind)>,
    key: Vec<&'static str>,
    /// Whether the server could read these values back.
    check: fn(&Cells) -> Result<(), DbErr>,
}

impl Table {
    pub fn of<E: EntityTrait<Model: FromRow>>() -> Self {
        let kind = |column: E::Column| match column.def().get_column_type() {
            ColumnType::Boolean => ColumnKind::Boolean,
            ColumnType::BigInteger => ColumnKind::Number,
            ColumnType::Uuid => ColumnKind::Id,
            ColumnType::String(_) | ColumnType::Text => ColumnKind::Text,
            _ => ColumnKind::Bytes,
        };
        Self {
            name: E::default().table_name(),
            columns: E::Column::iter().map(|column| (column.as_str(), kind(column))).collect(),
            key: E::PrimaryKey::iter().map(|key| key.into_column().as_str()).collect(),
            check: |cells| E::Model::from_row(cells).map(drop),
        }
    }

    /// The columns whose text may change without making the row another one.
    pub fn text_columns(&self) -> impl Iterator<Item = &'static str> {
        let is_free_text = |(name, kind): &&(&str, ColumnKind)| *kind == ColumnKind::Text && !self.key.contains(name);
        self.columns.iter().filter(is_free_text).map(|(name, _)| *name)
    }

    /// Visits the company's rows, or with `containing` only those that hold one of these texts. Only the log has an order.
    pub async fn for_each(
        &self,
        db: &Db,
        company: CompanyId,
        containing: &[String],
        visit: &mut dyn FnMut(Row) -> Result<()>,
    ) -> Result<()> {
        let mut query = Query::select();
        query.columns(self.names()).from(self.name).cond_where(self.owned_by(company));
        if !containing.is_empty() {
            let position = if db.backend() == DbBackend::Sqlite { "instr" } else { "strpos" };
            let holds = |column, text: &String| Func::cust(position).arg(Expr::col(column)).arg(text.as_str()).gt(0);
            let tests = self.text_columns().flat_map(|column| containing.iter().map(move |text| holds(column, text)));
            query.cond_where(tests.fold(Condition::any(), Condition::add));
        }
        if self.key.contains(&"seq") {
            query.order_by("seq", Order::Asc);
        }
        db.for_each(self.name, db.backend().build(&query), &mut |cells| visit(self.read(cells)?)).await
    }

    pub async fn count(&self, db: &Db, company: CompanyId) -> Result<u64> {
        let mut query = Query::select();
        query.expr(Expr::cust("COUNT(*)")).from(self.name).cond_where(self.owned_by(company));
        let counts: Vec<(i64,)> = db.query(db.backend().build(&query)).await?;
        Ok(counts.first().map_or(0, |(count,)| *count as u64))
    }

    /// The row as this table's model.
    pub fn decode<M: FromRow>(&self, row: &Row) -> Result<M> {
        M::from_row(&Cells::Values(&cells(&self.parse(row)?))).map_err(|error| self.unfit(error))
    }

    /// The row's values, ready to be stored. One that the server could not read back is refused.
    pub fn values(&self, row: &Row) -> Result<Vec<Sql>> {
        let values = self.parse(row)?;
        (self.check)(&Cells::Values(&cells(&values))).map_err(|error| self.unfit(error))?;
        Ok(values)
    }

    pub async fn insert(&self, tx: &Tx, rows: Vec<Vec<Sql>>) -> Result<()> {
        let mut rows = rows.into_iter().peekable();
        while rows.peek().is_some() {
            let mut insert = Query::insert();
            insert.into_table(self.name).columns(self.names());
            for row in rows.by_ref().take(ROWS_PER_INSERT) {
                insert.values_panic(row.into_iter().map(Expr::val));
            }
            tx.run(&insert).await?;
        }
        Ok(())
    }

    /// Overwrites the stored row that has this one's key.
    pub async fn update(&self, tx: &Tx, row: &Row) -> Result<()> {
        let mut update = Query::update();
        for (name, value) in self.names().zip(self.values(row)?) {
            if self.key.contains(&name) {
                update.and_where(Expr::col(name).eq(value))
            } else {
                update.value(name, value)
            };
        }
        tx.run(update.table(self.name)).await.map(drop)
    }

    fn names(&self) -> impl Iterator<Item = &'static str> {
        self.columns.iter().map(|(name, _)| *name)
    }

    fn owned_by(&self, company: CompanyId) -> Expr {
        Expr::col(self.names().find(|name| *name == "company_id").unwrap_or("id")).eq(company)
    }

    fn read(&self, cells: &Cells) -> Result<Row> {
        let at = &mut 0;
        let mut read = |kind| -> Result<Value> {
            Ok(match kind {
                ColumnKind::Boolean => cells.read::<Option<bool>>(at)?.into(),
                ColumnKind::Number => cells.read::<Option<i64>>(at)?.into(),
                ColumnKind::Id => cells.read::<Option<Uuid>>(at)?.map(String::from).into(),
                ColumnKind::Text => cells.read::<Option<String>>(at)?.into(),
                ColumnKind::Bytes => {
                    cells.read::<Option<Vec<u8>>>(at)?.map(|bytes| BASE64_STANDARD.encode(bytes)).into()
                }
            })
        };
        self.columns.iter().map(|&(name, kind)| Ok((name.to_owned(), read(kind)?))).collect()
    }

    fn parse(&self, row: &Row) -> Result<Vec<Sql>> {
        if let Some(unknown) = row.keys().find(|given| !self.names().any(|name| name == *given)) {
            return Err(self.unfit(format_args!("there is no column `{unknown}`")));
        }
        let parse = |&(name, kind): &(&str, ColumnKind)| {
            let given = row.get(name).unwrap_or(&Value::Null);
            let value = match kind {
                ColumnKind::Boolean => Sql::from(given.as_bool()),
                ColumnKind::Number => given.as_i64().into(),
                ColumnKind::Id => given.as_str().and_then(|id| Uuid::try_parse(id).ok()).into(),
                ColumnKind::Text => given.as_str().filter(|text| !text.contains('\0')).map(str::to_owned).into(),
                ColumnKind::Bytes => given.as_str().and_then(|bytes| BASE64_STANDARD.decode(bytes).ok()).into(),
            };
            let is_lost = value == value.as_null() && !given.is_null();
            if is_lost { Err(self.unfit(format_args!("`{name}` has the wrong type"))) } else { Ok(value) }
        };
        self.columns.iter().map(parse).collect()
    }

    fn unfit(&self, problem: impl std::fmt::Display) -> Error {
        Error::broken_rule("unfit_row", format!("A row does not fit the table `{}`: {problem}.", self.name))
    }
}

fn cells(values: &[Sql]) -> Vec<Cell> {
    let cell = |value: &Sql| match value {
        Sql::Bool(value) => (*value).into(),
        Sql::BigInt(value) => (*value).into(),
        Sql::Uuid(value) => (*value).into(),
        Sql::String(value) => value.clone().into(),
        Sql::Bytes(value) => value.clone().into(),
        _ => Cell::Null,
    };
    values.iter().map(cell).collect()
}
