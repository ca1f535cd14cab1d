//! A company is published once its log has a head. Until then it is being imported: it takes no write, and neither
//! a request nor a background job may see its rows.

use holdco_entities::activity_head::{Column, Entity};
use sea_orm::{
    ColumnTrait,
    sea_query::{Expr, ExprTrait, Query},
};

/// Whether the company whose id is in `column` is published.
pub fn is_published(column: impl ColumnTrait) -> Expr {
    let mut head = Query::select();
    head.column(Column::CompanyId).from(Entity);
    head.and_where(Expr::col(Column::CompanyId.as_column_ref()).equals(column.as_column_ref()));
    Expr::exists(head)
}
