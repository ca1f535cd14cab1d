//! Decodes a result row by position, from either database.

use rusqlite::types::{FromSql, Value};
use sea_orm::{DbErr, QueryResult, RuntimeErr, TryGetable};

/// A value that one column can hold.
pub trait Cell: FromSql + TryGetable {}

impl<T: FromSql + TryGetable> Cell for T {}

/// One row of a result.
pub enum Cells<'row> {
    Sqlite(&'row rusqlite::Row<'row>),
    Postgres(&'row QueryResult),
    /// A row that is in no database yet, as SQLite would hold it.
    Values(&'row [Value]),
}

impl Cells<'_> {
    /// Reads the column at `position`, and moves `position` on to the next.
    pub fn read<T: Cell>(&self, position: &mut usize) -> Result<T, DbErr> {
        let index = *position;
        *position += 1;
        match self {
            Self::Sqlite(row) => row.get(index).map_err(|error| DbErr::Query(RuntimeErr::Internal(error.to_string()))),
            Self::Postgres(row) => row.try_get_by_index(index),
            Self::Values(row) => T::column_result((&row[index]).into()).map_err(|error| DbErr::Type(error.to_string())),
        }
    }
}

/// A model or tuple whose fields are in the order of the selected columns.
pub trait FromRow: Sized + Send {
    fn from_row(cells: &Cells) -> Result<Self, DbErr>;
}

macro_rules! tuple_row {
    ($($cell:ident)+) => {
        impl<$($cell: Cell + Send),+> FromRow for ($($cell,)+) {
            fn from_row(cells: &Cells) -> Result<Self, DbErr> {
                let position = &mut 0;
                Ok(($(cells.read::<$cell>(position)?,)+))
            }
        }
    };
}

tuple_row!(A);
tuple_row!(A B);
tuple_row!(A B C);
tuple_row!(A B C D);
tuple_row!(A B C D E);
tuple_row!(A B C D E F);
tuple_row!(A B C D E F G);
